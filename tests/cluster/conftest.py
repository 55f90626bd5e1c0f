import contextlib

import pytest

from tests.browser.conftest import browser, new_page  # noqa: F401
from tests.support.provider import SlowProvider
from tests.support.server import Server
from tests.support.services import Postgres, Redis

QUICK = """
trusted_proxies = ["127.0.0.1"]
[timing]
sweep_s = 0.3
lease_s = 3
head_s = 1
"""


class Cluster:
    """Two machines, each with a data folder of its own, on one PostgreSQL and one Redis."""

    async def start(self, stack, folder):
        self.postgres, self.redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        self.provider = await stack.enter_async_context(SlowProvider())
        env = {"KEFU_DATABASE_URL": self.postgres.new_database(), "KEFU_REDIS_URL": self.redis.url, **self.provider.env}
        self.one = await stack.enter_async_context(Server(folder / "one", settings=QUICK, env=env))
        self.two = await stack.enter_async_context(Server(folder / "two", settings=QUICK, env=env, faq=None))
        return self


@pytest.fixture(scope="module")
async def running_cluster(tmp_path_factory):
    async with contextlib.AsyncExitStack() as stack:
        yield await Cluster().start(stack, tmp_path_factory.mktemp("cluster"))


@pytest.fixture
async def cluster(running_cluster):
    running_cluster.provider.may_answer.set()
    yield running_cluster
    await running_cluster.one.close_clients()
    await running_cluster.two.close_clients()
