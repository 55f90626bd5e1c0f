"""The few wordings that settle an intent. Everything else is left to the examples."""

from graph.interpret.classifier.cues import RULES, has_cue
from graph.reading import Intent, Request

_NAMED = "|".join(f"(?P<{request.name}><<{request}>>)" for request in Request if request in RULES.names)
_DEMAND = RULES.compile(f"<<demanding>>(?:{_NAMED})<<demanded>>")


def demanded_request(affirmed: str) -> Request | None:
    """The request that the customer asks for in so many words, unless they go on to ask how."""
    demand = _DEMAND.search(affirmed)
    if demand is None or not demand.lastgroup or RULES["asks_how"].match(affirmed, demand.end()):
        return None
    return Request[demand.lastgroup]


def ruled_intent(affirmed: str) -> Intent | None:
    """`affirmed` is normalised, with its denials taken out."""
    in_general = has_cue("policy", affirmed) or (has_cue("suppose", affirmed) and RULES["asking"].search(affirmed))
    if RULES["danger"].search(affirmed) and not in_general:
        return Intent.HIGH_RISK
    if RULES["person"].search(affirmed) and not has_cue("hours", affirmed):
        return Intent.HUMAN
    return None
