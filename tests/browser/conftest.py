"""A real Chromium, with a fresh profile for each visitor."""

import json

import pytest
from aiohttp.test_utils import TestServer
from playwright.async_api import async_playwright, expect

from tests.browser.chromium import launch
from tests.browser.proxy import proxy_to
from tests.browser.shop_site import Files, Site, example
from tests.support.server import Server

# Generous, because only a failing test waits this long.
PATIENCE_MS = 20_000


@pytest.fixture(scope="session")
async def browser():
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        chromium = await launch(playwright)
        yield chromium
        await chromium.close()


@pytest.fixture
async def new_page(browser):
    """Opens a page in a profile of its own, with Playwright's context options. An uncaught error fails the test.

    `await page.context.new_page()` gives the same visitor another tab.
    """
    contexts, errors = [], []

    async def open_page(**options):
        defaults = {"locale": "zh-CN", "viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce"}
        context = await browser.new_context(**defaults | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: errors.append(failure.error.stack or failure.error.message))
        contexts.append(context)
        return await context.new_page()

    yield open_page
    for context in contexts:
        await context.close()
    assert errors == []


@pytest.fixture
async def page(new_page):
    return await new_page()


@pytest.fixture(scope="session")
async def running_site(tmp_path_factory):
    files = Files()
    async with TestServer(files.app) as listening:
        origin = f"http://localhost:{listening.port}"
        env = {"KEFU_ALLOWED_ORIGINS": json.dumps([origin]), "KEFU_TIMING__HEAD_S": "2"}
        options = {"settings": example("toml", "[widget]"), "env": env}
        async with Server(tmp_path_factory.mktemp("site") / "data", demo=True, **options) as server:
            yield origin, files, server


@pytest.fixture
async def site(running_site, new_page):
    """Another origin that embeds the widget, with the demo's shop and the embedding guide's settings."""
    origin, files, server = running_site
    async with proxy_to(server.url) as proxy:
        yield Site(origin, files, server, proxy, new_page)
    await server.close_clients()
