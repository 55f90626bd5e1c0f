"""Where one customer message goes. The first reading of it that fits wins."""

from graph import leanings, picks
from graph.engine import runner
from graph.engine.context import Context
from graph.engine.scene import Scene
from graph.nodes.ask import order_choices
from graph.reading import Act, Intent, Mode, Urgency
from graph.router.amend import correct, take_amendment, take_withdrawal, withdraw
from graph.router.details import details_in, orders_in, reference_in, wanted_by
from graph.router.heard import Heard, ask_the_model, hear, switches
from graph.router.prompt import AtPrompt, take_choice
from graph.router.runs import begin, begin_request, serve
from graph.router.small_talk import take_act, take_bare_details, take_feedback, take_image, take_rating, take_verb
from graph.state.dialogue import Meaning, Offer
from graph.state.inputs import CustomerMessage
from graph.state.ticket import Awaited, Cause, Findings, Origin, Ticket, new_ticket_id
from graph.values import Kind, TicketStatus


async def take_message(message: CustomerMessage, scene: Scene) -> None:
    text, images = message.text.strip(), (message.image_id,) if message.image_id else ()
    _forget_the_stale(scene)
    offers = () if scene.heard else scene.dialogue.offers
    scene.heard.append(text)
    if message.request in scene.flow.tables.requests:
        await _take_known(message, await hear(text, images, scene), scene)
    elif images and not text:
        await take_image(images[0], scene)
    elif (index := picks.by_text(text, [offer.text for offer in offers])) is not None:
        await _take_offer(offers[index], scene)
    elif not await take_choice(text, scene):
        await _route(await hear(text, images, scene), offers, scene)


async def _take_known(message: CustomerMessage, heard: Heard, scene: Scene) -> None:
    """Another system has said what is wanted. The words give only the language and the urgency."""
    scene.intent = scene.flow.tables.requests[message.request or ""].intent
    scene.trace("router", "router", f"given: {message.request}", changed={"details": message.details})
    # Words that are only a note read as a question, and a request is never that low.
    urgency = Urgency.NORMAL if heard.reading.urgency is Urgency.LOW else heard.reading.urgency
    findings = Findings(
        intent=scene.intent, request=message.request, mode=Mode.DO, urgency=urgency, also=True, details=message.details
    )
    await begin(Origin(text=heard.text, image_ids=heard.image_ids), findings, scene)


async def _route(heard: Heard, offers: tuple[Offer, ...], scene: Scene) -> None:
    reading, dialogue = heard.reading, scene.dialogue
    if dialogue.rating_asked or dialogue.correcting:
        scene.remember(rating_asked=dialogue.rating_asked and not reading.parts, correcting=None)
    if heard.for_a_person:
        return await serve(reading.parts, heard, scene)
    following_up = any(ticket.awaited is Awaited.FEEDBACK for ticket in scene.tickets.values())
    if following_up and reading.solved is False:
        offers = ()
    if offer := _offer_meant(heard, offers) if dialogue.offers_asked else _aside_taken_up(heard, offers, scene):
        return await _take_offer(offer, scene)
    if reading.rating and (dialogue.rating_asked or (following_up and not scene.waiting and not reading.parts)):
        return take_rating(reading.rating, scene)
    if await _take_reference(heard, scene):
        return None
    if (waiting := scene.waiting) and await AtPrompt(waiting[0], heard, scene).take():
        return None
    if dialogue.correcting and (ticket := scene.tickets.get(dialogue.correcting)) and not reading.parts:
        flow = runner.context_of(ticket, scene).flow
        if details := details_in(heard.text, reading.entities, wanted_by(ticket.findings.request, flow), flow):
            return await correct(ticket, details, heard.text, scene)
    for take in (_take_pressing, take_feedback, _take_change, _take_mention) if scene.tickets else ():
        if await take(heard, scene):
            return None
    if not reading.request and not scene.waiting and (take_verb(heard.text, scene) or await _take_goods(heard, scene)):
        return None
    if not reading.parts:
        return await (take_bare_details if reading.entities else take_act)(heard, scene)
    # Telling of the same trouble again, rather than asking, says that the answer did not help.
    troubled = reading.intent != Intent.CONSULT and not (reading.question or heard.match.plain)
    same = heard.answerable and heard.match.candidates[0].entry.id == dialogue.answered and reading.mode is not Mode.DO
    if dialogue.answered and (reading.act is Act.FAILED or reading.solved is False or (troubled and same)):
        scene.solved = False
        scene.remember(unhelpful=dialogue.answered)
    elif dialogue.answered and _is_stuck(heard):
        scene.solved = False
        return await begin(Origin(cause=Cause.NOT_HELPED, text=heard.text), Findings(intent=Intent.HUMAN), scene)
    heard = await ask_the_model(heard, scene)
    return await serve(heard.reading.parts, heard, scene)


def _is_stuck(heard: Heard) -> bool:
    """Whether it tells of a step that failed, and of nothing that the FAQ knows."""
    reading = heard.reading
    return heard.unplaced and not reading.question and leanings.is_stuck(heard.text)


async def _take_pressing(heard: Heard, scene: Scene) -> bool:
    """Whether the message only asked how long an open ticket will take."""
    waiting = [ticket for ticket in scene.tickets.values() if ticket.undecided]
    in_focus = scene.focus in waiting and not heard.answerable
    if not waiting or heard.match.plain or not scene.flow.chasing:
        return False
    numbers = (ticket.findings.details.get("order", "") for ticket in waiting)
    order = next((number for number in numbers if number and number in heard.text), "")
    if pressing := leanings.presses(heard.text.replace(order, ""), in_focus=in_focus):
        await begin_request(scene.flow.chasing, heard.text, {"order": order} if order else {}, scene)
    return pressing


async def _take_goods(heard: Heard, scene: Scene) -> bool:
    """After a look-up, "and the teapot?" asks the same of another order."""
    request, reading = scene.dialogue.looked_up, heard.reading
    if request not in scene.flow.tables.requests or heard.answerable or (reading.question and not reading.follow_up):
        return False
    cards = await order_choices(Ticket(id=new_ticket_id()), Context(scene, scene.flow)) if reading.parts else ()
    if (index := picks.by_goods(heard.text, cards)) is None or leanings.tells_of_trouble(heard.text):
        return False
    await begin_request(request, heard.text, {"order": cards[index].text}, scene)
    return True


async def _take_mention(heard: Heard, scene: Scene) -> bool:
    """A question that names an open ticket's order, and that nothing else fits, asks after that ticket."""
    reading, chasing = heard.reading, scene.flow.chasing
    if not (chasing and heard.unplaced and reading.parts and reading.question):
        return False
    open_orders = {ticket.findings.details.get("order") for ticket in scene.tickets.values() if ticket.undecided}
    if named := [order for order in orders_in(reading.entities) if order in open_orders]:
        await begin_request(chasing, heard.text, {"order": named[0]}, scene)
    return bool(named)


async def _take_change(heard: Heard, scene: Scene) -> bool:
    if (focus := scene.focus) and switches(heard.reading, focus, scene.flow):
        return await take_amendment(heard, scene)
    return await take_withdrawal(heard, scene) or await take_amendment(heard, scene)


def _forget_the_stale(scene: Scene) -> None:
    now, dialogue = scene.turn.now, scene.dialogue
    if dialogue.heard_at and now - dialogue.heard_at > scene.ports.policy.forget_after_s:
        for draft in scene.waiting:
            if not draft.opened:
                scene.put(runner.ended(draft, TicketStatus.CANCELLED))
        scene.remember(loose={}, loose_images=(), unplaced=(), offers=(), tried=())
        scene.remember(misses=0, fruitless=0, answered=None)
    scene.remember(heard_at=now)


def _offer_meant(heard: Heard, offers: tuple[Offer, ...]) -> Offer | None:
    """The offer that "the second", "yes" or "no" picks."""
    if not offers:
        return None
    if (index := picks.by_place(heard.text, len(offers))) is not None:
        return offers[index]
    act, first, last = heard.reading.act, offers[0], offers[-1]
    if picks.agrees(heard.text) and (len(offers) <= 2 or (act is Act.YES and first.meaning is Meaning.START)):
        return first
    echoed = [offer for offer in offers if leanings.echoes(heard.text, offer.text)]
    # An FAQ's question may share the word, but "do it" is said to a request.
    if len(echoed := [offer for offer in echoed if offer.findings and offer.findings.request] or echoed) == 1:
        return echoed[0]
    if heard.reading.bare and (orders := orders_in(heard.reading.entities)):
        # An order's number in answer to "shall I?" says yes.
        wanted = first.findings
        if wanted and wanted.request:
            return first.but(findings=wanted.but(details=wanted.details | {"order": orders[0]}))
    if heard.reading.parts or heard.reading.entities:
        return None
    if first.meaning is Meaning.WITHDRAW and act is Act.CANCEL and len(offers) == 2:
        return first
    return last if act in (Act.NO, Act.FAILED) and last.meaning is not Meaning.START else None


def _aside_taken_up(heard: Heard, offers: tuple[Offer, ...], scene: Scene) -> Offer | None:
    """The request offered under an answer. "OK" only acknowledges the answer, so it takes more than that."""
    # A person is offered under many replies, and a yes does not ask for one.
    open_to = [offer for offer in offers if offer.findings and offer.findings.intent != Intent.HUMAN]
    if not (picks.agrees(heard.text) and leanings.wishes(heard.text)):
        open_to = [offer for offer in open_to if leanings.echoes(heard.text, offer.text)]
    return open_to[0] if len(open_to) == 1 and not scene.waiting else None


async def _take_offer(offer: Offer, scene: Scene) -> None:
    scene.trace("router", "router", f"picked: {offer.text}")
    ticket = scene.tickets.get(offer.ticket_id) if offer.ticket_id else None
    if offer.meaning is Meaning.CORRECT and ticket and offer.findings:
        await correct(ticket, offer.findings.details, offer.text, scene)
    elif offer.findings:
        scene.intent = offer.findings.intent
        scene.flags.append("picked")
        await begin(Origin(cause=Cause.PICK, text=offer.words or offer.text), offer.findings, scene)
    elif offer.meaning is Meaning.NONE_OF_THESE:
        await begin(Origin(cause=Cause.NONE_OF_THESE, text=offer.words), Findings(), scene)
    elif offer.meaning is Meaning.KEEP or ticket is None:
        scene.say(Context(scene, scene.flow).reply(Kind.TEXT, "ticket.kept"))
    elif ticket.undecided:
        withdraw(ticket, scene)
    else:
        await begin(Origin(cause=Cause.TOO_LATE, text=offer.text), Findings(intent=Intent.HUMAN), scene)


async def _take_reference(heard: Heard, scene: Scene) -> bool:
    """Whether the message named a ticket by its reference, which asks after it."""
    if not (reference := reference_in(heard.text)) or not scene.flow.chasing or leanings.takes_back(heard.text):
        return False
    await begin_request(scene.flow.chasing, heard.text, {"ticket": reference}, scene)
    return True
