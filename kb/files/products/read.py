"""Read a file of goods into a catalogue, or refuse it with the place and the cause."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kb.catalogue.product import Product
from kb.files.delimited import first_rows, read_delimited
from kb.files.notes import FileNote
from kb.files.opening import TABLES, check_size, decode, is_records, is_workbook, refuse_web_page
from kb.files.products.headings import ProductColumn, find_product_header
from kb.files.products.merge import ProductMerge
from kb.files.products.offers import SKU, OfferRow
from kb.files.products.reading import ProductReading
from kb.files.products.rows import ProductSheet
from kb.files.records import read_records
from kb.files.table import FileRefused, Place, Row, Table, text_of

MAX_PRODUCTS = 200_000
_UNNAMED_SHEET = re.compile(r"(sheet|工作表|表|商品|产品|products?)\s*\d*", re.IGNORECASE)
_ROWS_A_REPORT = 500


def read_products(
    name: str,
    data: bytes,
    known: Sequence[Product],
    reading: ProductReading,
    *,
    replace: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Product]:
    """The whole catalogue as it would be after this file. `progress` is told of rows."""
    place = Place(name)
    sheets = _sheets(_tables(data, place, reading), place, reading)
    total, done = sum(len(sheet.body) for sheet in sheets), 0

    def counted(sheet: ProductSheet) -> Iterator[OfferRow]:
        for number, offer in enumerate(sheet.offers(), done):
            if not number % _ROWS_A_REPORT:
                progress(number, total)
            yield offer

    merge = ProductMerge(() if replace else known, reading)
    for sheet in sheets:
        merge.add_sheet(counted(sheet), whole=sheet.is_whole)
        done += len(sheet.body)
    if not merge.listed:
        raise FileRefused(place, FileNote("no_products"))
    for product in known if replace and reading.spared else ():
        if reading.spared & {product.id, product.name, *(variant.id for variant in product.variants)} - {""}:
            merge.products[product.id] = product
    if len(merge.products) > MAX_PRODUCTS:
        raise FileRefused(place, FileNote("too_many_products", most=MAX_PRODUCTS))
    progress(total, total)
    reading.finish(place)
    return list(merge.products.values())


def _tables(data: bytes, place: Place, reading: ProductReading) -> list[Table]:
    suffix = Path(place.file).suffix.lower()
    if suffix not in (*TABLES, ".txt", ""):
        raise FileRefused(place, FileNote("not_a_table"))
    check_size(data, place)
    if is_workbook(data):
        from kb.files.workbook import read_workbook

        return read_workbook(data, place, reading)
    text = decode(data, place)
    if is_records(text, suffix):
        return [read_records(text, place, lambda value: _records(value, place))]
    refuse_web_page(text, place)
    samples = first_rows(text)
    return [read_delimited(text, place, max(samples, key=lambda separator: _merit(samples[separator])))]


def _merit(rows: list[Row]) -> tuple[int, int]:
    header = find_product_header(rows)
    return (header.recognised, len(header.headings)) if header else (0, len(rows[0].cells) if rows else 0)


def _sheets(tables: list[Table], place: Place, reading: ProductReading) -> list[ProductSheet]:
    headers = [find_product_header(table.rows, table.hidden_columns) for table in tables]
    if not any(headers):
        first = next((row for table in tables for row in table.rows), None)
        found = ", ".join(text_of(cell) for cell in first.cells if cell)[:200] if first else ""
        raise FileRefused(place, FileNote("no_header", found=found) if first else FileNote("no_products"))
    named = sum(bool(header and ProductColumn.PRICE in header.columns) for header in headers) > 1
    sheets = []
    for table, header in zip(tables, headers, strict=True):
        # Beside a sheet of goods, one with names and no figures is a list of something else.
        figures = header and header.columns.keys() & {
            ProductColumn.PRICE,
            ProductColumn.STOCK,
            ProductColumn.ID,
            ProductColumn.SKU,
        }
        if header is None or (not figures and sum(map(bool, headers)) > 1):
            reading.skip(table.place, FileNote("not_products"))
        else:
            is_category = (
                named
                and ProductColumn.CATEGORY not in header.columns
                and not _UNNAMED_SHEET.fullmatch(table.place.sheet)
            )
            sheets.append(ProductSheet(table, header, table.place.sheet if is_category else "", reading))
    # Those that describe products go before those that only add figures to them.
    return sorted(sheets, key=lambda sheet: not sheet.is_whole)


def _records(value: Any, place: Place) -> list[Any]:
    """A row for each product or variant in a list, or in a wrapper such as {"items": [...]}."""
    if isinstance(value, list):
        return [row for item in value for row in ([item] if isinstance(item, list) else _records(item, place))]
    if not isinstance(value, dict):
        raise FileRefused(place, FileNote("not_a_record"))
    lists = [held for key, held in value.items() if key != "variants" and isinstance(held, list | dict) and held]
    # A wrapper may have a `code`, but hardly anything else that a product has.
    if lists and _merit([Row(0, [key for key in value if key != "code"])])[0] == 0:
        return _records(max(lists, key=lambda held: isinstance(held, list)), place)
    variants = value.get("variants")
    if not (isinstance(variants, list) and variants and all(isinstance(each, dict) for each in variants)):
        return [_flat(value)]
    return [
        _flat(value) | _flat({SKU if key == "id" else key: v for key, v in each.items() if v != ""})
        for each in variants
    ]


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    inner = {key: value for held in record.values() if isinstance(held, dict) for key, value in held.items()}
    return inner | {key: held for key, held in record.items() if key != "variants" and not isinstance(held, dict)}
