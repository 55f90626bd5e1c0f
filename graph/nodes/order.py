"""The customer's own order: prove that it is theirs, and heed its state and its age."""

from dataclasses import replace

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.offers import person_offer, request_offer
from graph.engine.steps import Answered, AskCustomer, Go, Signal, Step, Unanswered
from graph.engine.tables import ORDER, PROOF, TRACKING
from graph.nodes.own_orders import fits, is_too_old, order_of_parcel
from graph.reading import Mode
from graph.shop import Claim, Order, Shop, ShopUnavailable
from graph.state.dialogue import Offer
from graph.state.ticket import Cause, PausePrompt, Ticket, TicketFindings
from graph.values import Kind


class LookUpOrder(Node):
    """A missing order and somebody else's get the same words, so a stranger learns nothing."""

    name = "order"
    outcomes = ("found", "skipped", "not_found", "unverified", "unavailable")
    pauses = True

    async def run(self, ticket: Ticket, context: Context) -> Step:
        shop, details, dialogue = context.ports.shop, ticket.findings.details, context.dialogue
        # Until a guest has proved it theirs, the order behind a tracking number is never named to them.
        number = details.get(ORDER) or await order_of_parcel(details.get(TRACKING), context)
        if shop is None or number is None:
            return Go("skipped")
        proof = None
        if context.customer.id is None:
            proof = dialogue.proofs.get(number)
            out_of_tries = dialogue.wrong_proofs >= context.flow.tables.limits.proofs
            if proof is None and out_of_tries and ticket.input.cause is not Cause.AGENT:
                return Go("unverified", tried=context.staff_text("tried.unverified", ticket))
            # A phone number beside a new address, or one that the request is for, is the new recipient's.
            is_new = "address" in details or "phone" in context.flow.needed(ticket.findings.request)
            if not (proof := proof or details.get(PROOF) or (None if is_new else details.get("phone"))):
                return _ask_proof("ask.proof", 1, ticket, context)
        findings = _without(ticket.findings, PROOF)
        try:
            order = await _look_up(shop, number, Claim(customer_id=context.customer.id, proof=proof), context)
        except ShopUnavailable as error:
            return unavailable(error, ticket, context, findings)
        if order:
            return _found(order, proof, findings.but(details=findings.details | {ORDER: order.id}), context)
        if proof is None and ORDER not in details:
            return Go("skipped")
        if proof is None:
            return Go(
                "not_found",
                say=[context.reply(Kind.TEXT, "order.not_found", ticket)],
                findings=_without(findings, "order"),
                dialogue=dialogue.but(loose={name: value for name, value in dialogue.loose.items() if value != number}),
                tried=context.staff_text("tried.not_found", ticket),
            )
        dialogue = dialogue.but(wrong_proofs=dialogue.wrong_proofs + 1)
        findings = _without(findings, "phone") if PROOF not in details else findings
        if dialogue.wrong_proofs >= context.flow.tables.limits.proofs:
            tried = context.staff_text("tried.unverified", ticket)
            return Go("unverified", findings=findings, dialogue=dialogue, tried=tried)
        return replace(_ask_proof("ask.proof_wrong", 1, ticket, context), findings=findings, dialogue=dialogue)

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        pause = ticket.control.pause
        if isinstance(signal, Answered):
            return await self.run(ticket, context)
        if not isinstance(signal, Unanswered) or not pause:
            return None
        if pause.asks < context.flow.tables.limits.asks:
            return _ask_proof("ask.proof_again", pause.asks + 1, ticket, context)
        return Go("unverified", tried=context.staff_text("tried.unverified", ticket))


async def _look_up(shop: Shop, number: str, claim: Claim, context: Context) -> Order | None:
    """Dashes may be only the typist's, and a number that nothing names may be a parcel's."""
    order = await shop.order(number, claim, context.language)
    if order is None and (digits := number.replace("-", "")) != number and digits.isdecimal():
        order = await shop.order(digits, claim, context.language)
    if order is None and (order_id := await order_of_parcel(number, context)):
        order = await shop.order(order_id, claim, context.language)
    return order


def _ask_proof(key: str, asks: int, ticket: Ticket, context: Context) -> Step:
    key = key if ORDER in ticket.findings.details or asks > 1 else f"{key}_parcel"
    return AskCustomer(PausePrompt(kind=Kind.ASK, text=context.text(key, ticket)), detail=PROOF, asks=asks)


def _without(findings: TicketFindings, detail: str) -> TicketFindings:
    return findings.but(details={name: value for name, value in findings.details.items() if name != detail})


def _found(order: Order, proof: str | None, findings: TicketFindings, context: Context) -> Step:
    dialogue = context.dialogue
    proofs = dialogue.proofs | {findings.details["order"]: proof} if proof else dialogue.proofs
    return Go(
        "found",
        findings=findings.but(order=order, category=order.category),
        # It stays the subject until a ticket uses it.
        dialogue=dialogue.but(proofs=proofs, loose=dialogue.loose | {"order": findings.details["order"]}),
        tried=context.staff_text("tried.verified_guest" if proof else "tried.verified", order=order.id),
    )


def unavailable(error: ShopUnavailable, ticket: Ticket, context: Context, findings: TicketFindings) -> Step:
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
        if not order or not row:
            return Go("allowed")
        offers, instead = [person_offer(context)], row.instead.get(order.state)
        if row.states and order.state not in row.states:
            key, tried = "order.instead" if instead else "order.refused", "tried.refused"
        elif is_too_old(order, row, context):
            key, tried, instead = "order.too_old", "tried.too_old", None
            # Goods that can no longer go back may still be mended.
            lasting = (name for name, other in context.flow.tables.requests.items() if other.remedy and row.remedy)
            offers[:0] = [request_offer(name, ticket, context) for name in lasting if fits(order, name, context)]
        else:
            return Go("allowed")
        if instead:
            offers.insert(0, request_offer(instead, ticket, context))
        elif context.customer.id and ticket.findings.request:
            # The order may only have been the last one talked about.
            anew = TicketFindings(
                intent=row.intent, request=ticket.findings.request, mode=Mode.DO, also=True, ruled_out=(order.id,)
            )
            offers.append(Offer(text=context.text("offer.other_order"), findings=anew))
        other = context.flow.title(row.intent, instead, context.language)
        return Go(
            "refused",
            say=[context.reply(Kind.CHOICES, key, ticket, instead=other, days=row.window_days)],
            offers=offers,
            tried=context.staff_text(tried, ticket, days=row.window_days),
            read={"state": order.state.value},
        )
