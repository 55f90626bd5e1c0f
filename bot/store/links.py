"""Which of the shop's customers a channel's sender is."""

from sqlalchemy import Connection, delete, insert, select

from bot.store.tables.channels import links
from bot.wire.integrations import ChannelCustomer

_c = links.c


def find(conn: Connection, channel: str, sender: str) -> ChannelCustomer | None:
    row = conn.execute(select(links).where(_c.channel == channel, _c.sender == sender)).first()
    return ChannelCustomer(id=row.customer_id, name=row.name, tier=row.tier) if row else None


def replace(conn: Connection, channel: str, sender: str, who: ChannelCustomer | None) -> None:
    conn.execute(delete(links).where(_c.channel == channel, _c.sender == sender))
    if who:
        theirs = {"customer_id": who.id, "name": who.name, "tier": who.tier}
        conn.execute(insert(links), {"channel": channel, "sender": sender} | theirs)
