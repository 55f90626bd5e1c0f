"""Start new runs for what a message asks."""

from graph import leanings
from graph.engine import runner
from graph.engine.context import TRACKING_TOOL
from graph.engine.definition import Flow
from graph.engine.scene import Scene
from graph.nodes.order import PROOF
from graph.reading import CONFIRM_BELOW, Intent, Mode, Part, Urgency
from graph.router.details import details_in, orders_in, wanted_by
from graph.router.heard import Heard
from graph.state.ticket import Control, Findings, Origin, Ticket, new_ticket_id
from graph.values import Kind, TicketStatus
from kb.match import Decision

_MOST_RUNS = 5
_MOST_DRAFTS = 4
_OUTWEIGHS_THE_FAQ = 0.75
# A message this short may only name a topic.
_MERE_TOPIC = {"zh": 8, "en": 24}
_URGENCIES = list(Urgency)


async def begin(origin: Origin, findings: Findings, scene: Scene) -> None:
    flow = scene.flow
    row = flow.tables.intents.get(findings.intent)
    if row and row.urgency and findings.sure:
        findings = findings.but(urgency=min(findings.urgency, row.urgency, key=_URGENCIES.index))
    if findings.mode is Mode.DO and findings.sure and not findings.plain:
        findings = _with_what_is_known(findings, scene)
        images = (*scene.dialogue.loose_images, *origin.image_ids)
        told = tuple(text for text in scene.dialogue.unplaced if text != origin.text)
        if set(told) & set(scene.heard[:-1]):
            # The start of a burst led up to this request, and needs no guesses of its own.
            scene.replies = [reply for reply in scene.replies if reply.kind not in (Kind.CHOICES, Kind.MISS)]
            scene.offers = ()
        origin = origin.but(image_ids=tuple(dict.fromkeys(images)), notes=told or origin.notes)
        scene.remember(misses=0, fruitless=0, answered=None, loose_images=(), unplaced=())
    elif findings.details:
        scene.remember(loose=scene.dialogue.loose | findings.details)
    ticket = Ticket(
        id=new_ticket_id(),
        input=origin.but(at=scene.turn.now),
        findings=findings,
        control=Control(flow_version=flow.version),
    )
    await runner.start(ticket, scene)
    for draft in [draft for draft in scene.waiting if not draft.opened][_MOST_DRAFTS:]:
        scene.put(runner.ended(draft, TicketStatus.CANCELLED))


async def begin_request(request: str, text: str, details: dict[str, str], scene: Scene) -> None:
    """For a request that is known without reading the message."""
    scene.intent = scene.flow.tables.requests[request].intent
    await begin(Origin(text=text), Findings(intent=scene.intent, request=request, mode=Mode.DO, details=details), scene)


async def serve(parts: tuple[Part, ...], heard: Heard, scene: Scene) -> None:
    """One run for each part, and for each order that a request names."""
    runs: list[tuple[Origin, Findings]] = []
    whole = len(heard.reading.parts) == 1
    for part in parts:
        findings = await _findings(part, whole, heard, scene)
        asks_for_work = findings.mode is Mode.DO
        origin = Origin(text=heard.text if asks_for_work or whole else part.text, image_ids=heard.image_ids)
        runs.append((origin, findings))
        if asks_for_work and "order" in findings.details:
            others = [order for order in orders_in(part.entities) if order not in findings.details.values()]
            runs += [(origin, findings.but(details=findings.details | {"order": order})) for order in others]
    for origin, findings in runs[:_MOST_RUNS]:
        await begin(origin, findings, scene)


def request_of(part: Part, flow: Flow) -> tuple[str | None, Mode | None]:
    """The flow's request that a part is about. An intent may stand for one when the part names none."""
    if part.request in flow.tables.requests:
        return part.request, part.mode
    row = flow.tables.intents.get(part.intent)
    return (row.request, part.mode or Mode.DO) if row and row.request else (None, None)


async def _findings(part: Part, whole: bool, heard: Heard, scene: Scene) -> Findings:
    flow, reading = scene.flow, heard.reading
    request, mode = request_of(part, flow)
    if part.intent in (Intent.HIGH_RISK, Intent.HUMAN, Intent.COMPLAINT):
        request, mode = None, None
    match = heard.match if whole else await scene.match(part.text)
    told = not reading.question and len(part.text) > _MERE_TOPIC[scene.language]
    if mode is Mode.UNCLEAR and (told or match.decision is Decision.NONE):
        # There is no explanation to offer, or none was asked for.
        mode = Mode.DO
    elif mode is Mode.UNCLEAR and reading.question and match.decision is Decision.ANSWER:
        # The answer comes with the offer to do it.
        mode = Mode.ASK
    elif whole and _only_asks(request, heard, flow):
        mode = Mode.ASK
    elif reading.question and reading.follow_up and (in_hand := scene.in_hand) and not reading.entities:
        # "Do I send it back myself, then?" asks about the return, and not for another.
        same = request == in_hand.findings.request and part.intent == Intent.REFUND and request != flow.chasing
        mode = Mode.ASK if same and not reading.also else mode
    confidence = part.confidence
    if request and request == flow.chasing and match.decision is Decision.NONE and scene.focus:
        # A doubtful "any news?" is plain enough while a ticket is being talked about.
        confidence = max(confidence, CONFIRM_BELOW)
    details: dict[str, str] = {}
    if reading.entities or request:
        wanted = wanted_by(request, flow) or ["order"]
        wanted += [PROOF] if request and leanings.gives_a_phones_end(heard.text) else []
        # A detail given once in a message serves all its parts.
        details = details_in(heard.text, reading.entities, wanted, flow)
        details |= details_in(part.text, part.entities, wanted, flow)
    return Findings(
        intent=part.intent,
        confidence=confidence,
        request=request,
        mode=mode,
        urgency=reading.urgency,
        question=heard.question if whole else part.text,
        plain=match.plain,
        also=reading.also,
        details=details,
    )


def _only_asks(request: str | None, heard: Heard, flow: Flow) -> bool:
    """A question that the FAQ answers, and that names neither the customer nor an order, asks for no change to one.

    It may still ask for a look-up, if it is clearly read so.
    """
    row, reading = flow.request(request), heard.reading
    changes_an_order = row is not None and "order" in row.needs and request != flow.chasing
    general = reading.question and not reading.entities and leanings.is_impersonal(heard.text)
    barely_a_request = row is not None and reading.confidence < _OUTWEIGHS_THE_FAQ
    return (changes_an_order or barely_a_request) and general and heard.answerable


def _with_what_is_known(findings: Findings, scene: Scene) -> Findings:
    """Details already given are not asked for. A request that follows a like one still at its question replaces it."""
    if findings.also:
        return findings
    known, row, focus = dict(scene.dialogue.loose), scene.flow.request(findings.request), scene.focus
    if row and row.tool == TRACKING_TOOL and focus and focus.findings.order:
        # A look-up changes nothing, so it may take the order of the ticket that is being talked about.
        known = {"order": focus.findings.order.id} | known
    for draft in scene.waiting:
        earlier = draft.findings
        same_order = len({earlier.details.get("order"), findings.details.get("order")} - {None}) < 2
        if not draft.opened and draft.input.at < scene.turn.now and earlier.intent == findings.intent and same_order:
            known |= earlier.details
            scene.put(runner.ended(draft, TicketStatus.CANCELLED))
    if findings.details.keys() & {"order", "tracking"} and findings.details.get("order") != known.get("order"):
        # What was said about another order does not carry over.
        known = {} if "order" in known else known
    wanted = {*wanted_by(findings.request, scene.flow), "phone"}
    return findings.but(details={name: value for name, value in known.items() if name in wanted} | findings.details)
