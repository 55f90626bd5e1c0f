"""From a sheet's rows to offers."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from kb.files.cells import fault
from kb.files.formats import plain_number
from kb.files.looks import column_name
from kb.files.notes import FileNote
from kb.files.products import cells
from kb.files.products.cells import BadCell, StockLevel
from kb.files.products.headings import ProductColumn, ProductHeader, is_chosen
from kb.files.products.offers import OfferRow
from kb.files.products.reading import ProductReading
from kb.files.table import FileRefused, Place, Row, Table, text_of
from kb.text import has_chinese

LONGEST = {"id": 128, "sku": 128, "name": 300, "category": 300, "promotion": 500, "link": 2000, "picture": 2000}
LONGEST_TEXT = 2000
_FIGURES = (ProductColumn.PRICE, ProductColumn.MEMBER_PRICE, ProductColumn.SALE_PRICE, ProductColumn.STOCK)
_NEEDED = (ProductColumn.ID, ProductColumn.SKU, ProductColumn.NAME, *_FIGURES)
_TOTAL = re.compile(r"(合\s*计|总\s*计|小\s*计|汇总|(grand |sub)?totals?|sum)\W*\d*\W*", re.IGNORECASE)
_REMARK = re.compile(r"[:：。]|^[#*※/]|^\W+$|^共|^(end|exported|generated|\d+ )|.{30}", re.IGNORECASE)
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d", re.IGNORECASE)
_PAIR = re.compile(r"\s*([^:：;；,，|\n\d][^:：;；,，|\n]{0,19})[:：]\s*([^:：;；,，|\n]+)(?:[;；,，|\n]+|$)")
_LISTS_PAIRS = re.compile("规格|属性|参数|spec|attributes|options|variant", re.IGNORECASE)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\u00ad]")
_CENT = Decimal("0.01")


class ProductSheet:
    def __init__(self, table: Table, header: ProductHeader, category: str, reading: ProductReading) -> None:
        self._table, self._header, self._reading = table, header, reading
        self._columns = header.columns
        # Of a sheet that has no column for it: the sheet's name, or the last row that stood alone.
        self._category = category
        self.body = [row for row in table.rows if row.number > header.row.number]
        figures = [at for meaning in _FIGURES for at in self._columns.get(meaning, ())]
        self._mark = cells.decimal_mark(_cell(row, at) for row in self.body for at in figures)
        self._usual_width = max(Counter(len(row.cells) for row in self.body).most_common(1), default=(0,))[0]
        self._paired = {at for at in self._columns[ProductColumn.ATTRIBUTE] if _LISTS_PAIRS.search(header.headings[at])}
        self._last: OfferRow | None = None
        self._option_names: dict[int, str] = {}
        # The column that is being read, for a refusal to name.
        self._at: int | None = None

    @property
    def is_whole(self) -> bool:
        """Whether it describes its products, and does not merely update some of their figures."""
        return ProductColumn.NAME in self._columns and ProductColumn.PRICE in self._columns

    def offers(self) -> Iterator[OfferRow]:
        self._check_header()
        left_out = {row.number for row in self._table.left_out}
        for row in sorted((*self.body, *self._table.left_out), key=lambda row: row.number):
            self._at = None
            if row.number in left_out:
                # The variants below a hidden product must not go to the one above it.
                if self._is_named(row) or self._is_struck(row):
                    self._last = None
                continue
            try:
                if self._is_product(row) and (offer := self._offer(row)):
                    yield offer
            except BadCell as bad:
                self._reading.reject(self._place(row, self._at), bad.cause)
                self._reading.spared.update(
                    _cell(row, self._columns[each][0]) for each in _NEEDED[:3] if each in self._columns
                )
                if self._is_named(row):
                    self._last = None
                elif self._last:
                    self._reading.spared.update(self._last.text(name) for name in ("id", "name"))

    def _is_named(self, row: Row) -> bool:
        return any(_cell(row, at) for at in self._columns.get(ProductColumn.NAME, ()))

    def _check_header(self) -> None:
        header, reading = self._header, self._reading
        if header.twice:
            raise FileRefused(self._table.at(header.row), FileNote("heading_twice", heading=header.twice))
        for at in header.hidden:
            reading.warn(self._place(header.row, at), FileNote("hidden_column", heading=header.headings[at]))
        for at in sorted(
            {at for row in self.body for at, cell in enumerate(row.cells) if cell} - header.headings.keys()
        ):
            if at < len(header.row.cells):
                reading.warn(self._place(header.row, at), FileNote("no_heading"))
        for meaning, positions in self._columns.items():
            for at in positions:
                reading.columns.setdefault(header.headings[at], meaning)
        if ProductColumn.PRICE in self._columns:
            heading = header.heading(ProductColumn.PRICE)
            reading.note_currency(
                cells.currencies_in(heading), self._place(header.row, self._columns[ProductColumn.PRICE][0])
            )
            reading.foreign_prices |= not has_chinese(heading)

    def _is_product(self, row: Row) -> bool:
        filled, width = [text_of(cell) for cell in row.cells if cell], len(self._header.row.cells)
        place, reading = self._table.at(row), self._reading
        if filled == [text_of(cell) for cell in self._header.row.cells if cell]:
            return False
        if self._is_struck(row):
            self._last = None
            reading.skip(place, FileNote("struck_out"))
        elif _TOTAL.fullmatch(filled[0]) or (len(filled) == 1 and _REMARK.search(filled[0])):
            reading.skip(place, FileNote("not_a_product", text=filled[0][:40]))
        elif len(filled) == 1 and len(self._header.headings) > 2 and _cell(row, min(self._header.headings)):
            self._last = None
            if ProductColumn.CATEGORY in self._columns or not self.is_whole:
                reading.skip(place, FileNote("not_a_product", text=filled[0]))
            else:
                self._category = re.sub(r"^[一二三四五六七八九十\d]+[、.]\s*", "", filled[0]).strip("【】[]")
                reading.warn(place, FileNote("taken_as_category", text=self._category))
        elif self._table.delimited and (any(row.cells[width:]) or len(row.cells) > max(width, self._usual_width)):
            raise BadCell("extra_cells")
        else:
            return True
        return False

    def _is_struck(self, row: Row) -> bool:
        return any((row.number, at) in self._table.struck for at in self._columns.get(ProductColumn.NAME, ()))

    def _offer(self, row: Row) -> OfferRow | None:
        offer = OfferRow(self._words(row), {}, self._table.at(row))
        last = self._last
        continues = ProductColumn.NAME in self._columns and not offer.text("name")
        above = last if continues and last and offer.text("id") in ("", last.text("id")) else None
        self._read_attributes(row, offer, above is not None)
        self._read_prices(row, offer)
        self._read_stock(row, offer)
        self._at = None
        if above:
            said = (*offer.attributes.values(), offer.text("sku"), offer.text("price"), *offer.fields.get("stock", ()))
            if not any(said):
                # Shopify gives each further picture a row.
                return None
            if not offer.text("sku") or offer.has_choices or offer.text("id"):
                _fill_down(offer, above)
                # A product's first row gives the status of them all.
                offer.withdrawn |= above.withdrawn and not self._text(row, ProductColumn.ON_SALE)
        if not any(offer.text(name) for name in ("id", "sku", "name")):
            raise BadCell("no_name")
        self._last = OfferRow(dict(offer.fields), offer.attributes, withdrawn=offer.withdrawn)
        if sale := offer.fields.pop("sale", ""):
            offer.fields["promotion"] = "; ".join(filter(None, (sale, offer.text("promotion"))))
        return offer

    def _words(self, row: Row) -> dict[str, Any]:
        fields: dict[str, Any] = {"category": self._category} if self._category else {}
        for meaning in self._columns:
            match meaning:
                case ProductColumn.ID | ProductColumn.SKU | ProductColumn.NAME:
                    text = " ".join(self._text(row, meaning).split())
                    if _ROUNDED.fullmatch(text):
                        raise BadCell("rounded", text)
                    # Exports keep a long number whole with an apostrophe.
                    text = text[1:] if re.fullmatch(r"['`]\d+", text) else text
                case ProductColumn.CATEGORY:
                    # A platform's number for a category says nothing.
                    levels = (part for part in self._texts(row, meaning) if not re.fullmatch(r"[\d,;]{5,}", part))
                    text = re.sub(r"\s*(?:>+|\n)\s*", "/", "/".join(levels))
                case ProductColumn.PROMOTION:
                    offers = (text for text in self._texts(row, meaning) if cells.in_stock(text) is not False)
                    text = "; ".join(offers)
                case ProductColumn.DESCRIPTION:
                    text = "\n".join(filter(None, map(cells.without_markup, self._texts(row, meaning))))[:LONGEST_TEXT]
                case ProductColumn.LINK | ProductColumn.PICTURE:
                    text = self._address(row, meaning)
                case _:
                    continue
            if len(text) > (most := LONGEST.get(meaning, LONGEST_TEXT)):
                raise BadCell("too_long", most=most)
            fields[meaning.value] = text
        for at in self._columns.get(ProductColumn.NAME, ()):
            if "](" in (linked := self._table.answers.get((row.number, at), "")) and not fields.get("link"):
                fields["link"] = cells.web_address(linked)
        return fields

    def _address(self, row: Row, meaning: ProductColumn) -> str:
        for at in self._columns[meaning]:
            if text := self._table.answers.get((row.number, at)) or self._checked(row, at, meaning):
                if address := cells.web_address(text):
                    return address
                self._reading.warn(self._place(row, at), FileNote("not_a_link", text=text[:60]))
        return ""

    def _read_attributes(self, row: Row, offer: OfferRow, continues: bool) -> None:
        attributes = offer.attributes
        for name_at, value_at in self._header.options:
            name = _cell(row, name_at) or (self._option_names.get(name_at, "") if continues else "")
            self._option_names[name_at] = name
            if (value := _cell(row, value_at)) and value != "Default Title":
                attributes[name := name or self._header.headings[value_at]] = value
                offer.options += (name,)
        for at in self._columns[ProductColumn.ATTRIBUTE]:
            heading, text = self._header.headings[at], self._checked(row, at, ProductColumn.ATTRIBUTE)[:LONGEST_TEXT]
            if at in self._paired and text and not _PAIR.sub("", text):
                pairs = {name.strip(): value.strip() for name, value in _PAIR.findall(text)}
                attributes |= pairs
                offer.options += tuple(pairs) if is_chosen(heading) else ()
            else:
                text = cells.plain_measure(text, heading, self._mark)
                attributes[heading] = "/".join(dict.fromkeys(filter(None, (attributes.get(heading), text))))

    def _read_prices(self, row: Row, offer: OfferRow) -> None:
        fields = offer.fields
        if named := self._text(row, ProductColumn.CURRENCY):
            self._reading.note_currency(cells.currencies_in(named) or (named.upper()[:8],), self._place(row, self._at))
        if ProductColumn.PRICE in self._columns:
            fields["price"] = self._price(row, ProductColumn.PRICE, offer)
            if fields["price"] == 0:
                self._reading.warn(self._place(row, self._at), FileNote("zero_price"))
                fields["price"] = None
        price = fields.get("price")
        if ProductColumn.MEMBER_PRICE in self._columns:
            if price and (share := cells.discount(self._text(row, ProductColumn.MEMBER_PRICE))):
                fields["member_price"] = _tidy((price * share).quantize(_CENT, ROUND_HALF_UP))
            else:
                fields["member_price"] = self._price(row, ProductColumn.MEMBER_PRICE, offer) or None
            if price and (fields["member_price"] or 0) > price:
                self._reading.warn(self._place(row, self._at), FileNote("member_dearer"))
        if ProductColumn.SALE_PRICE in self._columns:
            sale = self._price(row, ProductColumn.SALE_PRICE, offer)
            fields.setdefault("promotion", "")
            if sale and sale != price:
                fields["sale"] = f"{self._header.heading(ProductColumn.SALE_PRICE)} {sale}"

    def _price(self, row: Row, meaning: ProductColumn, offer: OfferRow) -> Decimal | None:
        for at in self._columns[meaning]:
            if text := self._checked(row, at, meaning):
                self._reading.note_currency(cells.currencies_in(text), self._place(row, at))
                amount, per = cells.price(*self._figure(row, at, text))
                heading = self._header.headings[at]
                if per and meaning is ProductColumn.PRICE:
                    offer.attributes["计价单位" if has_chinese(heading) else "Priced per"] = per
                if amount is not None:
                    return _tidy(amount * _scale(heading))
        return None

    def _read_stock(self, row: Row, offer: OfferRow) -> None:
        fields = offer.fields
        for at in self._columns.get(ProductColumn.STOCK, ()):
            text, heading = self._checked(row, at, ProductColumn.STOCK), self._header.headings[at]
            level = cells.stock_level(*self._figure(row, at, text))
            if level is None:
                offer.attributes["供货" if has_chinese(heading) else "Supply"] = text
            elif level.stock == 1 and re.search(r"(?i)^in.?stock|是否|有无", heading):
                level = StockLevel(in_stock=True)
            # A count says more than "in stock", and "out of stock" overrules it.
            so_far = fields.get("stock", StockLevel())
            if so_far == StockLevel() or (
                level and (level.in_stock is False or (so_far.in_stock and level.stock is not None))
            ):
                fields["stock"] = level or StockLevel()
        if ProductColumn.STOCK_TRACKER in self._columns and not self._text(row, ProductColumn.STOCK_TRACKER):
            fields["stock"] = StockLevel()
        if self._text(row, ProductColumn.STOCK_POLICY).lower() in ("continue", "true") and fields.get("stock") == (
            0,
            None,
        ):
            fields["stock"] = StockLevel()
        offer.withdrawn = bool(cells.on_sale(self._text(row, ProductColumn.WITHDRAWN)))
        for at in self._columns.get(ProductColumn.ON_SALE, ()):
            text = self._checked(row, at, ProductColumn.ON_SALE)
            if (selling := cells.on_sale(text)) is not None:
                offer.withdrawn |= not selling
            elif (known := cells.in_stock(text)) is None:
                offer.attributes[self._header.headings[at]] = text
            elif not known or fields.get("stock", StockLevel()) == StockLevel():
                fields["stock"] = StockLevel(in_stock=known)

    def _figure(self, row: Row, at: int, text: str) -> tuple[str, str]:
        """A cell's number as typed, and its decimal mark."""
        number = self._table.numbers.get((row.number, at))
        return (text, self._mark) if number is None or "%" in text else (plain_number(number), ".")

    def _checked(self, row: Row, at: int, meaning: ProductColumn) -> str:
        self._at = at
        text = _cell(row, at)
        if text[:1] in "#=E@_" and fault(text):
            cause = BadCell("picture" if "DISPIMG" in text.upper() else "cell_error", text)
            if meaning in _NEEDED:
                raise cause
            self._reading.warn(self._place(row, at), cause.cause)
            return ""
        return "" if cells.is_blank(text) else text

    def _texts(self, row: Row, meaning: ProductColumn) -> list[str]:
        texts = (self._checked(row, at, meaning) for at in self._columns.get(meaning, ()))
        return list(dict.fromkeys(filter(None, texts)))

    def _text(self, row: Row, meaning: ProductColumn) -> str:
        return self._checked(row, self._columns[meaning][0], meaning) if meaning in self._columns else ""

    def _place(self, row: Row, at: int | None) -> Place:
        file, sheet, _, unit, *_ = self._table.place
        # JSON has keys, and no column letters.
        column = "" if at is None else self._header.headings.get(at, "") if unit == "item" else column_name(at)
        return Place(file, sheet, row.number, unit, column)


def _cell(row: Row, at: int) -> str:
    cell = row.cells[at] if at < len(row.cells) else ""
    text = cell if isinstance(cell, str) else "/".join(cell)
    return text if text.isascii() else _INVISIBLE.sub("", text).strip()


def _fill_down(offer: OfferRow, above: OfferRow) -> None:
    """A row with no name is a variant of the one above, and leaves blank what is the same."""
    own = {"sku", "stock", *(("member_price", "sale") if offer.fields.get("price") else ())}
    offer.fields |= {name: value for name, value in above.fields.items() if name not in own and not offer.text(name)}
    offer.attributes |= {name: value for name, value in above.attributes.items() if not offer.attributes.get(name)}
    offer.continues = True


def _scale(heading: str) -> Decimal:
    if re.search(r"(?i)[(（/_ ](单位.)?(分|cents?|fen)\b", heading):
        return _CENT
    return Decimal(10_000 if "万" in heading else 1)


def _tidy(amount: Decimal) -> Decimal:
    """79.00 and 79 are stored alike, and a formula's 71.10000000001 is 71.1."""
    return Decimal(f"{round(amount, 4).normalize():f}")
