"""One demo server with all three channels, each on its stand-in."""

import contextlib

import pytest

from tests.channels.wechat.desk import Desk, serve
from tests.channels.wechat.wechat_stand_in import MiniProgramStandIn, OfficialAccountStandIn
from tests.channels.wechat.wecom_stand_in import WeComStandIn


@pytest.fixture(scope="package")
async def services():
    async with contextlib.AsyncExitStack() as stack:
        kinds = (OfficialAccountStandIn, MiniProgramStandIn, WeComStandIn)
        yield {kind.channel: await stack.enter_async_context(kind()) for kind in kinds}


@pytest.fixture(scope="package")
async def kefu(services, tmp_path_factory):
    async with serve(tmp_path_factory.mktemp("wechat") / "data", services.values()) as server:
        yield server


@pytest.fixture(scope="package")
async def desk(kefu):
    return Desk(await kefu.agent(role="admin"))


@pytest.fixture(params=["wechat", "miniprogram", "wechat_kf"])
def service(request, services, kefu):
    return services[request.param]


@pytest.fixture
def phone(service):
    return service.phone()


@pytest.fixture
def account(services, kefu):
    return services["wechat"]


@pytest.fixture
def wecom(services, kefu):
    return services["wechat_kf"]
