"""Which request a part of a message is about, and whether it is to be done, once the context is weighed in."""

from graph.engine.tables import Rules
from graph.interpret.classifier.cues import has_cue
from graph.interpret.local.evidence import Situation
from graph.interpret.parts import names
from graph.interpret.phrases import PHRASES
from graph.lang.languages import traits
from graph.reading import CONFIRM_BELOW, PERSON_FOR, Intent, Mode, Part, Request
from graph.shop import TRACKING_TOOL, OrderState
from kb.match import Decision, Match
from kb.text import normalise

_OUTWEIGHS_THE_FAQ = 0.75
_CLEARLY_WANTED = 0.8
_A_GUESS = 0.5
_BUILT_IN = frozenset(Intent)


def request_of(part: Part, flow: Rules) -> tuple[str | None, Mode | None]:
    """The flow's request that a part is about. A shop's own intent may stand for one, and so may a missing one's."""
    if part.intent in PERSON_FOR:
        return None, None
    if part.request in flow.tables.requests:
        return part.request, part.mode
    row = flow.tables.intents.get(part.intent)
    stands_for = row.request if row and (part.request or part.intent not in _BUILT_IN) else None
    return (stands_for, part.mode or Mode.DO) if stands_for else (None, None)


def weighed_request(part: Part, match: Match, situation: Situation) -> tuple[str | None, Mode | None, float]:
    """The examples' reading of a part, with the FAQ, the customer's orders and the open ticket as further evidence."""
    message, view, flow = situation.message, situation.view, situation.view.flow
    reading, (name, mode), confidence = message.reading, request_of(part, flow), part.confidence
    if about_it := _about_the_named_order(part, name, situation):
        name, mode, confidence = about_it, Mode.DO, CONFIRM_BELOW
    answerable, row = match.decision is Decision.ANSWER, flow.request(name)
    if _lacks_a_part(part, situation):
        return Request.MISSING_ITEM.value, Mode.DO, CONFIRM_BELOW
    if tracking := _about_their_parcel(part, name, situation):
        return tracking, Mode.DO, max(confidence, CONFIRM_BELOW)
    if not (reading.sure and mode is Mode.DO) and not reading.question and (partly := _for_a_part(situation)):
        return partly, Mode.DO, max(confidence, CONFIRM_BELOW)
    leans = situation.asked.continues or (reading.follow_up and bool(view.dialogue.answered or view.offers))
    if row is None or situation.reports_back or (leans and confidence < CONFIRM_BELOW):
        return None, None, confidence
    topic_length = traits()[reading.language or view.customer.locale].topic_length
    told = not reading.question and len(part.text) > topic_length
    general = reading.question and not reading.numbered and not message.mentions("own")
    doubtful = mode is Mode.UNCLEAR or confidence < _CLEARLY_WANTED
    if doubtful and flow.only_asks(name) and _asks_for_an_explanation(message.normalised):
        mode = Mode.ASK
    elif mode is Mode.UNCLEAR and not flow.only_asks(name) and _asks_when(message.normalised):
        # Whoever waits for the installer may have booked already. Asking is not changing.
        mode = Mode.ASK
    elif mode is Mode.UNCLEAR and (told or match.decision is Decision.NONE):
        # There is no explanation to offer, or none was asked for.
        mode = Mode.DO
    elif mode is Mode.UNCLEAR and reading.question and answerable:
        # The answer comes with the offer to do it.
        mode = Mode.ASK
    elif general and answerable and (confidence < _OUTWEIGHS_THE_FAQ or not flow.only_asks(name)):
        # A question that the FAQ answers, and that names neither the customer nor an order, asks for no change to one.
        mode = Mode.ASK
    elif general:
        barely = confidence < _CLEARLY_WANTED and not flow.only_asks(name)
        if barely or _asks_before_buying(name, match, situation) or _is_about_the_ticket(name, situation):
            mode = Mode.ASK
    if doubtful and part.rivals and not flow.only_asks(name) and not names(name, normalise(part.text)):
        # With no word for the change and another in the running, the customer chooses.
        confidence = min(confidence, _A_GUESS)
    name = _as_the_order_allows(name, part, situation) if mode is Mode.DO else name
    if name == flow.chasing and match.decision is Decision.NONE and view.focus:
        # A doubtful "any news?" is normalised enough while a ticket is being talked about.
        confidence = max(confidence, CONFIRM_BELOW)
    return name, mode, confidence


def _about_the_named_order(part: Part, name: str | None, situation: Situation) -> str | None:
    """Naming an order tips a doubtful reading: to a look-up at once, and to a change if there is a word for it too."""
    message, flow = situation.message, situation.view.flow
    doubtful = part.confidence < CONFIRM_BELOW if name else part.intent not in PERSON_FOR and not part.fault
    guess = name or next(iter(part.rivals), None)
    if not (doubtful and flow.request(guess) and (message.orders or situation.named_order)) or part.mode is Mode.ASK:
        return None
    fits = not message.answerable if flow.only_asks(guess) else not message.reading.question
    return guess if fits and (names(guess, message.normalised) or (flow.only_asks(guess) and name)) else None


def _asks_for_an_explanation(normalised: str) -> bool:
    """An order's state tells what and when. It is the FAQ that tells why and how."""
    return (has_cue("why", normalised) or has_cue("how", normalised)) and not has_cue("still", normalised)


def _lacks_a_part(part: Part, situation: Situation) -> bool:
    """Of an order that was delivered, goods that are not the order's own name have not come."""
    message, orders = situation.message, situation.orders
    if not orders or any(order.state is not OrderState.DELIVERED for order in orders):
        return False
    names_goods = situation.named_order is None and any(entity.kind == "goods" for entity in message.entities)
    may_be = Request.MISSING_ITEM in part.rivals or (part.request == Request.TRACK and message.mentions("within"))
    is_offered = Request.MISSING_ITEM in situation.view.flow.tables.requests
    return may_be and is_offered and names_goods and message.mentions("not_received")


def _asks_when(normalised: str) -> bool:
    return (has_cue("when", normalised) or has_cue("still", normalised)) and not has_cue("want", normalised)


def _as_the_order_allows(name: str | None, part: Part, situation: Situation) -> str | None:
    """ "I don't want it" is a cancellation before the order is shipped, and a return after."""
    row, named = situation.view.flow.request(name), (situation.named_order, *situation.message.orders)
    meant = [order for order in situation.orders if order.id in named or len(situation.orders) == 1]
    instead = row.instead.get(meant[0].state) if row and len(meant) == 1 else None
    return instead if instead and (instead in part.rivals or not names(name, normalise(part.text))) else name


def _for_a_part(situation: Situation) -> str | None:
    """In "only return the X", X may be any goods at all, and draws the examples' attention away."""
    names = (name for name in situation.view.flow.tables.requests if f"part_{name}" in PHRASES.names)
    return next((name for name in names if situation.message.says(f"part_{name}")), None)


def _asks_before_buying(name: str | None, match: Match, situation: Situation) -> bool:
    """With no order to go by, "when do you ship?" asks what the shop usually does."""
    normalised, flow = situation.message.normalised, situation.view.flow
    if name != flow.with_tool(TRACKING_TOOL) or match.decision is Decision.NONE:
        return False
    if has_cue("still", normalised) or has_cue("bought", normalised):
        return False
    asks_where = not has_cue("when", normalised) and any(
        has_cue(cue, normalised) for cue in ("arrival", "dispatch", "progress")
    )
    return has_cue("shopping", normalised) or (situation.message.answerable and not situation.orders and not asks_where)


def _is_about_the_ticket(name: str | None, situation: Situation) -> bool:
    """ "Where do I send it, then?" asks about the return that is being made, and not for something else."""
    view, ticket = situation.view, situation.view.in_hand
    if ticket is None or situation.message.reading.also or name == view.flow.chasing:
        return False
    if view.flow.only_asks(ticket.findings.request):
        return False
    return (
        situation.asked.continues
        or not situation.message.wants
        or (situation.message.reading.follow_up and name == ticket.findings.request)
    )


def _about_their_parcel(part: Part, name: str | None, situation: Situation) -> str | None:
    """With a parcel on its way, "when will it come?" is about that parcel."""
    message, flow = situation.message, situation.view.flow
    tracking = flow.with_tool(TRACKING_TOOL)
    row, states = flow.request(tracking), {order.state for order in situation.orders}
    if not row or not states or part.intent in PERSON_FOR:
        return None
    denied = OrderState.DELIVERED in states and message.mentions("not_received")
    in_general = any(has_cue(cue, message.normalised) for cue in ("policy", "shopping", "suppose", "carrier"))
    asks_when = has_cue("when", message.normalised)
    if name == tracking:
        meant = part.mode is not Mode.ASK or (asks_when and not has_cue("how", message.normalised))
    else:
        meant = name is None and tracking in part.rivals and (asks_when or has_cue("day", message.normalised))
    return tracking if meant and not in_general and (denied or not states.isdisjoint(row.likely)) else None
