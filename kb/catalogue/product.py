"""One thing that the shop sells."""

from decimal import Decimal

from pydantic import BaseModel, ConfigDict

_OTHER_NAMES = ("别名", "别称", "俗称", "简称", "英文名", "alias", "aliases")
_FOR_FINDING = (*_OTHER_NAMES, "sku", "关键词", "keywords")


class Priced(BaseModel):
    """Price and stock. None is not known, and is never guessed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    price: Decimal | None = None
    member_price: Decimal | None = None
    stock: int | None = None
    # For a sheet that says only 有货 or 缺货. A count outranks it.
    in_stock: bool | None = None

    @property
    def available(self) -> bool | None:
        return self.in_stock if self.stock is None else self.stock > 0

    def price_for(self, member: bool) -> Decimal | None:
        known = [price for price in (self.price, self.member_price if member else None) if price is not None]
        return min(known, default=None)


class Variant(Priced):
    """One colour, size or pack of a product. With no price or stock of its own, it has the product's."""

    # The shop's own code for it, if it has one.
    id: str = ""
    # Heading to value, such as {"颜色": "黑色", "尺码": "M"}.
    options: dict[str, str]
    link: str = ""
    picture: str = ""

    @property
    def label(self) -> str:
        return " ".join(self.options.values())


class Product(Priced):
    id: str
    name: str
    category: str = ""
    promotion: str = ""
    description: str = ""
    link: str = ""
    picture: str = ""
    # Heading to text, both as the sheet has them and in its order. Empty cells are left out.
    attributes: dict[str, str] = {}
    variants: tuple[Variant, ...] = ()

    def forms(self) -> tuple[Variant, ...]:
        """Each way that it can be bought, with the price and stock that hold for it. Never empty."""
        return tuple(map(self._completed, self.variants or (_ONLY_FORM,)))

    def facts(self) -> dict[str, list[str]]:
        """Each heading's values: its attributes, and what its variants offer."""
        facts = {heading: [value] for heading, value in self.attributes.items() if value}
        options: dict[str, dict[str, None]] = {}
        for variant in self.variants:
            for heading, value in variant.options.items():
                options.setdefault(heading, {})[value] = None
        return facts | {heading: list(values) for heading, values in options.items()}

    def specifications(self) -> dict[str, str]:
        """The facts worth listing unasked: not those that only help to find it."""
        facts = self.facts().items()
        return {heading: " / ".join(values) for heading, values in facts if heading.casefold() not in _FOR_FINDING}

    @property
    def aliases(self) -> str:
        return ";".join(value for heading, value in self.attributes.items() if heading.casefold() in _OTHER_NAMES)

    @property
    def sold_out(self) -> bool:
        if not self.variants:
            return self.available is False
        return all((self if each.available is None else each).available is False for each in self.variants)

    def _completed(self, variant: Variant) -> Variant:
        inherited: dict[str, object] = {}
        if variant.price in (None, self.price):
            # The product's member price is for the product's price, not for a dearer variant's.
            inherited |= {"price": self.price, "member_price": variant.member_price or self.member_price}
        if variant.available is None:
            inherited |= {"stock": self.stock, "in_stock": self.in_stock}
        return variant.model_copy(update=inherited)


_ONLY_FORM = Variant(options={})
