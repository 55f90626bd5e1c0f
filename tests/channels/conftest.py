import pytest
from sqlalchemy import delete

from bot.channels import registry, setup
from bot.settings import Settings
from bot.store.connect import open_database
from bot.store.copy import whole_schema
from tests.channels.rig import Rig, Service


@pytest.fixture
def service(monkeypatch):
    made = Service()
    adapters = (made.adapter_type(),)
    for module in (registry, setup):
        monkeypatch.setattr(module, "ADAPTERS", adapters)
    return made


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def shared_store(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    settings = Settings(data=tmp_path_factory.mktemp("channels"), database_url=url, channels={"chat": {"secret": "s"}})
    with open_database(settings) as store:
        yield store, settings


@pytest.fixture
def worker(shared_store, service):
    """Starts one more worker, on a store that is empty at first."""
    store, settings = shared_store
    store.write_now(lambda conn: [conn.execute(delete(table)) for table in whole_schema().sorted_tables])
    return lambda **changes: Rig(store, settings.model_copy(update=changes), service)


@pytest.fixture
def rig(worker):
    return worker()
