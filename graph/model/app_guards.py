"""The guards on an app's reply. It has knowledge that Kefu lacks, so only what commits the shop needs a source."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import urlsplit

from graph.model.commitments import false_claims, unsupported_promises
from graph.model.evidence import EvidenceSource, read_sources
from graph.model.figures import Figure, find_figures
from graph.model.guards import blocked_figure, drawn_on, unfit_form, unsourced_figures
from graph.model.markdown import as_read
from graph.model.statements import Statement, find_statements
from graph.model.values import BlockReason, Sources
from kb.text import normalise

MAX_APP_REPLY = 2000
# With fewer digits, a code is taken for a model's, such as X200.
_IDENTIFIER_DIGITS = 4
_ORDER = re.compile(
    r"(?:订单|单号|运单|\border\b|\btracking\b)(?:编?号码?|是|为|\b(?:number|no|id|is)\b|[ :.#])*"
    r"(?P<number>[a-z]{0,6}[-_]?\d{3}[a-z\d_-]*)(?![a-z\d_-]| ?[元块件个年%]|\.\d)"
)
# A time or a sum in such a sentence is a promise.
_COMMITS = re.compile(
    r"退[款货钱还回换]|[包可能]退|换货|赔|补偿|到账|送[达到]|[发到]货|[寄发]出|保修|质保|包邮|运费|优惠|[减返]"
    r"|\b(?:refund|return|exchang|compensat|deliver|ship|dispatch|arriv|warrant|guarantee|discount|coupon)"
)
_WEB_ADDRESS = re.compile(r"https?://[!-~]+")


def check_app_reply(shown: str, sources: Sources, link_hosts: Sequence[str] = ()) -> tuple[BlockReason, ...]:
    """Every reason not to send it. It may link to `link_hosts` and to hosts under them."""
    if len(shown) > MAX_APP_REPLY:
        return (BlockReason(guard="length", found=f"{len(shown)} characters"),)
    text = _WEB_ADDRESS.sub(lambda link: " " if _is_on(link[0], link_hosts) else link[0], as_read(shown))
    reply, known = find_statements(text), read_sources(sources)
    leaned_on = drawn_on(reply, known)
    binding = _figures_that_bind(reply)
    unsourced = set(unsourced_figures(text, reply, leaned_on, sources))
    blocks = [
        *unfit_form(text, known),
        *false_claims(reply, known),
        *unsupported_promises(reply, leaned_on),
        *_others_orders(text, sources, known),
        *(block for block in map(blocked_figure, binding) if block in unsourced),
        *sorted((block for block in unsourced if block.guard == "link"), key=lambda block: block.found),
    ]
    return tuple(dict.fromkeys(blocks))


def _figures_that_bind(reply: Sequence[Statement]) -> Iterator[Figure]:
    for _, group in groupby(reply, key=lambda statement: statement.sentence):
        sentence = list(group)
        commits = any(_COMMITS.search(statement.text) for statement in sentence)
        for figure in (figure for statement in sentence for figure in statement.figures):
            if figure.kind == "code":
                if sum(map(str.isdigit, figure.value)) >= _IDENTIFIER_DIGITS:
                    yield figure
            elif commits and figure.kind:
                yield figure


def _others_orders(text: str, sources: Sources, known: Sequence[EvidenceSource]) -> Iterator[BlockReason]:
    """However short its number, and even if a document has it."""
    theirs = " ".join([*sources.own_orders, *(source.text for source in known if not source.passage)])
    own = {figure.value or figure.written for figure in find_figures(normalise(theirs))}
    for found in _ORDER.finditer(normalise(text)):
        if any((figure.value or figure.written) not in own for figure in find_figures(found["number"])):
            yield BlockReason(guard="identifier", found=found["number"])


def _is_on(link: str, hosts: Sequence[str]) -> bool:
    try:
        # Browsers read a backslash as a slash.
        host = urlsplit(link.replace("\\", "/").rstrip(".,;:!?)")).hostname or ""
    except ValueError:
        return False
    return any(f".{host}".endswith(f".{allowed.lower()}") for allowed in hosts)
