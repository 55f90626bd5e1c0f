"""What a large import costs a running worker. usage: python -m tests.bench.product_import [PRODUCTS]

A made-up sheet is imported into SQLite and then loaded, in threads as a worker does it. Times are the process's CPU
time, which other work on the machine disturbs less than the clock. The longest pause is the most CPU that was spent
between two wakings of the event loop.
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path

from bot.catalogue.edits import import_file
from bot.catalogue.live import LiveGoods
from bot.server import memory
from bot.settings import Settings
from bot.store.connect import open_database
from bot.wire.products import ProductImport
from kb.files.write import csv_bytes, workbook_bytes

HEADER = ["编号", "名称", "分类", "价格", "会员价", "库存", "颜色", "重量", "材质", "卖点", "链接"]
KINDS = ["台灯", "背包", "雨伞", "枕头", "跑鞋", "书桌", "猫窝", "帐篷"]


def row(n):
    kind, price = KINDS[n % len(KINDS)], 20 + n * 7 % 900
    figures = [f"¥{price}.50", str(price - 5), str(n % 40), "白黑蓝"[n % 3] + "色", f"{n % 30 + 1}00g"]
    return [f"P{n}", f"山海{kind} M{n}", kind, *figures, "棉麻", "轻便耐用，适合日常", f"https://shop.example/{n}"]


async def measure(label, work):
    began = last = time.process_time()
    running, longest = asyncio.ensure_future(work), 0
    while not running.done():
        await asyncio.sleep(0.002)
        longest, last = max(longest, time.process_time() - last), time.process_time()
    await running
    print(f"{label:14}{last - began:6.1f} s   longest pause {longest * 1000:4.0f} ms", flush=True)


async def main(count=50_000):
    rows = [row(n) for n in range(int(count))]
    sheets = {"goods.csv": csv_bytes(HEADER, rows), "goods.xlsx": workbook_bytes("goods", HEADER, rows, [])}
    del rows
    memory.settle()
    for name, content in sheets.items():
        with tempfile.TemporaryDirectory() as folder, open_database(Settings(data=Path(folder))) as db:
            await measure(name, asyncio.to_thread(import_file, db, content, ProductImport(name=name), "bench", "zh"))
            await measure("  loading it", LiveGoods(db).refresh())


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
