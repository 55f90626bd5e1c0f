"""A message that comes while a run waits for the customer: its answer, or something else."""

import re

from graph import leanings, picks
from graph.engine import runner
from graph.engine.scene import Scene
from graph.engine.steps import Answered, Unanswered
from graph.nodes.order import PROOF
from graph.reading import CONFIRM_BELOW, Act, Intent, Mode, Part, Request
from graph.router.amend import correct, differing, offer_withdrawal, withdraw
from graph.router.closing import PROMPTS
from graph.router.details import details_in, orders_in, revision_of, wanted_by
from graph.router.heard import Heard
from graph.router.runs import begin, request_of, serve
from graph.state.ticket import Awaited, Pause, Ticket
from graph.values import Kind
from kb.match import Decision
from kb.text import phrasing_key

# These neither answer a question nor fail to.
_IN_PASSING = (Act.GREETING, Act.THANKS, Act.ACKNOWLEDGE, Act.GOODBYE, Act.SMALL_TALK)
_SENTENCE_END = re.compile(r"[\s。.!！~～]+$")
_MORE_ORDERS = 3
_CLEARLY_ANOTHER = 0.85
_MERE_CANCEL = ("取消", "取消吧", "cancel", "cancelit")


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
        self.details = revision_of(ticket, heard.text) or details_in(
            heard.text, self.reading.entities, [*self.asked, *open_to], flow
        )

        if self.pause.detail == PROOF:
            # The order's phone number must not replace one that was given for the request.
            self.details.pop("phone", None)

    @property
    def _given(self) -> bool:
        return bool(self.details.keys() & self.asked)

    async def take(self) -> bool:
        """False leaves the message to be taken as if nothing had been asked, and the question open."""
        reading = self.reading
        if self.pause.awaited is Awaited.INFORMATION:
            return await self._take_information()
        if self._confirms_in_its_words():
            # A bare "cancel" may mean the order or the request to cancel it.
            doubtful = reading.act is Act.CANCEL and phrasing_key(reading.text) in _MERE_CANCEL
            await runner.resume(self.ticket, self.scene, Unanswered() if doubtful else Answered())
            return True
        plain_no = not (self.details or reading.question or reading.request)
        if self._confirming and plain_no and leanings.disputes(self.heard.text):
            await self._ask_afresh()
            return True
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
            self.details.pop("product", None)
            self.details[self.asked[0]] = _SENTENCE_END.sub("", heard.text)
        if self._given and ticket.input.notes:
            # The city may have come first, and been too little for an address.
            self.details |= revision_of(ticket.with_details(self.details), ticket.input.notes[-1])
        # Beside an address there may be a name to deliver to.
        says_more = self.reading.parts or self.details.get("address", heard.text) != heard.text
        ticket = ticket.with_words(heard.text if says_more else "", heard.image_ids).with_details(self.details)
        if not self._given:
            return await self._take_no_answer(ticket)
        await _answer(ticket, self.details, scene)
        for order in orders_in(self.reading.entities)[1 : 1 + _MORE_ORDERS] if "order" in self.asked else ():
            findings = ticket.findings.but(details=ticket.findings.details | {"order": order}, also=True)
            await begin(ticket.input, findings, scene)
        return True

    @property
    def _confirming(self) -> bool:
        return self.pause.awaited is Awaited.CONFIRMATION and self.just_asked and self.seen

    def _confirms_in_its_words(self) -> bool:
        row = self.context.flow.request(self.ticket.findings.request)
        if not row or not self._confirming:
            return False
        return leanings.echoes(self.heard.text, self.context.text(row.offer or row.title))

    async def _ask_afresh(self) -> None:
        """What is to be confirmed is wrong, and the customer has not said what is right."""
        findings, flow = self.ticket.findings, self.context.flow
        row = flow.request(findings.request)
        wrong = flow.holders(row.needs[-1]) if row and row.needs else ()
        kept = {name: value for name, value in findings.details.items() if name not in wrong}
        await correct(self.ticket.but(findings=findings.but(details=kept)), {}, self.heard.text, self.scene)

    async def _take_no_answer(self, ticket: Ticket) -> bool:
        reading, scene = self.reading, self.scene
        fresh = self.details.keys() - self.ticket.findings.details.keys()
        on_topic = reading.act is Act.DONT_KNOW or reading.bare or reading.request == ticket.findings.request
        if not self.seen:
            scene.put(ticket)
        elif not reading.parts and reading.act in _IN_PASSING:
            patient = reading.act is Act.ACKNOWLEDGE and self.just_asked
            scene.say(self.context.reply(Kind.TEXT, "talk.waiting" if patient else f"talk.{reading.act}"))
            scene.still_asking = patient
            if reading.act is Act.GOODBYE:
                scene.remember(prompted=self.pause.id, prompts=PROMPTS)
        elif fresh and self.pause.awaited is Awaited.CONFIRMATION:
            # It is shown again with the new detail, which uses up no ask.
            await runner.resume(
                ticket.but(control=ticket.control.but(pause=self.pause.but(asks=0))), scene, Unanswered()
            )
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
        if self.just_asked and self._is_about_the_question():
            return False
        if match.plain or (sure and part.intent in (Intent.COMPLAINT, Intent.ACCOUNT)):
            return True
        aside = part.request in (None, Request.TRACK, Request.HURRY) and part.confidence < _CLEARLY_ANOTHER
        if self._given and aside and not reading.question and not reading.also:
            # The rest of an answer tells of the same matter, though it may sound like another.
            return False
        if sure and part.mode is Mode.DO and part.request in self.scene.flow.tables.requests:
            return part.request != self.ticket.findings.request or (reading.also and len(reading.parts) > 1)
        if reading.act is Act.DONT_KNOW:
            return False
        if self._names_the_detail():
            return False
        if reading.question:
            return True
        known = match.decision is not Decision.NONE and (part.intent == Intent.CONSULT or not sure)
        describes = not self.heard.answerable and (not sure or leanings.tells_of_trouble(part.text))
        return known and not (reading.entities or describes or (self.detail and self.detail.free_text))

    def _names_the_detail(self) -> bool:
        """The answer to "where is the order number?" is to ask again, with where to find it."""
        labels = [self.context.flow.label(name, self.scene.language).lower() for name in self.asked]
        return not self.reading.entities and any(label in self.heard.text.lower() for label in labels)

    def _is_about_the_question(self) -> bool:
        text = self.heard.text
        if self.reading.request == Request.TRACK and not self.heard.match.plain and self._names_the_detail():
            return True
        if differing(self.ticket, self.details) and not self.reading.request:
            return True
        impatient = not self.context.tickets and not self.reading.question and leanings.presses(text, in_focus=False)
        return impatient or leanings.asks_about_the_question(text)

    def _is_free_text(self) -> bool:
        reading, text = self.reading, self.heard.text
        if not self.seen or not self.detail or not self.detail.free_text or len(text) < self.detail.free_text:
            return False
        other_detail = self.details.keys() - self.ticket.findings.details.keys() - {"phone", "product"}
        if other_detail or (self.detail.vague and self.detail.vague.fullmatch(phrasing_key(text))):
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
        if alone and "order" in self.asked and self.just_asked and reading.act is Act.YES:
            return 0
        for index, choice in enumerate(choices):
            if choice.text.lower() in text.lower():
                return index
        place = picks.by_place(text, len(choices))
        return place if place is not None else picks.by_goods(text, choices)

    async def _take_information(self) -> bool:
        reading, heard, ticket = self.reading, self.heard, self.ticket
        if reading.act is Act.CANCEL and not reading.parts:
            offer_withdrawal([ticket], self.scene)
            return True
        other_work = reading.sure and reading.mode is Mode.DO and reading.intent != ticket.findings.intent
        other_order = reading.mode is Mode.DO and "order" in differing(ticket, self.details)
        in_passing = not reading.parts and reading.act in _IN_PASSING
        if heard.match.plain or in_passing or other_order or (reading.question and (heard.answerable or other_work)):
            return False
        await runner.resume(ticket.with_words(heard.text, heard.image_ids), self.scene, Answered(heard.text))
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
    await _answer(ticket.with_details(details), details, scene)


async def _answer(ticket: Ticket, details: dict[str, str], scene: Scene) -> None:
    await runner.resume(ticket, scene, Answered())
    # Requests made in one breath are about one order, and one proof of it serves them all.
    for other in scene.waiting:
        held, pause = other.findings.details, other.control.pause
        if other.id == ticket.id or other.input.at != ticket.input.at or not pause or pause.awaited != Awaited.DETAIL:
            continue
        if "order" in details and "order" not in held:
            await runner.resume(other.with_details({"order": details["order"]}), scene, Answered())
        elif pause.detail == PROOF and held.get("order") in scene.dialogue.proofs:
            await runner.resume(other, scene, Answered())
