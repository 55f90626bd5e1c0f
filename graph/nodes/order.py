"""The customer's own order: prove that it is theirs, heed its state, and tell where its parcel is."""

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.offers import person_offer, request_offer
from graph.engine.steps import Answered, AskCustomer, Go, Signal, Step, Unanswered
from graph.leanings import denies_delivery
from graph.nodes.knowledge import answered
from graph.reading import Mode
from graph.shop import Claim, Order, OrderState, ShopUnavailable, TrackingEvent
from graph.state.dialogue import Offer
from graph.state.ticket import Findings, Prompt, Ticket
from graph.values import Kind

PROOF = "proof"
_EVENTS_SHOWN = 3


class LookUpOrder(Node):
    """A missing order and somebody else's get the same words, so a stranger learns nothing."""

    name = "order"
    outcomes = ("found", "skipped", "not_found", "unverified", "unavailable")
    pauses = True

    async def run(self, ticket: Ticket, context: Context) -> Step:
        shop, details, dialogue = context.ports.shop, ticket.findings.details, context.dialogue
        if shop is None or (number := details.get("order")) is None:
            return Go("skipped")
        proof = None
        if context.customer.id is None:
            proof = dialogue.proofs.get(number)
            if proof is None and dialogue.wrong_proofs >= context.flow.tables.limits.proofs:
                return Go("unverified", tried=context.staff_text("tried.unverified", ticket))
            # A phone number beside a new address is the new recipient's.
            phone = None if "address" in details else details.get("phone")
            if not (proof := proof or details.get(PROOF) or phone):
                return _ask_proof("ask.proof", 1, ticket, context)
        findings = _without(ticket.findings, PROOF)
        try:
            order = await shop.order(number, Claim(customer_id=context.customer.id, proof=proof), context.language)
        except ShopUnavailable as error:
            return _unavailable(error, ticket, context, findings)
        if order:
            return _found(order, proof, findings, context)
        if proof is None:
            return Go(
                "not_found",
                say=[context.reply(Kind.TEXT, "order.not_found", ticket)],
                findings=_without(findings, "order"),
                dialogue=dialogue.but(loose={name: value for name, value in dialogue.loose.items() if value != number}),
                tried=context.staff_text("tried.not_found", ticket),
            )
        dialogue = dialogue.but(wrong_proofs=dialogue.wrong_proofs + 1)
        findings = findings if PROOF in details else _without(findings, "phone")
        if dialogue.wrong_proofs >= context.flow.tables.limits.proofs:
            tried = context.staff_text("tried.unverified", ticket)
            return Go("unverified", findings=findings, dialogue=dialogue, tried=tried)
        prompt = Prompt(kind=Kind.ASK, text=context.text("ask.proof_wrong", ticket))
        return AskCustomer(prompt, detail=PROOF, findings=findings, dialogue=dialogue)

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        pause = ticket.control.pause
        if isinstance(signal, Answered):
            return await self.run(ticket, context)
        if not isinstance(signal, Unanswered) or not pause:
            return None
        if pause.asks < context.flow.tables.limits.asks:
            return _ask_proof("ask.proof_again", pause.asks + 1, ticket, context)
        return Go("unverified", tried=context.staff_text("tried.unverified", ticket))


def _ask_proof(key: str, asks: int, ticket: Ticket, context: Context) -> Step:
    return AskCustomer(Prompt(kind=Kind.ASK, text=context.text(key, ticket)), detail=PROOF, asks=asks)


def _without(findings: Findings, detail: str) -> Findings:
    return findings.but(details={name: value for name, value in findings.details.items() if name != detail})


def _found(order: Order, proof: str | None, findings: Findings, context: Context) -> Step:
    dialogue = context.dialogue
    proofs = dialogue.proofs | {findings.details["order"]: proof} if proof else dialogue.proofs
    return Go(
        "found",
        findings=findings.but(order=order, category=order.category),
        # It stays the subject until a ticket uses it.
        dialogue=dialogue.but(proofs=proofs, loose=dialogue.loose | {"order": findings.details["order"]}),
        tried=context.staff_text("tried.verified_guest" if proof else "tried.verified", order=order.id),
    )


def _unavailable(error: ShopUnavailable, ticket: Ticket, context: Context, findings: Findings) -> Step:
    return Go(
        "unavailable",
        findings=findings,
        outcome=ticket.outcome.but(error=str(error)),
        tried=context.staff_text("tried.shop_failed", error=error),
        flags=["shop_failed"],
    )


class Steer(Node):
    name = "order_state"
    outcomes = ("allowed", "refused")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        order, row = ticket.findings.order, context.flow.request(ticket.findings.request)
        if not order or not row or not row.states or order.state in row.states:
            return Go("allowed")
        offers = [person_offer(context)]
        if instead := row.instead.get(order.state):
            offers.insert(0, request_offer(instead, ticket, context))
        elif context.customer.id and ticket.findings.request:
            # The order may only have been the last one talked about.
            anew = Findings(intent=row.intent, request=ticket.findings.request, mode=Mode.DO, also=True)
            offers.append(Offer(text=context.text("offer.other_order"), findings=anew))
        other = context.title(row.intent, instead, context.language)
        return Go(
            "refused",
            say=[context.reply(Kind.CHOICES, "order.instead" if instead else "order.refused", ticket, instead=other)],
            offers=offers,
            tried=context.staff_text("tried.refused", ticket),
            read={"state": order.state.value},
        )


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
            return _unavailable(error, ticket, context, ticket.findings)
        if tracking:
            events = "\n".join(f"- {_event(event, context)}" for event in tracking.events[:_EVENTS_SHOWN])
            parcel = f"{tracking.carrier} {tracking.number}".strip()
            reply = context.reply(Kind.ANSWER, "order.tracking", ticket, parcel=parcel, events=events)
        else:
            reply = context.reply(Kind.ANSWER, "order.no_parcel", ticket)
        hurry, earlier = context.flow.request("hurry"), context.earlier
        again = earlier.answered == "" and bool(earlier.looked_up) and earlier.loose.get("order") == order.id
        delivered = order.state is OrderState.DELIVERED
        offers = [request_offer("hurry", ticket, context)] if hurry and order.state in hurry.states else []
        return Go(
            "disputed" if delivered and (again or denies_delivery(ticket.input.text)) else "answered",
            say=[] if delivered and again else [reply],
            offers=[*offers, person_offer(context)] if again or delivered else offers,
            dialogue=answered(context.dialogue, None).but(looked_up=ticket.findings.request),
            tried=context.staff_text("tried.tracked", ticket),
            read={"tracking": tracking.model_dump(mode="json") if tracking else None},
        )


def _event(event: TrackingEvent, context: Context) -> str:
    if event.at is None:
        return event.text
    at = event.at.astimezone(context.ports.policy.time_zone) if event.at.tzinfo else event.at
    return f"{at:%m-%d %H:%M} {event.text}"
