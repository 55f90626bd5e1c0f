"""Have the shop issue a coupon, where a rule allows one. Nothing that the customer or the model says sets its value."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from hashlib import sha256

from pydantic import Field, JsonValue, ValidationError

from graph.engine.context import Context
from graph.engine.dispatch import dispatched
from graph.engine.node import Node
from graph.engine.steps import AwaitEffect, Go, Signal, Step
from graph.engine.tables import Written
from graph.goods import COUPON_TOOL, CouponOrder, IssuedCoupon
from graph.selling.cards import money
from graph.selling.counter import SalesCounter
from graph.state.inputs import EffectFinished
from graph.state.ticket import Ticket, TicketOutline, Write
from graph.values import Kind, TicketCard, TicketStatus, Tier

# The details of a coupon's ticket, by which later ones are counted.
VALUE, DAY = "coupon_value", "coupon_day"


class CouponRule(Written):
    name: str = Field(pattern=r"^[\w-]{1,40}$")
    amount: Decimal = Field(gt=0, decimal_places=2)
    tiers: tuple[Tier, ...] = tuple(Tier)
    # The least that the goods being talked about come to. The shop holds the order to it too.
    min_basket: Decimal = Field(default=Decimal(0), ge=0)
    # How long since the customer's last coupon, by any rule.
    every_days: int = Field(default=30, ge=1)


class IssueCoupon(Node):
    name = "coupon"
    outcomes = ("issued", "not_allowed", "failed")
    pauses = True

    # The first that fits is used.
    rules: tuple[CouponRule, ...] = ()

    async def run(self, ticket: Ticket, context: Context) -> Step:
        customer, query, counter = context.customer, ticket.findings.query, SalesCounter.of(context)
        if not (self.rules and customer.id and query and counter and COUPON_TOOL in context.ports.tools.specs):
            return Go("not_allowed", read={"rules": len(self.rules), "signed_in": customer.id is not None})
        forms = [form for each in await counter.current(query.products) for form in each.forms()]
        prices = [price for form in forms if form.available is not False and (price := form.price_for(counter.member))]
        basket = min(prices, default=Decimal(0)) * max(query.count, 1)
        stored = await context.ports.records.tickets_of(customer.id, DAY)
        last = _last_coupon([*(each.outline() for each in context.tickets), *stored])
        days = (context.today - date.fromisoformat(last.details[DAY])).days if last else None
        read: dict[str, JsonValue] = {"tier": customer.tier, "basket": str(basket), "days_since_last": days}
        allowed = (
            rule
            for rule in self.rules
            if customer.tier in rule.tiers and basket >= rule.min_basket and (days is None or days >= rule.every_days)
        )
        if (rule := next(allowed, None)) is None:
            return Go("not_allowed", read=read)
        currency = counter.catalogue.currency
        terms = {"amount": money(rule.amount, currency), "basket": money(rule.min_basket, currency)}
        value = counter.say("coupon_over" if rule.min_basket else "coupon_any", **terms)
        outcome = dispatched(ticket, context).but(title=context.staff_text("product.coupon_title"))
        order = CouponOrder(
            customer_id=customer.id,
            tier=customer.tier,
            rule=rule.name,
            amount=rule.amount,
            min_basket=rule.min_basket,
            currency=currency,
            product_ids=query.products,
            ticket=outcome.reference,
            lang=context.language,
        )
        return AwaitEffect(
            Write(tool=COUPON_TOOL, arguments=order.model_dump(mode="json")),
            # Two conversations that ask at the same moment have the same last coupon, so the shop issues one.
            key=f"coupon-{sha256(customer.id.encode()).hexdigest()[:24]}-{last.id if last else 'first'}",
            say=[context.reply(Kind.TEXT, "product.coupon_asking", value=value)],
            findings=ticket.findings.but(details={VALUE: value, DAY: context.today.isoformat()}),
            outcome=outcome,
            read=read | {"rule": rule.name},
        )

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        if not isinstance(signal, EffectFinished):
            return None
        read = signal.model_dump(mode="json", include={"outcome", "error"})
        if signal.outcome != "ok":
            error = context.staff_text(f"staff.write_{signal.outcome}", error=signal.error)
            return Go("failed", outcome=ticket.outcome.but(error=error), tried=error, read=read, flags=["tool_failed"])
        try:
            issued = IssuedCoupon.model_validate(signal.result or {})
        except ValidationError:
            issued = IssuedCoupon()
        outcome = ticket.outcome.but(status=TicketStatus.DONE, result=TicketStatus.DONE, note=issued.message)
        value, key = ticket.findings.details[VALUE], "product.coupon_code" if issued.code else "product.coupon_issued"
        reply = context.reply(Kind.TICKET, key, value=value, code=issued.code, message=issued.message)
        title, details = context.text("product.coupon_title"), context.flow.labelled({VALUE: value}, context.language)
        card = TicketCard(reference=outcome.reference, title=title, status=outcome.status, details=details)
        tried = context.staff_text("tried.written", tool=COUPON_TOOL)
        return Go("issued", say=[reply.but(ticket=card)], outcome=outcome, tried=tried, read=read)


def _last_coupon(tickets: Sequence[TicketOutline]) -> TicketOutline | None:
    """One that failed counts too: the shop may have issued it, or a person after them."""
    coupons = (each for each in tickets if DAY in each.details)
    # Two conversations may each have a ticket for one coupon, and both must pick the same.
    return max(coupons, key=lambda each: (each.details[DAY], each.id), default=None)
