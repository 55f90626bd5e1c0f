"""The demo shop's own small database. It shares nothing with Kefu's store, as a real shop's would not."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import JsonValue

from bot.demo.orders import DemoOrder, sample_orders


class Ledger:
    """Every method blocks."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction() as db:
            db.execute("CREATE TABLE IF NOT EXISTS orders (id TEXT PRIMARY KEY, document TEXT NOT NULL)")
            db.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT NOT NULL)")
            # Each start makes the samples recent again, or they would age out of the requests' windows.
            for sample in sample_orders():
                _save(db, (_load(db, sample.id) or sample).model_copy(update={"placed_at": sample.placed_at}))

    def orders_of(self, customer_id: str | None) -> list[DemoOrder]:
        return [order for order in self._all() if order.customer_id == customer_id]

    def order_of_parcel(self, tracking_number: str) -> DemoOrder | None:
        return next((order for order in self._all() if order.tracking_number == tracking_number.upper()), None)

    def order(self, order_id: str) -> DemoOrder | None:
        with self._transaction() as db:
            return _load(db, order_id)

    def act_once(self, key: str, order_id: str, act: Callable[[DemoOrder], JsonValue]) -> JsonValue:
        """The change and its answer are stored together, so a repeated key gets that answer and changes nothing."""
        with self._transaction() as db:
            if row := db.execute("SELECT answer FROM answers WHERE key = ?", (key,)).fetchone():
                earlier: JsonValue = json.loads(row[0])
                return earlier
            order = _load(db, order_id)
            if order is None:
                return None
            answer = act(order)
            _save(db, order)
            db.execute("INSERT INTO answers VALUES (?, ?)", (key, json.dumps(answer)))
            return answer

    def answer_once(self, key: str, answer: JsonValue) -> JsonValue:
        """The first answer that was given to this key."""
        with self._transaction() as db:
            db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", (key, json.dumps(answer)))
            first: JsonValue = json.loads(db.execute("SELECT answer FROM answers WHERE key = ?", (key,)).fetchone()[0])
            return first

    def put(self, *orders: DemoOrder) -> None:
        with self._transaction() as db:
            _save(db, *orders)

    def _all(self) -> list[DemoOrder]:
        with self._transaction() as db:
            rows = db.execute("SELECT document FROM orders ORDER BY id").fetchall()
        return [DemoOrder.model_validate_json(document) for (document,) in rows]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=10)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db


def _load(db: sqlite3.Connection, order_id: str) -> DemoOrder | None:
    row = db.execute("SELECT document FROM orders WHERE id = ?", (order_id,)).fetchone()
    return DemoOrder.model_validate_json(row[0]) if row else None


def _save(db: sqlite3.Connection, *orders: DemoOrder) -> None:
    db.executemany("REPLACE INTO orders VALUES (?, ?)", [(order.id, order.model_dump_json()) for order in orders])
