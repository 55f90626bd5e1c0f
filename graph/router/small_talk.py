"""Messages that ask for nothing: greetings, thanks, a verdict on an answer, a rating, a bare number, an image."""

from graph import leanings
from graph.engine import runner
from graph.engine.context import Context
from graph.engine.offers import person_offer, request_offer
from graph.engine.scene import Scene
from graph.engine.steps import Answered
from graph.reading import Act, Intent, Mode
from graph.router.amend import offer_withdrawal
from graph.router.details import details_in
from graph.router.heard import Heard
from graph.router.runs import begin, begin_request
from graph.state.dialogue import Meaning, Offer
from graph.state.ticket import Awaited, Cause, Findings, Origin, Ticket, new_ticket_id
from graph.values import Kind, TicketStatus

_POOR_RATING = 2
_LOOSE_IMAGES = 10


def take_rating(score: int, scene: Scene) -> None:
    scene.rating = score
    scene.remember(rating_asked=False)
    key = "rating.sorry" if score <= _POOR_RATING else "rating.thanks"
    scene.say(Context(scene, scene.flow).reply(Kind.TEXT, key).but(lasting=True))


async def take_feedback(heard: Heard, scene: Scene) -> bool:
    """Whether the message answered "is it solved?"."""
    reading, dialogue = heard.reading, scene.dialogue
    asking = [ticket for ticket in scene.tickets.values() if ticket.awaited is Awaited.FEEDBACK]
    if not asking or dialogue.answered is not None or reading.entities:
        return False
    ticket = next((ticket for ticket in asking if ticket.id == dialogue.focus), asking[-1])
    solved = reading.solved
    pause = ticket.control.pause
    just_asked = bool(pause and dialogue.prompted == pause.id and dialogue.just_prompted)
    if solved is None and not reading.parts and just_asked:
        solved = {Act.YES: True, Act.THANKS: True, Act.NO: False, Act.FAILED: False}.get(reading.act or Act.GREETING)
    objects = reading.mode is not Mode.DO if reading.parts else reading.act is Act.SMALL_TALK
    protests = ticket.outcome.result is TicketStatus.REJECTED and objects and not heard.answerable
    if solved is None and protests and just_asked:
        solved = False
    if solved is None or (solved and reading.parts):
        return False
    scene.solved = solved
    await runner.resume(ticket.with_words(heard.text) if reading.parts else ticket, scene, Answered(yes=solved))
    return True


async def take_image(image_id: str, scene: Scene) -> None:
    context = Context(scene, scene.flow)
    focus = scene.focus
    ticket = next(iter(scene.waiting), focus if focus and focus.control.pause else None)
    if ticket is None:
        scene.remember(loose_images=(*scene.dialogue.loose_images, image_id)[-_LOOSE_IMAGES:])
        scene.say(context.reply(Kind.TEXT, "image.received"))
        return
    ticket = ticket.with_words("", (image_id,))
    scene.put(ticket)
    if ticket.awaited is Awaited.INFORMATION:
        await runner.resume(ticket, scene, Answered())
    else:
        scene.say(context.reply(Kind.TEXT, "image.attached" if ticket.opened else "image.kept", ticket))
        scene.remember(prompts=1)


async def take_bare_details(heard: Heard, scene: Scene) -> None:
    """A number alone opens nothing, and is remembered."""
    context, flow = Context(scene, scene.flow), scene.flow
    details = details_in(heard.text, heard.reading.entities, ["order"], flow)
    numbers = {name: details[name] for name in ("order", "tracking") if name in details}
    known = any(numbers.items() & ticket.findings.details.items() for ticket in context.tickets)
    # After a look-up, another number asks for the same. A ticket's number asks after the ticket.
    request = scene.dialogue.looked_up if scene.dialogue.answered == "" else None
    request = request or (flow.chasing if known else None)
    # An address is good for only one thing.
    readdress = next((name for name, row in flow.tables.requests.items() if "address" in row.needs), None)
    if readdress and "address" in details and (numbers or leanings.redirects(heard.text)):
        await begin_request(readdress, heard.text, details, scene)
        return
    if numbers and request in flow.tables.requests:
        await begin_request(request, heard.text, details, scene)
        return
    scene.remember(loose=scene.dialogue.loose | details)
    about = Ticket(id=new_ticket_id(), findings=Findings(details=details))
    offered = [offer.findings.request for offer in scene.dialogue.offers if offer.findings]
    menu = [name for name in dict.fromkeys((*offered, *flow.tables.menu)) if name in flow.tables.requests]
    offers = [request_offer(name, about, context) for name in menu] if numbers else []
    if readdress and "address" in details:
        offers = [request_offer(readdress, about, context)]
    value = next(iter((numbers or details).values()), heard.text)
    scene.say(context.reply(Kind.TEXT, "talk.noted", value=value), offers)


async def take_act(heard: Heard, scene: Scene) -> None:
    context, reading, dialogue = Context(scene, scene.flow), heard.reading, scene.dialogue
    focus = scene.focus
    if reading.solved is True and not dialogue.rating_asked:
        scene.solved = True
        scene.say(context.reply(Kind.RATING, "rating.ask"))
    elif reading.solved is False or reading.act is Act.FAILED:
        if dialogue.answered is None and focus is None and not dialogue.fruitless:
            scene.remember(fruitless=1)
            scene.say(context.reply(Kind.TEXT, "talk.what_failed"), [person_offer(context)])
            return
        scene.solved = False
        await begin(Origin(cause=Cause.NOT_HELPED, text=heard.text), Findings(intent=Intent.HUMAN), scene)
    elif reading.act is Act.CANCEL and focus and focus.undecided:
        offer_withdrawal([focus], scene)
    elif reading.act is Act.YES and focus and focus.undecided:
        scene.say(context.reply(Kind.TEXT, "ticket.kept"))
    elif reading.act is Act.NO and (dialogue.offers or focus) and not leanings.disputes(heard.text):
        scene.say(context.reply(Kind.TEXT, "talk.cancel"))
    elif reading.act in (None, Act.DONT_KNOW, Act.CORRECT, Act.NO):
        # Each is an answer to a question that nobody asked, or a sign that the last reply was off.
        fruitless = scene.turn.dialogue.fruitless + 1
        if fruitless >= scene.flow.tables.limits.fruitless:
            await begin(Origin(cause=Cause.NOT_HELPED, text=heard.text), Findings(intent=Intent.HUMAN), scene)
            return
        scene.remember(fruitless=fruitless)
        scene.say(context.reply(Kind.TEXT, "talk.say_more"), [person_offer(context)])
    else:
        scene.say(context.reply(Kind.TEXT, f"talk.{reading.act}"))


def take_verb(text: str, scene: Scene) -> bool:
    """With an order in mind and no request to drop, "cancel it" may be about the order."""
    if "order" not in scene.dialogue.loose or any(ticket.undecided for ticket in scene.tickets.values()):
        return False
    context, about = Context(scene, scene.flow), Ticket(id=new_ticket_id(), input=Origin(text=text))
    offers = (request_offer(name, about, context) for name in scene.flow.tables.requests)
    if offer := next((offer for offer in offers if leanings.echoes(text, offer.text)), None):
        no = Offer(text=context.text("offer.not_this"), meaning=Meaning.NONE_OF_THESE, words=text)
        scene.say(context.reply(Kind.CHOICES, "suggest.one", choice=offer.text), [offer, no])
    return offer is not None
