"""A demo server of the studio's own, since these tests change what is live."""

import pytest

from tests.support.server import Server
from tests.support.studio import BRISK, Lead


@pytest.fixture(scope="package")
async def running_studio(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("studio") / "data", demo=True, env=BRISK) as server:
        yield server, await Lead.at(server), await Lead.at(server)


@pytest.fixture
async def studio(running_studio):
    server, lead, _ = running_studio
    yield server
    await lead.tidy_up()
    await server.close_clients()


@pytest.fixture
def lead(studio, running_studio):
    return running_studio[1]


@pytest.fixture
def colleague(studio, running_studio):
    return running_studio[2]


@pytest.fixture
def reply_to(studio):
    """What the live bot says first to a new customer."""

    async def ask(text, **auth):
        return (await (await studio.customer(**auth)).ask(text))[0]

    return ask
