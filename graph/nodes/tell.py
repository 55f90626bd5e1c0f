"""Tell the customer how their order stands. Nothing is changed, and no ticket is opened."""

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.offers import person_offer, request_offer
from graph.engine.steps import Go, Step
from graph.engine.tables import ORDER
from graph.nodes.knowledge import answered
from graph.nodes.order import unavailable
from graph.shop import Order, OrderState, ShopUnavailable, TrackingEvent
from graph.state.ticket import Ticket
from graph.values import Kind

_EVENTS_SHOWN = 3


class Track(Node):
    name = "tracking"
    outcomes = ("answered", "disputed", "unavailable")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        shop, order = context.ports.shop, ticket.findings.order
        if not shop or not order:
            return Go("unavailable")
        try:
            tracking = await shop.tracking(order, context.language)
        except ShopUnavailable as error:
            return unavailable(error, ticket, context, ticket.findings)
        if tracking:
            events = "\n".join(f"- {_event(event, context)}" for event in tracking.events[:_EVENTS_SHOWN])
            parcel = f"{tracking.carrier} {tracking.number}".strip()
            reply = context.reply(Kind.ANSWER, "order.tracking", ticket, parcel=parcel, events=events)
        else:
            reply = context.reply(Kind.ANSWER, "order.no_parcel", ticket)
        reply = reply.but(text="\n".join((reply.text, *_notes(order, ticket, context))))
        hurry, earlier = context.flow.request("hurry"), context.earlier
        asked_before = earlier.answered == "" and earlier.looked_up == ticket.findings.request
        again = asked_before and earlier.loose.get(ORDER) == order.id
        delivered = order.state is OrderState.DELIVERED
        offers = [request_offer("hurry", ticket, context)] if hurry and order.state in hurry.states else []
        return Go(
            "disputed" if delivered and (again or ticket.findings.not_received) else "answered",
            say=[] if delivered and again else [reply],
            offers=[*offers, person_offer(context)] if again or delivered else offers,
            dialogue=answered(context.dialogue, None).but(looked_up=ticket.findings.request),
            tried=context.staff_text("tried.tracked", ticket),
            read={"tracking": tracking.model_dump(mode="json") if tracking else None},
        )


class Tell(Node):
    """The order's state, and those of its notes that the request `tells`."""

    name = "tell"
    outcomes = ("answered", "unavailable")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        order, row = ticket.findings.order, context.flow.request(ticket.findings.request)
        if not order or not row:
            return Go("unavailable")
        notes = _notes(order, ticket, context)
        # With nothing to tell, the customer may want what they asked after to be started.
        startable = [name for name in row.chases if name in context.flow.tables.requests][:1]
        offers = [*(request_offer(name, ticket, context) for name in startable), person_offer(context)]
        said = "\n".join(notes) or context.text("order.no_notes")
        return Go(
            "answered",
            say=[context.reply(Kind.ANSWER, "order.told", ticket, notes=said)],
            offers=() if notes else offers,
            dialogue=answered(context.dialogue, None).but(looked_up=ticket.findings.request),
            tried=context.staff_text("tried.told", ticket),
            read={"notes": list(notes)},
        )


def _notes(order: Order, ticket: Ticket, context: Context) -> list[str]:
    row = context.flow.request(ticket.findings.request)
    known = {**dict(order.notes), "address": context.text("order.address", ticket) if order.address else None}
    return [note for name in row.tells if (note := known[name])] if row else []


def _event(event: TrackingEvent, context: Context) -> str:
    if event.at is None:
        return event.text
    at = event.at.astimezone(context.ports.policy.time_zone) if event.at.tzinfo else event.at
    return f"{at:%m-%d %H:%M} {event.text}"
