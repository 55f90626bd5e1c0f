"""Amounts for a shop that counts in fen. Inside Kefu they are always in yuan."""

from decimal import Decimal

from graph.shop import Order

FEN_A_YUAN = 100


def to_fen(yuan: object) -> int:
    return int(_whole(Decimal(str(yuan)) * FEN_A_YUAN))


def from_fen(fen: object) -> Decimal:
    return (_whole(Decimal(str(fen))) / FEN_A_YUAN).quantize(Decimal("0.01"))


def order_from_fen(order: Order) -> Order:
    items = tuple(item.model_copy(update={"amount": item.amount and from_fen(item.amount)}) for item in order.items)
    return order.model_copy(update={"amount": from_fen(order.amount), "items": items})


def _whole(fen: Decimal) -> Decimal:
    if fen != fen.to_integral_value() or abs(fen) >= 10**18:
        raise ValueError(f"shop.amount_unit is fen, and {fen} is not a whole number of them")
    return fen
