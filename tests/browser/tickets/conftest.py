import pytest

from tests.browser.console_page import ConsolePage
from tests.support.server import PASSWORD
from tests.support.shop_desk import shop_desk

FLOW = """
extends: shop
name: with-a-tax-number
details:
  tax_number: {label: {zh: 纳税人识别号, en: Taxpayer number}, pattern: '\\d{15}', valid: '\\d{15}'}
requests:
  refund: {optional: [items, amount, tax_number]}
"""


@pytest.fixture(scope="package")
async def running_desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ticket-pages")
    (flow := folder / "flow.yaml").write_text(FLOW, encoding="utf-8")
    async with shop_desk(folder, env={"KEFU_FLOW__USE": str(flow)}) as desk:
        yield desk


@pytest.fixture
async def desk(running_desk):
    yield running_desk
    await running_desk.server.close_clients()


@pytest.fixture
async def new_console(desk, new_page):
    async def sign_in(page=None, **fields):
        console = ConsolePage(await new_page(**page or {}), desk.server.url)
        return await console.sign_in(desk.server.add_staff(**fields), PASSWORD)

    return sign_in
