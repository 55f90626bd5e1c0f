import pytest

from tests.support.clients import Client
from tests.support.receiver import Receiver
from tests.support.server import Server

SETTINGS = """
log_format = "json"
[webhooks]
private_networks = ["127.0.0.1"]
retry_after_s = [0.1, 0.1]
[timing]
sweep_s = 0.2
"""


@pytest.fixture(scope="package")
async def running(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("integrations") / "data", settings=SETTINGS) as server:
        yield server


@pytest.fixture
async def server(running):
    yield running
    await running.close_clients()


@pytest.fixture
async def admin(server):
    return await server.agent(role="admin")


@pytest.fixture
async def system(server, admin):
    """Another system, with a key of the agent's role."""
    client = Client(server.url)
    client.token = (await admin.http("POST", "/keys", json={"name": "gateway"}))["key"]
    return client


@pytest.fixture
async def receiver(admin):
    async with Receiver() as listening:
        yield listening
    for webhook in (await admin.http("GET", "/webhooks"))["items"]:
        await admin.http("DELETE", f"/webhooks/{webhook['id']}")
