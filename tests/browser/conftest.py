"""A real Chromium, with a fresh profile for each visitor."""

import os
import shutil

import pytest
from playwright.async_api import async_playwright, expect

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Generous, because only a failing test waits this long.
PATIENCE_MS = 20_000


def as_long_as_the_event_loop(fixture_name, config):
    return config.getini("asyncio_default_test_loop_scope")


@pytest.fixture(scope=as_long_as_the_event_loop)
async def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        pytest.skip("Install Chromium (apt install chromium fonts-noto-cjk), or set CHROMIUM to its path.")
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=path, args=FLAGS)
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
