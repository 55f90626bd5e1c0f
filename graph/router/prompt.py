"""A message that comes while a run waits for the customer: its answer, or something else."""

import re

from graph import picks, runner
from graph.nodes.order import PROOF
from graph.router.amend import correct, differing, offer_withdrawal, with_details, with_words, withdraw
from graph.router.details import details_in, orders_in, wanted_by
from graph.router.heard import Heard
from graph.router.runs import begin, request_of, serve
from graph.scene import Scene
from graph.steps import Answered, Unanswered
from graph.ticket import Awaited, Pause, Ticket
from graph.understanding.reading import CONFIRM_BELOW, Act, Intent, Mode, Part
from graph.values import Kind
from kb.match import Decision

# These neither answer a question nor fail to.
_IN_PASSING = (Act.GREETING, Act.THANKS, Act.ACKNOWLEDGE, Act.GOODBYE, Act.SMALL_TALK)
_SENTENCE_END = re.compile(r"[\s。.!！~～]+$")
_MORE_ORDERS = 3


async def take_choice(text: str, scene: Scene) -> bool:
    """Whether the text is one of the choices of a question that is still open."""
    feedback = [ticket for ticket in reversed(scene.tickets.values()) if ticket.awaited is Awaited.FEEDBACK]
    feedback.sort(key=lambda ticket: ticket.id != scene.dialogue.focus)
    for ticket in (*scene.waiting, *feedback):
        pause = ticket.control.pause
        choices = [choice.text for choice in pause.prompt.choices] if pause and pause.prompt else []
        if pause and (index := picks.by_text(text, choices)) is not None:
            await _pick(index, ticket, pause, scene)
            return True
    return False


class AtPrompt:
    def __init__(self, ticket: Ticket, heard: Heard, scene: Scene) -> None:
        assert ticket.control.pause
        self.ticket, self.heard, self.scene = ticket, heard, scene
        self.pause, self.reading = ticket.control.pause, heard.reading
        self.context = runner.context_of(ticket, scene)
        flow = self.context.flow
        self.detail = flow.tables.details.get(self.pause.detail or "")
        self.asked = flow.holders(self.pause.detail) if self.pause.detail and self.detail else ()
        self.wanted = wanted_by(ticket.findings.request, flow)
        self.just_asked = scene.dialogue.prompted == self.pause.id and scene.dialogue.just_prompted
        # False when it was asked in this very turn, so that the message was written before the question.
        self.seen = self.pause.since < scene.turn.now
        # A number with nothing to say what it is replaces a detail only when it is all that the message holds.
        replacing = self.reading.bare or self.reading.act is Act.CORRECT or self.reading.also
        open_to = [name for name in self.wanted if replacing or name not in ticket.findings.details]
        self.details = details_in(heard.text, self.reading.entities, [*self.asked, *open_to], flow)

    @property
    def _given(self) -> bool:
        return bool(self.details.keys() & self.asked)

    async def take(self) -> bool:
        """False leaves the message to be taken as if nothing had been asked, and the question open."""
        reading = self.reading
        if self.pause.awaited is Awaited.INFORMATION:
            return await self._take_information()
        others = tuple(part for part in reading.parts if self._is_another_matter(part))
        wants_it_still = any(part not in others and part.mode is Mode.DO for part in reading.parts)
        if reading.act is Act.CANCEL and not self._given and not (wants_it_still and reading.sure):
            withdraw(self.ticket, self.scene)
        elif (
            others and len(others) == len(reading.parts) and not self._answers_too(others)
        ) or not await self._take_reply():
            return False
        await serve(others, self.heard, self.scene)
        return True

    async def _take_reply(self) -> bool:
        ticket, heard, scene = self.ticket, self.heard, self.scene
        if differing(ticket, self.details):
            if self.reading.also:
                findings = ticket.findings.but(details=self.details, order=None, also=True)
                await begin(ticket.input.but(text=heard.text), findings, scene)
            else:
                await correct(ticket, self.details, heard.text, scene)
            return True
        if not self._given and (index := self._choice_meant()) is not None:
            await _pick(index, ticket, self.pause, scene)
            return True
        if not self._given and self._is_free_text():
            self.details[self.asked[0]] = _SENTENCE_END.sub("", heard.text)
        ticket = with_details(
            with_words(ticket, heard.text if self.reading.parts else "", heard.image_ids), self.details
        )
        if not self._given:
            return await self._take_no_answer(ticket)
        await _answer(ticket, self.details, scene)
        for order in orders_in(self.reading.entities)[1 : 1 + _MORE_ORDERS] if "order" in self.asked else ():
            findings = ticket.findings.but(details=ticket.findings.details | {"order": order}, also=True)
            await begin(ticket.input, findings, scene)
        return True

    async def _take_no_answer(self, ticket: Ticket) -> bool:
        reading, scene = self.reading, self.scene
        fresh = self.details.keys() - self.ticket.findings.details.keys()
        on_topic = reading.act is Act.DONT_KNOW or reading.bare or reading.request == ticket.findings.request
        if not self.seen:
            scene.put(ticket)
        elif not reading.parts and reading.act in _IN_PASSING:
            patient = reading.act is Act.ACKNOWLEDGE and self.just_asked
            scene.say(self.context.reply(Kind.TEXT, "talk.waiting" if patient else f"talk.{reading.act}"))
            scene.still_asking = patient or reading.act is Act.GOODBYE
        elif fresh and self.pause.awaited is Awaited.CONFIRMATION:
            await runner.resume(ticket, scene, Unanswered())
        elif fresh:
            # Details come in any order.
            scene.put(ticket)
            label = self.context.flow.label(min(fresh), scene.language)
            scene.say(self.context.reply(Kind.TEXT, "talk.noted_detail", label=label))
            scene.remember(prompted=self.pause.id, prompts=1)
        elif self.just_asked or on_topic or (not reading.parts and reading.act in (Act.FAILED, Act.NO, Act.YES)):
            await runner.resume(ticket, scene, Unanswered())
        else:
            return False
        return True

    def _answers_too(self, others: tuple[Part, ...]) -> bool:
        """A question that brings the detail along answers the prompt too. A request keeps its details for itself."""
        return self._given and all(request_of(part, self.scene.flow)[1] is not Mode.DO for part in others)

    def _is_another_matter(self, part: Part) -> bool:
        reading, match, sure = self.reading, self.heard.match, part.confidence >= CONFIRM_BELOW
        if not reading.question and part.mode is not Mode.DO and self._choice_meant() is not None:
            return False
        if match.plain or (sure and part.intent in (Intent.COMPLAINT, Intent.ACCOUNT)):
            return True
        if sure and part.mode is Mode.DO and part.request in self.scene.flow.tables.requests:
            return part.request != self.ticket.findings.request or (reading.also and len(reading.parts) > 1)
        if reading.act is Act.DONT_KNOW:
            return False
        labels = [self.context.flow.label(name, self.scene.language).lower() for name in self.asked]
        if not reading.entities and any(label in part.text.lower() for label in labels):
            # "Where is the order number?" is answered by asking again, with where to find it.
            return False
        if reading.question:
            return True
        known = match.decision is not Decision.NONE and (part.intent == Intent.CONSULT or not sure)
        return known and not reading.entities and not (self.detail and self.detail.free_text)

    def _is_free_text(self) -> bool:
        reading, text = self.reading, self.heard.text
        if not self.seen or not self.detail or not self.detail.free_text or len(text) < self.detail.free_text:
            return False
        asks_again = reading.sure and reading.mode is Mode.DO and not any(sign.isdigit() for sign in text)
        return reading.act in (None, Act.CORRECT) and not (reading.question or asks_again or reading.bare)

    def _choice_meant(self) -> int | None:
        choices, reading, text = self.pause.prompt.choices if self.pause.prompt else (), self.reading, self.heard.text
        if self.pause.awaited is Awaited.CONFIRMATION:
            if self.just_asked and self.seen and picks.agrees(text):
                return 0
            return 1 if self.just_asked and not reading.parts and reading.act is Act.NO else None
        alone = len(choices) == 1 or (choices and choices[0].text == self.context.customer.context_order_id)
        if alone and self.just_asked and reading.act is Act.YES:
            return 0
        for index, choice in enumerate(choices):
            if choice.text.lower() in text.lower():
                return index
        place = picks.by_place(text, len(choices))
        return place if place is not None else picks.by_goods(text, choices)

    async def _take_information(self) -> bool:
        reading, heard, ticket = self.reading, self.heard, self.ticket
        if reading.act is Act.CANCEL and not reading.parts:
            offer_withdrawal(ticket, self.scene)
            return True
        other_work = reading.sure and reading.mode is Mode.DO and reading.intent != ticket.findings.intent
        other_order = reading.mode is Mode.DO and "order" in differing(ticket, self.details)
        in_passing = not reading.parts and reading.act in _IN_PASSING
        if heard.match.plain or in_passing or other_order or (reading.question and (heard.answerable or other_work)):
            return False
        await runner.resume(with_words(ticket, heard.text, heard.image_ids), self.scene, Answered(heard.text))
        return True


async def _pick(index: int, ticket: Ticket, pause: Pause, scene: Scene) -> None:
    assert pause.prompt
    if pause.awaited is Awaited.FEEDBACK:
        scene.solved = index == 0
    if pause.awaited is not Awaited.DETAIL or not pause.detail:
        await runner.resume(ticket, scene, Answered(yes=index == 0))
        return
    holder = runner.context_of(ticket, scene).flow.holders(pause.detail)[0]
    details = {holder: pause.prompt.choices[index].text}
    await _answer(with_details(ticket, details), details, scene)


async def _answer(ticket: Ticket, details: dict[str, str], scene: Scene) -> None:
    await runner.resume(ticket, scene, Answered())
    # Requests made in one breath are about one order, and one proof of it serves them all.
    for other in scene.waiting:
        held, pause = other.findings.details, other.control.pause
        if other.id == ticket.id or other.input.at != ticket.input.at or not pause or pause.awaited != Awaited.DETAIL:
            continue
        if "order" in details and "order" not in held:
            await runner.resume(with_details(other, {"order": details["order"]}), scene, Answered())
        elif pause.detail == PROOF and held.get("order") in scene.dialogue.proofs:
            await runner.resume(other, scene, Answered())
