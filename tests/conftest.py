"""Real servers for every test folder."""

import contextlib
import os

import pytest

from bot.settings import Settings
from bot.store.connect import open_database
from tests.support.server import Server
from tests.support.services import Postgres


@pytest.fixture(scope="session")
async def running_server(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("server") / "data") as server:
        yield server


@pytest.fixture(scope="session")
async def running_demo(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("demo") / "data", demo=True) as server:
        yield server


@pytest.fixture
async def server(running_server):
    """One server for the whole run: the demo's FAQ, default settings, no shop. Other tests' conversations are in it."""
    yield running_server
    await running_server.close_clients()


@pytest.fixture
async def demo_server(running_demo):
    """Likewise with `--demo`."""
    yield running_demo
    await running_demo.close_clients()


@pytest.fixture
async def start_server(tmp_path):
    """Starts a server for this test alone, with the options of `Server`. Each costs some seconds."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(data="data", **options):
            return await stack.enter_async_context(Server(tmp_path / data, **options))

        yield start


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as service:
        yield service


@pytest.fixture(params=["sqlite", "postgresql"])
def store_settings(request, tmp_path):
    """Settings for an empty store, on each database in turn."""
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    return Settings(data=tmp_path, database_url=url)


@pytest.fixture
def store(store_settings):
    with open_database(store_settings) as database:
        yield database


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share their servers, so they stay on one worker."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(str(item.path.parent.relative_to(item.config.rootpath))))


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("In CI, a skipped test is a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
