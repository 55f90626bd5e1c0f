"""A demo server whose queues are empty at the start of each test, reached through a proxy at /support/."""

import pytest

from tests.browser.console_page import ConsolePage
from tests.browser.proxy import proxy_to
from tests.support.clients import Agent
from tests.support.server import PASSWORD, Server


@pytest.fixture(scope="package")
async def running_desk(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("desk") / "data", demo=True) as server:
        yield server


@pytest.fixture(scope="package")
async def tidier(running_desk):
    return await Agent(running_desk.url).log_in(running_desk.add_staff(role="admin"), PASSWORD)


@pytest.fixture
async def desk(running_desk, tidier):
    server = running_desk
    yield server
    server.clients.append(await tidier.connect())
    left = await tidier.call("sync")
    for review in left["reviews"]:
        await tidier.decide(review, "reject")
    for row in left["conversations"]:
        await tidier.call("close", session_id=row["session_id"])
    await server.close_clients()


@pytest.fixture
async def proxy(desk):
    async with proxy_to(desk.url) as proxy:
        yield proxy


@pytest.fixture
async def new_console(desk, proxy, new_page):
    """Signs a new account in, in a browser of its own. `page` holds Playwright's options, the rest `NewStaff`'s."""

    async def sign_in(page=None, **fields):
        console = ConsolePage(await new_page(**page or {}), proxy.url)
        console.name = desk.add_staff(**fields)
        return await console.sign_in(console.name, PASSWORD)

    return sign_in


@pytest.fixture
async def console(new_console):
    return await new_console(display_name="小林")


@pytest.fixture
async def waiting(desk):
    """Gives a customer who has pressed the button and then said these things."""

    async def arrive(*texts, **auth):
        customer = await desk.customer(**auth)
        await customer.press_button()
        for text in texts:
            await customer.send(text)
        return customer

    return arrive


@pytest.fixture
async def served(console, waiting):
    """A customer whom `console` has claimed."""
    customer = await waiting("在吗")
    await console.open(customer.session_id)
    await console.claim()
    return customer
