"""A server of the studio's own, since these tests change what is live."""

import pytest

from tests.browser.console_page import ConsolePage
from tests.support.server import PASSWORD, Server
from tests.support.studio import BRISK, Lead


@pytest.fixture(scope="package")
async def running_studio(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("studio") / "data", env=BRISK) as server:
        yield server, server.add_staff(role="admin"), await Lead.at(server)


@pytest.fixture
async def studio(running_studio):
    server, _, colleague = running_studio
    yield server
    await colleague.tidy_up()
    await server.close_clients()


@pytest.fixture
def colleague(studio, running_studio):
    """Another admin, who works through the API."""
    return running_studio[2]


@pytest.fixture
def new_console(studio, running_studio, new_page):
    async def sign_in(**options):
        return await ConsolePage(await new_page(**options), studio.url).sign_in(running_studio[1], PASSWORD)

    return sign_in


@pytest.fixture
async def console(new_console):
    return await new_console()
