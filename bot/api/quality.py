"""Quality findings, and the rules that make them."""

import time

from bot.http.routing import Access, Call, Routes
from bot.insight import findings, rules
from bot.wire.quality import Finding, FindingQuery, FindingReview, Findings, QualityRules, QualitySetup

routes = Routes()

_HOUR_S = 3600
# Each slice is a write of its own, so that no message waits long behind one.
_SLICE_HOURS = 4


@routes.add("GET", "/quality/findings", Access.ADMIN)
async def list_findings(call: Call, query: FindingQuery) -> Findings:
    return await call.context.db.read(findings.listed, query, query.language or call.context.settings.language)


@routes.add("PATCH", "/quality/findings/{id}", Access.ADMIN)
async def review_finding(call: Call, id: str, body: FindingReview) -> Finding:
    by, language = call.staff.display_name, call.context.settings.language
    return await call.context.db.write(findings.review, id, body, by, time.time(), language)


@routes.add("GET", "/quality/rules", Access.ADMIN)
async def read_quality_rules(call: Call) -> QualitySetup:
    return _setup(call, await call.context.db.read(rules.current))


@routes.add("PUT", "/quality/rules", Access.ADMIN)
async def save_quality_rules(call: Call, body: QualityRules) -> QualitySetup:
    """The last seven days are checked again. Findings that have been reviewed stay."""
    saved, now = await call.context.db.write(rules.save, body), time.time()
    for hours in range(0, rules.RECHECKED_DAYS * 24, _SLICE_HOURS):
        await call.context.db.write(
            rules.check_again, now - (hours + _SLICE_HOURS) * _HOUR_S, now - hours * _HOUR_S, now
        )
    return _setup(call, saved)


def _setup(call: Call, current: QualityRules) -> QualitySetup:
    return QualitySetup(**dict(current), has_model=call.context.dialogues.model is not None)
