"""The message may judge an answer or an outcome, or rate the service."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.interpret.local import fresh
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.message import ParsedMessage
from graph.interpret.phrases import PHRASES
from graph.interpret.picks import agrees
from graph.reading import Act, Intent, Mode
from graph.values import Kind, TicketStatus
from kb.match import Decision

_SOLVED_BY_ACT = {Act.YES: True, Act.THANKS: True, Act.NO: False, Act.FAILED: False}
_CALLS_WRONG, _CALLS_UNHELPFUL = (
    PHRASES.compile(rf"(?:<<bare_no>>\W+)?<<before_verdict>><<{verdict}>><<after_verdict>>")
    for verdict in ("calls_wrong", "calls_unhelpful")
)
_ENDS_IN_A_VERDICT = PHRASES.compile(
    r"\W<<before_verdict>>(?:<<calls_wrong>>|<<calls_unhelpful>>)<<after_verdict>>\W*$"
)
_BARE_NO = PHRASES.compile(r"(?:<<bare_no>>\W*)+")


def propose(situation: Situation) -> Iterator[Hypothesis]:
    reading, view = situation.message.reading, situation.view
    if reading.rating and (view.dialogue.rating_asked or (view.follow_ups and not view.question and not reading.parts)):
        yield maybe(Weight.ANSWERED, "a rating", c.GiveRating(score=reading.rating))
    if view.follow_ups and view.dialogue.answered is None and not reading.numbered:
        yield from _on_an_outcome(situation)
    if view.dialogue.answered is not None:
        yield from _rejected(situation)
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


def _rejected(situation: Situation) -> Iterator[Hypothesis]:
    """The answer is turned down. The message may go on to put the right question."""
    message, reading = situation.message, situation.message.reading
    if reading.numbered or _only_looks_like_one(message):
        return
    opening = PHRASES["rewording"].match(message.short)
    disputes = message.says("disputes") and (opening or (reading.act is Act.NO and not reading.parts))
    wrong = disputes or message.says("misunderstood") or _CALLS_WRONG.match(message.short) or _is_a_flat_no(situation)
    complains = reading.sure and reading.intent == Intent.COMPLAINT
    # Nothing in it is a matter of its own.
    idle = situation.asked.match.decision is Decision.NONE and not message.match.subjects
    idle = idle and not (reading.request and reading.sure) and not message.for_a_person
    if not (wrong or _CALLS_UNHELPFUL.match(message.short) or (idle and _finds_fault(situation))):
        return
    # After "I meant" comes a question, whether or not the FAQ knows it.
    reworded = opening and opening.end() < len(message.short)
    reworded = reworded and (not idle or message.says("i_meant") or (reading.question and not _finds_fault(situation)))
    goes_on = reworded or complains or message.for_a_person or (reading.sure and reading.mode is Mode.DO)
    rest = fresh.commands(situation) if reading.parts and goes_on else ()
    verdict = c.GiveFeedback(solved=False, misunderstood=bool(wrong))
    weight = Weight.FITS if situation.view.question else Weight.SPELT_OUT
    yield maybe(weight, "misunderstood" if wrong else "did not help", verdict, *rest)


def _only_looks_like_one(message: ParsedMessage) -> bool:
    """对不对 asks, however much it looks like 不对."""
    if message.says("no_verdict"):
        return True
    return message.says("either_way") and not PHRASES["disputes"].search(PHRASES["either_way"].sub("", message.short))


def _is_a_flat_no(situation: Situation) -> bool:
    """Straight after an answer that neither asked nor offered anything, there is nothing else to say no to."""
    view = situation.view
    if view.offers or view.question or not view.history or not _BARE_NO.fullmatch(situation.message.short):
        return False
    last = view.history[-1]
    return last.kind is Kind.ANSWER and not {"?", "？"} & set(last.text) and not situation.message.thanks


def _finds_fault(situation: Situation) -> bool:
    """Few who speak of the answer itself, and do not praise it, are content with it."""
    message = situation.message
    if not message.reading.parts or message.reading.fault:
        return False
    of_the_answer = message.says("the_answer") and not (message.says("praises") or message.thanks)
    return (of_the_answer and not message.says("asks_how")) or _ENDS_IN_A_VERDICT.search(message.short) is not None


def _on_an_answer(situation: Situation) -> Iterator[Hypothesis]:
    message, dialogue, match = situation.message, situation.view.dialogue, situation.asked.match
    reading = message.reading
    failed = (reading.act is Act.FAILED or reading.solved is False) and not (
        _only_looks_like_one(message) and not reading.parts
    )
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
