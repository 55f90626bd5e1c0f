import pytest

from tests.support.shop_desk import shop_desk


@pytest.fixture(scope="package")
async def running_desk(tmp_path_factory):
    async with shop_desk(tmp_path_factory.mktemp("customers")) as desk:
        yield desk


@pytest.fixture
async def desk(running_desk):
    yield running_desk
    await running_desk.server.close_clients()


@pytest.fixture
async def admin(desk):
    return await desk.server.agent(role="admin")
