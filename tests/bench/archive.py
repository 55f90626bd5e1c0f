"""What the archive saves on SQLite, and how long a batch holds the writer, over the demo's history."""

import asyncio
import math
import statistics
import tempfile
import time
from pathlib import Path

from bot import privacy
from bot.desk import archiving, search_index
from bot.settings import Settings
from bot.settings.integrations import Retention
from bot.store import scrubbing
from bot.store.connect import open_database
from tests.support.history import demo_with_history


async def sizes(db):
    """Of what moves, with its indexes, and of the whole file."""
    while await search_index.index_newest(db, math.inf):
        pass
    scrubbing.rebuild(db.address, 60)
    query = "select tbl_name, sum(pgsize) from dbstat join sqlite_master using (name) group by 1"
    used = dict(db.read_now(lambda conn: conn.exec_driver_sql(query).all()))
    return sum(used[name] for name in ("log", "traces", "archives", "conversation_words")), sum(used.values())


async def measure(data, *, with_traces):
    with open_database(Settings(data=data)) as db:
        if not with_traces:
            await privacy.forget_old(db, Retention(traces_days=1e-9))
        before, took, moved = await sizes(db), [], 0
        while batch := db.read_now(archiving.next_batch, time.time(), (0, "")):
            began = time.perf_counter()
            moved += db.write_now(archiving.archive_batch, [key for _, key in batch], time.time())
            took.append((time.perf_counter() - began) * 1000)
        after = await sizes(db)
    print(f"{moved:,} conversations, {'with' if with_traces else 'without'} traces, in {len(took)} batches")
    print(f"  a batch: median {statistics.median(took):.0f} ms, longest {max(took):.0f} ms")
    for name, was, now in zip(("logs, traces and search rows", "the whole store"), before, after, strict=True):
        print(f"  {name}: {was / 1e6:.2f} MB -> {now / 1e6:.2f} MB ({1 - now / was:.0%} less)")


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with demo_with_history(Path(folder) / "demo") as server:
            pass
        for with_traces in (True, False):
            (data := Path(folder) / str(with_traces)).mkdir()
            with server.store() as db, db.engine.connect() as conn:
                conn.connection.dbapi_connection.execute("vacuum into ?", [str(data / "kefu.db")])
            await measure(data, with_traces=with_traces)


if __name__ == "__main__":
    asyncio.run(main())
