"""Adds this version's store to `released/`. usage: python -m tests.store.freeze"""

import asyncio
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.support.furnished_shop import furnish
from tests.support.paused_shop import shop_with_paused_tickets
from tests.support.server import Server

RELEASED = Path(__file__).with_name("released")
FAQ = "问题,相似问法,答案\n运费怎么算,邮费多少钱,满99元包邮。\n可以开发票吗,能开票吗,可以开电子发票。\n"
# Nothing in it may expire or time out, however late it is opened.
SETTINGS = """
[limits]
customer_token_days = 36500
[desk]
close_idle_after_s = 3e9
[flow]
review_timeout_s = 3e9
forget_after_s = 3e9
"""


async def freeze(folder, name):
    (faq := folder / "faq.csv").write_text(FAQ, encoding="utf-8")
    async with Server(folder / "data", faq=faq, settings=SETTINGS) as server:
        shop = await shop_with_paused_tickets(server) | {"furnished": await furnish(server)}
        server.kefu("backup", RELEASED / f"{name}.zip")
    (RELEASED / f"{name}.json").write_text(json.dumps(shop, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(freeze(Path(scratch), version("kefu")))
