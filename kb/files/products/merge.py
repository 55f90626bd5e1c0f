"""Putting a sheet's offers into a catalogue: which product each row is, and what becomes of that product."""

from collections.abc import Iterable

from kb.catalogue.product import Product
from kb.files.notes import FileNote
from kb.files.products.offers import SKU, OfferRow, product_of, rows_of
from kb.files.products.reading import ProductReading
from kb.files.table import FileRefused, Place


class ProductMerge:
    def __init__(self, products: Iterable[Product], reading: ProductReading) -> None:
        self.products = {product.id: product for product in products}
        # The products that the file has spoken of, each with its name there and its first row.
        self.listed: dict[str, tuple[str, Place]] = {}
        self._reading = reading

    def add_sheet(self, offers: Iterable[OfferRow], *, whole: bool) -> None:
        """A whole sheet lists all of a product's variants. Any other leaves those that it does not name."""
        for product_id, rows in self._grouped(offers).items():
            try:
                lost_a_row = not self._reading.spared.isdisjoint(filter(None, (product_id, rows[0].text("name"))))
                self._add(product_id, self._distinct(rows), whole and not lost_a_row)
            except FileRefused as refused:
                self._reading.reject(refused.place, refused.cause)
                self._reading.spared.add(product_id)

    def _grouped(self, offers: Iterable[OfferRow]) -> dict[str, list[OfferRow]]:
        known = self.products.values()
        by_code = {variant.id: product.id for product in known for variant in product.variants if variant.id}
        by_code |= {product.attributes[SKU]: product.id for product in known if SKU in product.attributes}
        by_name = {product.name: product.id for product in known}
        groups: dict[str, list[OfferRow]] = {}
        key = ""
        for offer in offers:
            code, name = offer.text("sku"), offer.text("name")
            namesake = by_name.get(name, "")
            if given := offer.text("id"):
                key = given
            elif code in by_code or code in self.products:
                key = by_code.get(code, code)
            elif not code:
                key = namesake or name
            elif not offer.continues:
                # With a code of its own, a row joins its namesake only as another colour or size of it.
                has_variants = namesake in groups or (namesake and self.products[namesake].variants)
                key = namesake if has_variants and offer.has_choices else code
            groups.setdefault(key, []).append(offer)
            if name:
                by_name[name] = key
            if code:
                by_code[code] = key
        return groups

    def _distinct(self, rows: list[OfferRow]) -> list[OfferRow]:
        if len(rows) == 1:
            return rows
        seen: dict[object, OfferRow] = {}
        for row in rows:
            first = seen.setdefault((*row.fields.items(), *row.attributes.items(), row.withdrawn), row)
            if first is not row:
                self._reading.skip(row.place, FileNote("repeated", other=first.place))
        return list(seen.values())

    def _add(self, product_id: str, rows: list[OfferRow], whole: bool) -> None:
        old, name, place = self.products.get(product_id), rows[0].text("name"), rows[0].place
        earlier, where = self.listed.setdefault(product_id, (name, place))
        if name and earlier and name != earlier:
            raise FileRefused(place, FileNote("code_reused", code=product_id, name=earlier, other=where))
        if old:
            rows = self._updated(old, rows, whole)
        elif not name:
            raise FileRefused(place, FileNote("unknown_code", code=product_id))
        for row in rows:
            if row.withdrawn:
                self._reading.skip(row.place, FileNote("withdrawn", name=row.text("name")))
        if selling := [row for row in rows if not row.withdrawn]:
            self.products[product_id] = product_of(product_id, selling)
        else:
            self.products.pop(product_id, None)

    def _updated(self, old: Product, rows: list[OfferRow], whole: bool) -> list[OfferRow]:
        before = rows_of(old)
        if len(before) == len(rows) == 1:
            return [self._over(rows[0], before[0])]
        shared = {name: value for name, value in before[0].fields.items() if name not in ("sku", "stock")}
        common = OfferRow(shared | {"price": old.price, "member_price": old.member_price}, old.attributes)
        updated: dict[int, OfferRow] = {} if whole or not old.variants else dict(enumerate(before))
        matched: set[int] = set()
        for number, row in enumerate(rows, len(before)):
            same = [at for at in _same_variants(row, before, old) if at not in matched]
            says_which = row.text("sku") not in ("", old.id) or any(map(row.attributes.get, before[0].options))
            if old.variants and not (whole or says_which):
                same = list(range(len(before)))
            if whole and len(same) > 1:
                same = []
            # A count cannot be shared out among several variants.
            if len(same) > 1 and ((len(rows) > 1 and not says_which) or (row.fields.get("stock") or [0])[0]):
                headings = "/".join(before[0].options)
                raise FileRefused(row.place, FileNote("which_variant", name=old.name, headings=headings))
            matched.update(same)
            for at in same:
                updated[number if whole else at] = self._over(row, before[at])
                if len(same) > 1:
                    updated[at].fields["sku"] = before[at].text("sku")
            if not same:
                updated[number] = row.over(common)
        return list(updated.values())

    def _over(self, row: OfferRow, old: OfferRow) -> OfferRow:
        new = row.over(old)
        if "member_price" not in row.fields and new.fields["price"] != old.fields["price"] and old.text("member_price"):
            cause = FileNote("member_price_kept", name=new.text("name"), price=old.fields["member_price"])
            self._reading.warn(row.place, cause)
        return new


def _same_variants(row: OfferRow, before: list[OfferRow], old: Product) -> list[int]:
    """By its code, or else by the options that it gives."""
    code = row.text("sku")
    if code and (coded := [at for at, each in enumerate(before) if each.text("sku") == code]):
        return coded
    given = {heading: value for heading, value in row.attributes.items() if value}
    return [
        at
        for at, variant in enumerate(old.variants)
        if (shared := variant.options.keys() & given.keys())
        and all(variant.options[name] == given[name] for name in shared)
    ]
