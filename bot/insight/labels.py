"""The tags and wrap-up reasons that staff gave. Each counts for the visit in or after which it was given."""

from sqlalchemy import ColumnElement, Connection, func, select

from bot.insight.period import Period
from bot.store.tables.customers import conversation_tags, wrap_ups
from bot.store.tables.insight import visits
from bot.wire.reports import ReportLabel

LABELS = {"tag": conversation_tags.c.tag, "wrap_up": wrap_ups.c.reason}
_v = visits.c


def counted(conn: Connection, period: Period, figure: str) -> list[ReportLabel]:
    (start, end), label = period.moments, LABELS[figure]
    given = select(label.label("name"), label.table.c.conversation_id, _visit_of(figure).label("began"))
    once = given.where(label.table.c.at >= start).distinct().subquery().c
    query = select(once.name, func.count()).where(once.began >= start, once.began < end)
    if period.channel:
        query = query.where(
            select(_v.number).where(_v.conversation_id == once.conversation_id, _v.channel == period.channel).exists()
        )
    rows = conn.execute(query.group_by(once.name).order_by(func.count().desc(), once.name))
    return [ReportLabel(name=name, conversations=count) for name, count in rows]


def was_given(figure: str, name: str) -> ColumnElement[bool]:
    """For a query of visits. Without a name, any will do."""
    label = LABELS[figure]
    its = select(label).where(label.table.c.conversation_id == _v.conversation_id, _visit_of(figure) == _v.started_at)
    return (its.where(label == name) if name else its).exists()


def _visit_of(figure: str) -> ColumnElement[float]:
    """When it began."""
    table, visit = LABELS[figure].table, visits.alias().c
    begun = visit.conversation_id == table.c.conversation_id, visit.started_at <= table.c.at
    return select(func.max(visit.started_at)).where(*begun).correlate(table).scalar_subquery()
