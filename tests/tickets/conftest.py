import pytest

from tests.support.shop_desk import shop_desk


@pytest.fixture(scope="package")
async def running_desk(tmp_path_factory):
    async with shop_desk(tmp_path_factory.mktemp("tickets")) as desk:
        # With no team it serves every team, so that none is left to everybody.
        desk.server.add_staff(role="admin")
        yield desk


@pytest.fixture
async def desk(running_desk):
    running_desk.down = False
    yield running_desk
    await running_desk.server.close_clients()


@pytest.fixture
def server(desk):
    return desk.server
