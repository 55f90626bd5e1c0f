"""A product as rows, one for each way to buy it, and rows as a product."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kb.catalogue.product import Product, Variant
from kb.files.notes import FileNote
from kb.files.products.cells import StockLevel
from kb.files.products.headings import is_chosen
from kb.files.table import FileRefused, Place

# The attribute that holds the code of a product with no variants, and the option of variants with no other.
SKU = "SKU"
_NOWHERE = Place("")


@dataclass(slots=True)
class OfferRow:
    # Named as `Product`'s are, with `sku`, and a `StockLevel` for `stock`. What its sheet has no column for is absent.
    fields: dict[str, Any]
    # An empty value clears the attribute.
    attributes: dict[str, str]
    place: Place = _NOWHERE
    # The headings that its sheet declares as options.
    options: tuple[str, ...] = ()
    withdrawn: bool = False
    # It had no name, and is a variant of the row above.
    continues: bool = False

    def text(self, name: str) -> str:
        return self.fields.get(name) or ""

    @property
    def has_choices(self) -> bool:
        return bool(self.options) or any(value and is_chosen(heading) for heading, value in self.attributes.items())

    def over(self, old: "OfferRow") -> "OfferRow":
        """What it does not speak of stays as it was."""
        kept = {name: old.fields[name] for name in ("name", "sku") if not self.text(name) and old.text(name)}
        fields, attributes = old.fields | self.fields | kept, old.attributes | self.attributes
        options = tuple(dict.fromkeys(old.options + self.options))
        return OfferRow(fields, attributes, self.place, options, self.withdrawn)


def rows_of(product: Product) -> list[OfferRow]:
    shared = {name: getattr(product, name) for name in ("name", "category", "promotion", "description")}
    return [
        OfferRow(
            shared
            | {
                "sku": form.id or product.attributes.get(SKU, ""),
                "price": form.price,
                "member_price": form.member_price,
            }
            | {"stock": StockLevel(form.stock, form.in_stock)}
            | {"link": form.link or product.link, "picture": form.picture or product.picture},
            {heading: value for heading, value in (product.attributes | form.options).items() if heading != SKU},
            options=tuple(heading for heading in form.options if heading != SKU),
        )
        for form in product.forms()
    ]


def product_of(product_id: str, rows: Sequence[OfferRow]) -> Product:
    """The columns in which its rows differ are the options of its variants."""
    first = rows[0]
    shared = {
        name: next((row.text(name) for row in rows if row.text(name)), "") for name in ("category", "link", "picture")
    }
    if len(rows) == 1:
        code = {SKU: sku} if (sku := first.text("sku")) != product_id else {}
        attributes = {heading: value for heading, value in (code | first.attributes).items() if value}
        texts = {name: first.text(name) for name in ("name", "promotion", "description")}
        return Product(id=product_id, attributes=attributes, **shared, **texts, **_figures(first))
    headings = list(dict.fromkeys(heading for row in rows for heading, value in row.attributes.items() if value))
    varying = [heading for heading in headings if len({row.attributes.get(heading, "") for row in rows}) > 1]
    varying.sort(key=lambda heading: not (heading in first.options or is_chosen(heading)))
    name = _name(product_id, rows)
    variants = _variants(rows, varying, shared)
    same = len({(each.price, each.member_price) for each in variants}) == 1
    return Product(
        id=product_id,
        name=name,
        price=variants[0].price if same else None,
        member_price=variants[0].member_price if same else None,
        promotion=_for_each(rows, variants, "promotion"),
        description=_for_each(rows, variants, "description"),
        attributes={heading: first.attributes[heading] for heading in headings if heading not in varying},
        variants=variants,
        **shared,
    )


def _figures(row: OfferRow) -> dict[str, Any]:
    level = row.fields.get("stock") or StockLevel()
    return {"price": row.fields.get("price"), "member_price": row.fields.get("member_price"), **level._asdict()}


def _variants(rows: Sequence[OfferRow], varying: list[str], shared: dict[str, str]) -> tuple[Variant, ...]:
    options = [{heading: value for heading in varying if (value := row.attributes.get(heading))} for row in rows]
    coded = len({row.text("sku") for row in rows} - {""}) == len(rows)
    if coded and (not all(options) or len({tuple(each.items()) for each in options}) < len(rows)):
        options = [each | {SKU: row.text("sku")} for each, row in zip(options, rows, strict=True)]
    seen: dict[tuple[tuple[str, str], ...], OfferRow] = {}
    for each, row in zip(options, rows, strict=True):
        if varying and not each:
            raise FileRefused(row.place, FileNote("unnamed_variant", name=row.text("name"), headings="/".join(varying)))
        if (other := seen.setdefault(tuple(each.items()), row)) is not row:
            raise FileRefused(row.place, FileNote("same_variant", name=row.text("name"), other=other.place))
    return tuple(
        Variant(
            id=row.text("sku") if coded else "",
            options=each,
            **{name: row.text(name) for name in ("link", "picture") if row.text(name) != shared[name]},
            **_figures(row),
        )
        for each, row in zip(options, rows, strict=True)
    )


def _name(product_id: str, rows: Sequence[OfferRow]) -> str:
    """Rows may add their colour or size to the name. Any other difference means two products under one id."""
    if len({row.text("name") for row in rows}) == 1:
        return rows[0].text("name")
    stems = [_stem(row) for row in rows]
    for row, stem in zip(rows, stems, strict=True):
        if stem.casefold() != stems[0].casefold() or not stem:
            cause = FileNote("code_reused", code=product_id, name=rows[0].text("name"), other=rows[0].place)
            raise FileRefused(row.place, cause)
    return stems[0]


def _stem(row: OfferRow) -> str:
    values = sorted(filter(None, row.attributes.values()), key=len, reverse=True)
    ending = rf"(?:[\s\-/,，(（]*(?<![A-Za-z])(?:{'|'.join(map(re.escape, values))})码?[)）]?)+$"
    return re.sub(ending, "", row.text("name")) if values else row.text("name")


def _for_each(rows: Sequence[OfferRow], variants: Sequence[Variant], name: str) -> str:
    """A text that holds for some variants only says for which."""
    labels: dict[str, list[str]] = {}
    for row, variant in zip(rows, variants, strict=True):
        labels.setdefault(row.text(name), []).append(variant.label)
    if len(labels) == 1 or (name == "description" and len(labels.keys() - {""}) == 1):
        return max(labels)
    return "; ".join(f"{text} ({' / '.join(which)})" for text, which in labels.items() if text)
