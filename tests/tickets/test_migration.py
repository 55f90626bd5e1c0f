"""Tickets that release 0.1.0 stored get their new columns, on each database."""

import sqlite3
import zipfile

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, Table, insert

from bot.desk import ticket_lists
from bot.staff.accounts import add_account
from bot.store.connect import connect_database
from bot.store.migrate import SCRIPTS, migrate
from bot.wire.staff import NewStaff
from bot.wire.tickets import TicketQuery
from tests.store.freeze import RELEASED


def test_they_are_listed_and_found(store_settings, tmp_path):
    with zipfile.ZipFile(RELEASED / "0.1.0.zip") as backup:
        released = sqlite3.connect(backup.extract("kefu.db", tmp_path / "released"))
    released.row_factory = sqlite3.Row
    rows = [dict(row) for row in released.execute("SELECT * FROM tickets")]
    released.close()

    def as_released(conn):
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(SCRIPTS))
        command.upgrade(config, "0006")
        conn.execute(insert(Table("tickets", MetaData(), autoload_with=conn)), rows)

    with connect_database(store_settings) as db:
        db.write_now(as_released)
        migrate(db)
        me = db.write_now(add_account, NewStaff(name="agent", password="x" * 8), "hash")

        def found(**query):
            return db.read_now(ticket_lists.page_of, me, TicketQuery(**query)).items

        assert {one.ticket_id for one in found()} == {row["id"] for row in rows}
        waiting = found(open=True, status="review")[0]
        assert waiting.description
        assert waiting in found(q=waiting.reference, order_id=waiting.details["order"])
