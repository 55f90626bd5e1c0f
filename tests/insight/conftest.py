from pathlib import Path

import pytest

from bot.flows.brain import Brain
from bot.knowledge.importing import import_files
from bot.server.demo import demo_settings
from bot.settings import Settings
from bot.store.database import open_database
from tests.support.history import Desk


@pytest.fixture(scope="session")
async def brain(tmp_path_factory):
    """The shipped flow with a small FAQ. Its shop's address is never called: each `Desk` brings its own."""
    settings = demo_settings(Settings(data=tmp_path_factory.mktemp("brain")), "http://127.0.0.1")
    with open_database(settings) as db:
        import_files(db, [Path(__file__).with_name("faq.csv")])
        opened = await Brain.open(db, settings)
        yield opened
        await opened.close()


@pytest.fixture
def desk(store, store_settings, brain):
    """On each database in turn."""
    return Desk(store, store_settings, brain)


@pytest.fixture
def any_desk(tmp_path, brain):
    """On SQLite alone, for what does not depend on the database."""
    settings = Settings(data=tmp_path)
    with open_database(settings) as db:
        yield Desk(db, settings, brain)
