"""Commands that start a run of the flow."""

from graph.dialogue import commands as c
from graph.engine import runner
from graph.engine.tables import ORDER, TRACKING, Rules
from graph.engine.turn_state import TurnState
from graph.reading import Intent, Mode, Urgency
from graph.state.dialogue import Subject
from graph.state.ticket import Cause, Control, Origin, Ticket, TicketFindings, new_ticket_id
from graph.values import Kind, TicketStatus

_MOST_DRAFTS = 4
_NAMINGS_KEPT = 3
_FINDINGS = frozenset(TicketFindings.model_fields)
_URGENCIES = list(Urgency)


def findings_of(command: c.Run) -> TicketFindings:
    fields = {name: value for name, value in vars(command).items() if name in _FINDINGS}
    return TicketFindings(**fields, **({"mode": Mode.DO} if isinstance(command, c.StartRequest | c.AskStatus) else {}))


async def start_request(command: c.StartRequest | c.AskStatus, message: Origin, state: TurnState) -> None:
    findings = findings_of(command)
    if command.like and (first := state.tickets.get(command.like)):
        message = first.input.but(notes=(message.text,))
        findings = findings.but(urgency=first.findings.urgency)
    await begin(message, findings, state)


async def ask_knowledge(command: c.AskKnowledge, message: Origin, state: TurnState) -> None:
    subject = state.dialogue.subject
    fault = message.text if command.fault else subject.fault if command.continues else ""
    if command.continues:
        _drop_guesses(state)
    if command.products:
        state.remember(shopping=state.dialogue.shopping.about(command.products))
    await talk_about(command.question, fault, state)
    await begin(message, findings_of(command).but(fault=bool(fault)), state)


async def ask_products(command: c.AskProducts | c.Bargain, message: Origin, state: TurnState) -> None:
    state.remember(shopping=state.dialogue.shopping.but(page=command.page))
    _make_subject(command.question, command.subjects, "", state)
    await begin(message, findings_of(command), state)


async def hand_off(command: c.RequestHandoff, message: Origin, state: TurnState) -> None:
    await begin(message, findings_of(command), state)


async def fetch_person(cause: Cause, text: str, state: TurnState, details: c.Details | None = None) -> None:
    await begin(Origin(cause=cause, text=text), TicketFindings(intent=Intent.HUMAN, details=details or {}), state)


async def talk_about(question: str, fault: str, state: TurnState) -> None:
    _make_subject(question, (await state.match(question)).subjects, fault, state)


def _make_subject(question: str, named: tuple[str, ...], fault: str, state: TurnState) -> None:
    """The goods stay the subject until others are named."""
    goods = state.dialogue.subject.goods
    if named and goods[-1:] != (named,):
        goods = (*goods, named)[-_NAMINGS_KEPT:]
    state.remember(subject=Subject(goods=goods, question=question, fault=fault))


async def begin(origin: Origin, findings: TicketFindings, state: TurnState) -> None:
    flow = state.flow_with(findings.request) if origin.cause is Cause.PICK else state.flow
    row = flow.tables.intents.get(findings.intent)
    if row and row.urgency and findings.sure:
        findings = findings.but(urgency=min(findings.urgency, row.urgency, key=_URGENCIES.index))
    if findings.mode is Mode.DO and findings.sure and not findings.plain:
        findings = _with_what_is_known(findings, flow, state)
        sent = Origin(image_ids=state.dialogue.loose_images, files=state.dialogue.loose_files).with_attachments(origin)
        fault = state.dialogue.subject.fault
        told = tuple(text for text in dict.fromkeys((fault, *state.dialogue.unplaced)) if text and text != origin.text)
        if set(told) & set(state.messages[:-1]):
            _drop_guesses(state)
        origin = origin.but(image_ids=sent.image_ids, files=sent.files, notes=told or origin.notes)
        subject = state.dialogue.subject.but(question="", fault="")
        state.remember(misses=0, fruitless=0, answered=None, unplaced=(), subject=subject)
        state.remember(loose_images=(), loose_files=())
    elif findings.details:
        state.remember(loose=state.dialogue.loose | findings.details)
    ticket = Ticket(
        id=new_ticket_id(),
        input=origin.but(at=state.turn.now),
        findings=findings,
        control=Control(flow_version=flow.version),
    )
    await runner.start(ticket, state)
    for draft in [draft for draft in state.waiting if not draft.opened][_MOST_DRAFTS:]:
        state.put(runner.ended(draft, TicketStatus.CANCELLED))


def _drop_guesses(state: TurnState) -> None:
    """The start of a burst led up to this message, and needs no guesses of its own."""
    state.replies = [reply for reply in state.replies if reply.kind not in (Kind.CHOICES, Kind.MISS)]
    state.offers = ()
    state.transfers = [wish for wish in state.transfers if wish[0].reason not in ("misses", "unclear")]


def _with_what_is_known(findings: TicketFindings, flow: Rules, state: TurnState) -> TicketFindings:
    """Details already given are not asked for. A request that follows a like one still at its question replaces it."""
    if findings.also:
        return findings
    focus = state.focus
    known, wanted = dict(state.dialogue.loose), {*flow.wanted(findings.request), "phone"}
    if flow.only_asks(findings.request) and findings.request != flow.chasing and focus and focus.findings.order:
        # A look-up changes nothing, so it may take the order of the ticket that is being talked about.
        known = {ORDER: focus.findings.order.id} | known
    for draft in state.waiting:
        earlier = draft.findings
        same_order = len({earlier.details.get(ORDER), findings.details.get(ORDER)} - {None}) < 2
        if not draft.opened and draft.input.at < state.turn.now and earlier.intent == findings.intent and same_order:
            known |= earlier.details
            state.put(runner.ended(draft, TicketStatus.CANCELLED))
    if ORDER in known and findings.details.keys() & {ORDER, TRACKING} and findings.details.get(ORDER) != known[ORDER]:
        # What was said about another order does not carry over.
        known = {}
    if "phone" in flow.needed(findings.request):
        # One that was given earlier, to be reached on, is not the new one.
        known.pop("phone", None)
    if fault := state.dialogue.subject.fault:
        known |= {name: fault for name in wanted if (row := flow.tables.details.get(name)) and "trouble" in row.takes}
    return findings.but(details={name: value for name, value in known.items() if name in wanted} | findings.details)
