import json

import pytest

from tests.store.freeze import RELEASED
from tests.support.furnished_shop import find_again
from tests.support.paused_shop import carry_on
from tests.support.server import Server


@pytest.mark.parametrize("backup", sorted(RELEASED.glob("*.zip")), ids=lambda path: path.stem)
async def test_a_store_of_a_released_version_opens_and_its_paused_tickets_go_on(backup, start_server, tmp_path):
    Server(tmp_path / "data").kefu("restore", backup)
    server, shop = await start_server(faq=None), json.loads(backup.with_suffix(".json").read_bytes())
    if "furnished" in shop:
        await find_again(server, shop["furnished"])
    await carry_on(server, shop)
