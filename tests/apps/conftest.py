import pytest

from tests.apps.stand_ins import CozeStandIn, DifyStandIn


@pytest.fixture
async def coze():
    async with CozeStandIn() as stand_in:
        yield stand_in


@pytest.fixture
async def dify():
    async with DifyStandIn() as stand_in:
        yield stand_in


@pytest.fixture(params=[CozeStandIn, DifyStandIn])
async def provider(request):
    async with request.param() as stand_in:
        yield stand_in
