"""Which products customers ask about, are shown and open, and what they want that the catalogue lacks."""

from collections import defaultdict

from sqlalchemy import ColumnElement, Connection, distinct, func, select

from bot.insight.masking import mask
from bot.insight.period import Period
from bot.store.tables.catalogue import product_events
from bot.wire.products import ProductGap, ProductReport, ProductUse
from graph.goods import ProductEventKind
from kb.catalogue.index import Catalogue

MOST_LISTED = 100
_e = product_events.c
_CONVERSATIONS = func.count(distinct(_e.conversation_id))
_GAPS = (ProductEventKind.MISSING_PRODUCT, ProductEventKind.MISSING_FACT, ProductEventKind.OUT_OF_STOCK)


def product_report(conn: Connection, period: Period, catalogue: Catalogue | None) -> ProductReport:
    first, after = period.moments
    within = [_e.at >= first, _e.at < after, *([_e.channel == period.channel] if period.channel else [])]

    def name(product_id: str) -> str:
        product = catalogue.get(product_id) if catalogue else None
        return product.name if product else product_id

    busiest = select(_e.product_id).where(*within, _e.product_id != "").group_by(_e.product_id)
    ids = conn.scalars(busiest.order_by(_CONVERSATIONS.desc(), _e.product_id).limit(MOST_LISTED)).all()
    by_kind = select(_e.product_id, _e.kind, _CONVERSATIONS).where(*within, _e.product_id.in_(ids))
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for product_id, kind, count in conn.execute(by_kind.group_by(_e.product_id, _e.kind)):
        counts[product_id][kind] = count
    totals = select(_e.kind, _CONVERSATIONS).where(*within).group_by(_e.kind)
    return ProductReport(
        totals=dict(conn.execute(totals).all()),
        products=[ProductUse(id=each, name=name(each), counts=counts[each]) for each in ids],
        gaps=[
            gap.model_copy(update={"name": name(gap.product_id)}) for kind in _GAPS for gap in _gaps(conn, kind, within)
        ],
    )


def _gaps(conn: Connection, kind: ProductEventKind, within: list[ColumnElement[bool]]) -> list[ProductGap]:
    same = _e.product_id, _e.detail
    grouped = select(*same, _CONVERSATIONS, func.max(_e.at)).where(*within, _e.kind == kind).group_by(*same)
    rows = conn.execute(grouped.order_by(_CONVERSATIONS.desc(), func.max(_e.at).desc()).limit(MOST_LISTED)).all()
    latest = select(*same, _e.at, _e.conversation_id).where(_e.kind == kind, _e.at.in_([row[3] for row in rows]))
    sessions = {(product_id, detail, at): session for product_id, detail, at, session in conn.execute(latest)}
    return [
        ProductGap(
            kind=kind,
            product_id=product_id,
            detail=mask(detail),
            conversations=count,
            last_at=at,
            session_id=sessions[product_id, detail, at],
        )
        for product_id, detail, count, at in rows
    ]
