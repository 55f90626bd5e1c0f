"""Say why a bill differs from the one before. Every figure is a tool's, or the difference of two."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import JsonValue, ValidationError

from graph.billing.bills import Bill, LineChange, Money, changed_lines, in_one_currency
from graph.billing.question import BillQuestion, NamedSum, question_in
from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.offers import person_offer
from graph.engine.steps import Go, Step
from graph.lang.catalogue import Text
from graph.nodes.knowledge import answered
from graph.state.ticket import Ticket
from graph.state.turn import Reply
from graph.values import Kind

_LINES_SHOWN = 8


class CompareBills(Node):
    name = "bill"
    outcomes = ("answered", "unanswered", "disputed", "skipped")

    # The name under `results` of the latest bill.
    result: str = "last_invoice"
    # Said first when there is no earlier bill to compare with.
    say: Text | None = None

    async def run(self, ticket: Ticket, context: Context) -> Step:
        question = question_in(ticket.input.text)
        if question.charged_twice:
            # A bill shows what was owed, and not what was taken.
            return Go("disputed", tried=context.staff_text("tried.charged_twice"))
        given = ticket.findings.results.get(self.result)
        comparable = isinstance(given, dict) and "previous" in given
        if question.only_looks_up or not (question.about_change or comparable):
            return Go("skipped")
        try:
            bill = Bill.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            return self._cannot_compare(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", ticket, context)
        if bill.previous is None or not in_one_currency(bill, bill.previous):
            return self._cannot_compare("two currencies" if bill.previous else "no `previous`", ticket, context)
        comparison = _Comparison(bill.previous, bill, context)
        doubts = list(comparison.doubts(question))
        read: dict[str, JsonValue] = {
            "difference": str(comparison.difference),
            "unexplained": str(comparison.unexplained),
            "named": [str(named.value) for named in question.sums],
        }
        said = [comparison.headline(), *comparison.lines(), *comparison.one_line_meant(question), *doubts]
        return _told(said, not doubts, read, context)

    def _cannot_compare(self, cause: str, ticket: Ticket, context: Context) -> Step:
        known = [context.text(self.say, ticket)] if self.say else []
        return _told([*known, context.text("bill.cannot_compare")], False, {"cause": cause}, context)


def _told(lines: list[str], settled: bool, read: dict[str, JsonValue], context: Context) -> Step:
    text = "\n".join(lines if settled else [*lines, context.text("bill.ask_person")])
    return Go(
        "answered" if settled else "unanswered",
        say=[Reply(kind=Kind.ANSWER, text=text)],
        offers=() if settled else [person_offer(context)],
        dialogue=answered(context.dialogue, None),
        tried=context.staff_text("tried.bill", told=" ".join(lines)),
        read=read,
    )


class _Comparison:
    def __init__(self, old: Bill, new: Bill, context: Context) -> None:
        self.old, self.new, self.text = old, new, context.text
        self.money = (new.total if new.total.currency else Money(new.total.value, *old.total[1:])).like
        self.changes = changed_lines(old, new)
        self.difference = new.total.value - old.total.value
        self.unexplained = self.difference - sum(change.difference for change in self.changes)

    def headline(self) -> str:
        key = "bill.higher" if self.difference > 0 else "bill.lower" if self.difference else "bill.same"
        return self.text(key, new=self._dated(self.new), old=self._dated(self.old), by=self.money(abs(self.difference)))

    def lines(self) -> Iterator[str]:
        yield from map(self._line, self.changes[:_LINES_SHOWN])
        if rest := self.changes[_LINES_SHOWN:]:
            by = self._signed(sum((change.difference for change in rest), Decimal(0)))
            yield self.text("bill.other_lines", count=len(rest), by=by)

    def one_line_meant(self, question: BillQuestion) -> Iterator[str]:
        """The customer's figure is not the difference, yet is one line's."""
        for named in question.sums:
            line = next((change for change in self.changes if named.means(change.difference)), None)
            if line and named.is_difference and not named.means(self.difference):
                by = self.money(abs(self.difference))
                yield self.text("bill.one_line", named=_bare(named), name=line.name, by=by)

    def doubts(self, question: BillQuestion) -> Iterator[str]:
        if self.unexplained and self.changes:
            yield self.text("bill.partly_explained", by=self._signed(self.unexplained))
        elif self.unexplained:
            yield self.text("bill.not_explained")
        if odd := next((named for named in question.sums if not self._fits(named)), None):
            key = "bill.other_difference" if odd.is_difference else "bill.other_sum"
            yield self.text(key, named=_bare(odd), by=self.money(abs(self.difference)))
        elif question.direction and question.direction * self.difference <= 0:
            yield self.text("bill.not_higher" if question.direction > 0 else "bill.not_lower")
        elif not (self.difference or self.changes):
            yield self.text("bill.no_change")

    def _fits(self, named: NamedSum) -> bool:
        known = [self.difference, *(change.difference for change in self.changes)]
        if not named.is_difference:
            known += [bill.total.value for bill in (self.old, self.new)]
            known += [line.amount.value for bill in (self.old, self.new) for line in bill.lines or ()]
        return any(map(named.means, known))

    def _line(self, change: LineChange) -> str:
        old, new, by = change.old, change.new, self._signed(change.difference)
        if not (old and new):
            return self.text("bill.line_new" if new else "bill.line_gone", name=change.name, by=by)
        values = {"name": change.name, "old": self.money(old.amount.value), "new": self.money(new.amount.value)}
        if old.quantity is None or new.quantity is None or old.quantity == new.quantity:
            return self.text("bill.line_changed", by=by, **values)
        counts = {"old_count": f"{old.quantity.normalize():f}", "new_count": f"{new.quantity.normalize():f}"}
        return self.text("bill.line_recounted", by=by, **values, **counts)

    def _dated(self, bill: Bill) -> str:
        total = self.money(bill.total.value)
        return self.text("bill.dated", total=total, date=bill.date) if bill.date else total

    def _signed(self, value: Decimal) -> str:
        return "+" * (value > 0) + self.money(value)


def _bare(named: NamedSum) -> str:
    """The customer may have named another currency than the bill's."""
    return Money(named.value).like(named.value)
