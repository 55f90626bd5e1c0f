"""The end of a turn: at most one handoff or one question, whatever its runs have asked for."""

from graph.engine import runner
from graph.engine.context import Context
from graph.engine.dispatch import entities_of
from graph.engine.scene import Scene
from graph.engine.steps import Interrupted
from graph.nodes.order import PROOF
from graph.state.inputs import ButtonPressed
from graph.state.ticket import Awaited, Ticket, new_ticket_id
from graph.state.turn import Handoff, Reply, Trace, TurnResult
from graph.values import Kind, Role, Summary, TicketStatus

# A question is put again once after a side question. After that it only stays open.
PROMPTS = 2
_MESSAGES_QUOTED = 4
_QUOTE_LENGTH = 300
# Choices that say nothing when quoted.
_TAPS = ("confirm.go_ahead", "confirm.leave_it", "offer.none", "offer.not_this", "follow_up.solved")


async def close(scene: Scene) -> TurnResult:
    spoke = bool(scene.heard) or any(isinstance(given, ButtonPressed) for given in scene.turn.inputs)
    if not scene.transfers and not scene.with_person:
        _prompt(scene)
        if spoke and not scene.replies:
            runner.rescue(Ticket(id=new_ticket_id()), scene, "the flow ended without a reply")
    handoff = await _hand_over(scene) if scene.transfers else None
    last = scene.replies[-1] if scene.replies else None
    if scene.heard or scene.offers:
        scene.remember(offers=scene.offers, offers_asked=bool(scene.offers and last and last.kind is Kind.CHOICES))
    dialogue = scene.dialogue.but(
        language=scene.language,
        drafts=tuple(ticket for ticket in scene.tickets.values() if not ticket.opened),
        tokens=scene.dialogue.tokens + scene.tokens,
    )
    trace = Trace.model_construct(
        steps=tuple(scene.steps),
        flow_version=scene.flow.version,
        knowledge_version=scene.knowledge_version,
        intent=scene.intent,
        layer=scene.layer,
        flags=tuple(dict.fromkeys(scene.flags)),
        solved=scene.solved,
    )
    return TurnResult(
        dialogue=dialogue,
        language=scene.language,
        trace=trace,
        replies=tuple(scene.replies),
        tickets=tuple(ticket for ticket in scene.tickets.values() if ticket.opened and ticket.id in scene.changed),
        handoff=handoff,
        effects=tuple(scene.effects),
        rating=scene.rating,
    )


async def drop_questions(scene: Scene) -> None:
    """A person has, or has had, the conversation: nothing that the bot asked before is waited for any longer."""
    for ticket in scene.waiting:
        if ticket.awaited is Awaited.INFORMATION:
            await runner.resume(ticket, scene, Interrupted())
        else:
            scene.put(runner.ended(ticket, TicketStatus.CLOSED))
    scene.offers = ()
    scene.remember(unplaced=())
    scene.remember(
        offers=(), prompted=None, just_prompted=False, misses=0, fruitless=0, answered=None, unhelpful=None, focus=None
    )


def _prompt(scene: Scene) -> None:
    """Put the prompting run's question, unless the bot has just asked something else."""
    if scene.still_asking and len(scene.heard) == 1:
        return
    last = scene.replies[-1] if scene.replies else None
    for ticket in scene.tickets.values():
        # These are put by their own nodes, since they must outlast a takeover.
        pause = ticket.control.pause
        if last and pause and pause.prompt and pause.prompt.text == last.text and pause.since == scene.turn.now:
            scene.remember(prompted=pause.id, prompts=1, just_prompted=True)
            return
    if last:
        scene.remember(just_prompted=False)
    prompting = next(iter(scene.waiting), None)
    if not scene.heard or not prompting or not (pause := prompting.control.pause) or not pause.prompt:
        return
    times = scene.dialogue.prompts if scene.dialogue.prompted == pause.id else 0
    if last and (times >= PROMPTS or (times and last.kind in (Kind.CHOICES, Kind.RATING))):
        return
    text = pause.prompt.text
    context = runner.context_of(prompting, scene)
    # An order is asked for at once, so one still wanted from an earlier turn has been asked for before.
    wants_order = pause.detail in context.flow.tables.details and "order" in context.flow.holders(pause.detail)
    if (times or (wants_order and pause.since < scene.turn.now)) and pause.awaited is Awaited.DETAIL and pause.detail:
        cards = any(choice.order for choice in pause.prompt.choices)
        key = "ask.reminder_to_pick" if cards else "ask.reminder"
        text = context.text(key, prompting, label=context.flow.label(pause.detail, scene.language))
    scene.say(Reply(kind=pause.prompt.kind, text=text, choices=pause.prompt.choices))
    scene.remember(prompted=pause.id, prompts=times + 1, just_prompted=True)


async def _hand_over(scene: Scene) -> Handoff:
    transfer, _ = max(scene.transfers, key=lambda wish: wish[0].priority)
    handoff = Handoff(
        reason=transfer.reason,
        team=transfer.team,
        priority=transfer.priority,
        summary=_summary(transfer.suggestion, scene),
    )
    # Nobody is left to read a pick, or the answer to "did you mean".
    kept = [reply for reply in scene.replies if reply.kind not in (Kind.CHOICES, Kind.MISS)]
    scene.replies = [reply.but(choices=()) if reply.choices else reply for reply in kept]
    await drop_questions(scene)
    if not scene.with_person:
        scene.say(Reply(kind=Kind.HANDOFF, text=transfer.notice))
    return handoff


def _summary(suggestion: str, scene: Scene) -> Summary:
    context = Context(scene, scene.flow)
    wishing = [ticket for _, ticket in scene.transfers]
    unfinished = [ticket for ticket in scene.waiting if not ticket.opened]
    tickets = [ticket for ticket in context.tickets if ticket.control.pause]
    said = [said.text for said in scene.turn.history if said.role is Role.CUSTOMER] + scene.heard
    taps = {scene.flow.words(key, language) for key in _TAPS for language in ("zh", "en")}
    said = [text for text in said if text not in taps]
    if undecided := [ticket for ticket in tickets if ticket.undecided]:
        suggestion += "\n" + context.staff_text("suggest.open_review", undecided[-1])
    # A request's own words are quoted even when they have left the history.
    quotes = [
        ticket.input.text for ticket in (*unfinished, *wishing) if ticket.input.text not in said[-_MESSAGES_QUOTED:]
    ]
    quotes += said[-_MESSAGES_QUOTED:]
    words = "\n".join(dict.fromkeys(quote[:_QUOTE_LENGTH] for quote in quotes if quote))
    titles = [str(context.staff_text("{ticket.title}", ticket)) for ticket in (*unfinished, *wishing)]
    entities = dict(scene.dialogue.loose)
    for ticket in (*tickets, *unfinished, *wishing):
        entities |= entities_of(ticket, context)
    entities.pop(PROOF, None)
    tried = [
        *scene.dialogue.tried,
        *(context.staff_text("tried.unfinished", ticket) for ticket in unfinished),
        *(_ticket_line(ticket, context) for ticket in tickets),
    ]
    request = context.staff_text("staff.handoff", titles=" / ".join(dict.fromkeys(titles)), words=words)
    return Summary(request=request, entities=entities, tried=tuple(tried), suggested_action=suggestion)


def _ticket_line(ticket: Ticket, context: Context) -> str:
    status = context.staff_text(f"status.{ticket.outcome.result or ticket.outcome.status}")
    return context.staff_text("tried.ticket", ticket, status=status)
