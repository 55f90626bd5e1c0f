"""Two bills as a tool gives them, and what changed between them."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, ConfigDict, Field

from graph.values import Value

_MONEY = re.compile(
    r"(?P<minus>[-−]?)(?P<before>[^\d\s.,()+−-]{0,4} ?)(?P<late_minus>[-−]?)"
    r"(?P<number>(?:[1-9]\d{0,2}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,8})?)"
    r"(?P<after> ?(?:[A-Z]{3}|[元€£$]|美元|港元|欧元))?"
)


class Money(NamedTuple):
    value: Decimal
    # The currency, as it was written around the number.
    before: str = ""
    after: str = ""

    @property
    def currency(self) -> str:
        return (self.before + self.after).strip()

    def like(self, value: Decimal) -> str:
        """Another amount, written the same way. No digit is rounded away."""
        places = -int(value.normalize().as_tuple().exponent)
        number = f"{abs(value):,.{max(places, 2) if places > 0 else 0}f}"
        return f"{'-' * (value < 0)}{self.before}{number}{self.after}"


def _money(given: object) -> Money:
    """A decimal comma is refused, not guessed at. A JSON number keeps the digits that it was sent with."""
    text = unicodedata.normalize("NFKC", str(given)).strip()
    credit = text.startswith("(") and text.endswith(")")
    if not (found := _MONEY.fullmatch(text[1:-1] if credit else text)):
        raise ValueError(f"{text[:40]!r} is not an amount")
    value = Decimal(found["number"].replace(",", ""))
    return Money(
        -value if credit or found["minus"] or found["late_minus"] else value, found["before"], found["after"] or ""
    )


Amount = Annotated[Money, BeforeValidator(_money)]


class BillLine(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    name: str = Field(min_length=1)
    amount: Amount
    # Pairs it with a line of the other bill, where the name changes each period.
    id: str | None = None
    quantity: Decimal | None = None


class Bill(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    total: Amount
    date: str = ""
    lines: tuple[BillLine, ...] | None = None
    previous: "Bill | None" = None


@dataclass(frozen=True)
class LineChange:
    name: str
    # None where that bill has no such line.
    old: BillLine | None
    new: BillLine | None

    @property
    def difference(self) -> Decimal:
        return (self.new.amount.value if self.new else Decimal(0)) - (self.old.amount.value if self.old else 0)


def changed_lines(old: Bill, new: Bill) -> list[LineChange]:
    """The largest first. A bill with no lines tells nothing, so the other's are not called new or gone."""
    if not old.lines or not new.lines:
        return []
    before, after = _summed(old.lines), _summed(new.lines)
    changes = (LineChange(line.name, before.get(key), after.get(key)) for key, line in (before | after).items())
    return sorted((change for change in changes if change.difference), key=lambda change: -abs(change.difference))


def in_one_currency(*bills: Bill) -> bool:
    amounts = [amount for bill in bills for amount in (bill.total, *(line.amount for line in bill.lines or ()))]
    return len({amount.currency for amount in amounts} - {""}) < 2


def _summed(lines: tuple[BillLine, ...]) -> dict[str, BillLine]:
    summed: dict[str, BillLine] = {}
    for line in lines:
        key = line.id or "".join(unicodedata.normalize("NFKC", line.name).casefold().split())
        if same := summed.get(key):
            quantity = same.quantity + line.quantity if same.quantity and line.quantity else None
            line = same.but(amount=Money(same.amount.value + line.amount.value), quantity=quantity)
        summed[key] = line
    return summed
