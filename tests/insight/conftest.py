from pathlib import Path

import pytest

from bot.demo.setup import demo_settings
from bot.dialogue.service import DialogueService
from bot.knowledge.importing import import_files
from bot.settings import Settings
from bot.store.connect import open_database
from tests.support.history import Desk


@pytest.fixture(scope="session")
async def dialogues(tmp_path_factory):
    """The shipped flow with a small FAQ. Its shop's address is never called: each `Desk` brings its own."""
    settings = demo_settings(Settings(data=tmp_path_factory.mktemp("dialogues")), "http://127.0.0.1")
    with open_database(settings) as db:
        import_files(db, [Path(__file__).with_name("faq.csv")])
        opened = await DialogueService.open(db, settings)
        yield opened
        await opened.close()


@pytest.fixture
def desk(store, store_settings, dialogues):
    """On each database in turn."""
    return Desk(store, store_settings, dialogues)


@pytest.fixture
def any_desk(tmp_path, dialogues):
    """On SQLite alone, for what does not depend on the database."""
    settings = Settings(data=tmp_path)
    with open_database(settings) as db:
        yield Desk(db, settings, dialogues)
