"""The message may judge an answer or an outcome, or rate the service."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.interpret.local import fresh
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.phrases import PHRASES
from graph.interpret.picks import agrees
from graph.reading import Act, Intent, Mode
from graph.values import TicketStatus
from kb.match import Decision

_SOLVED_BY_ACT = {Act.YES: True, Act.THANKS: True, Act.NO: False, Act.FAILED: False}


def propose(situation: Situation) -> Iterator[Hypothesis]:
    reading, view = situation.message.reading, situation.view
    if reading.rating and (view.dialogue.rating_asked or (view.follow_ups and not view.question and not reading.parts)):
        yield maybe(Weight.ANSWERED, "a rating", c.GiveRating(score=reading.rating))
    if view.follow_ups and view.dialogue.answered is None and not reading.numbered:
        yield from _on_an_outcome(situation)
    if view.dialogue.answered is not None:
        yield from _misunderstood(situation)
    yield from _on_an_answer(situation)


def _on_an_outcome(situation: Situation) -> Iterator[Hypothesis]:
    message, question = situation.message, situation.view.follow_ups[0]
    reading, solved = message.reading, message.reading.solved
    if solved is None and not reading.parts and question.just_asked:
        solved = True if message.only_courtesy and agrees(message) else _SOLVED_BY_ACT.get(reading.act or Act.GREETING)
    protests = reading.mode is not Mode.DO or message.says("protests")
    objects = protests if reading.parts else reading.act is Act.SMALL_TALK
    rejected = question.ticket.outcome.result is TicketStatus.REJECTED
    if (
        solved is None
        and rejected
        and objects
        and question.just_asked
        and (message.says("protests") or not message.answerable)
    ):
        solved = False
    if solved is False or (solved and not reading.parts):
        verdict = c.GiveFeedback(ticket=question.ticket.id, solved=solved, remark=bool(reading.parts))
        yield maybe(Weight.BY_DEFAULT if situation.view.question else Weight.CLEAR, "judges the outcome", verdict)


def _misunderstood(situation: Situation) -> Iterator[Hypothesis]:
    """The answer was to another question. The message may go on to put the right one."""
    message, reading = situation.message, situation.message.reading
    opening = PHRASES["rewording"].match(message.short)
    disputes = message.says("disputes") and (opening or (reading.act is Act.NO and not reading.parts))
    if (disputes or message.says("misunderstood")) and not reading.numbered:
        goes_on = reading.parts and opening and opening.end() < len(message.short)
        rest = fresh.commands(situation) if goes_on else ()
        weight = Weight.FITS if situation.view.question else Weight.SPELT_OUT
        yield maybe(weight, "misunderstood", c.GiveFeedback(solved=False, misunderstood=True), *rest)


def _on_an_answer(situation: Situation) -> Iterator[Hypothesis]:
    message, dialogue, match = situation.message, situation.view.dialogue, situation.asked.match
    reading = message.reading
    failed = reading.act is Act.FAILED or reading.solved is False
    if not reading.parts:
        if reading.solved is True and not dialogue.rating_asked:
            yield maybe(Weight.VERDICT, "solved", c.GiveFeedback(solved=True))
        elif failed:
            yield maybe(Weight.VERDICT, "did not work", c.GiveFeedback(solved=False))
        return
    if not dialogue.answered or message.for_a_person:
        return
    # Telling of the same trouble again, rather than asking, says that the answer did not help.
    troubled = (reading.fault or reading.intent != Intent.CONSULT) and not (reading.question or message.match.exact)
    leads = match.candidates[0].entry.id if match.decision is not Decision.NONE else None
    same = leads == dialogue.answered
    stuck = not reading.question and not reading.request and message.says("stuck") and not message.match.subjects
    weight, verdict = max(fresh.weight(situation), Weight.FITS) + 0.01, c.GiveFeedback(solved=False)
    if situation.reports_back or (not reading.request and (failed or (stuck and (same or not leads)))):
        # The FAQ may have the next step.
        others = leads and any(each.entry.id != dialogue.answered for each in match.choices)
        goes_on = reading.intent == Intent.COMPLAINT or (others and not (same and match.decision is Decision.ANSWER))
        yield maybe(weight, "did not work", verdict, *(fresh.commands(situation) if goes_on else ()))
    elif failed or (troubled and same and match.decision is Decision.ANSWER and reading.mode is not Mode.DO):
        yield maybe(weight, "did not work", verdict, *fresh.commands(situation))
