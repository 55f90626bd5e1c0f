"""Changing the catalogue: by a file, by some products, or back to an earlier version. These block."""

from collections.abc import Callable
from importlib.resources import files

from bot.catalogue import store
from bot.catalogue.checks import check_product
from bot.catalogue.store import ProductChanges, StoredCatalogue
from bot.refusal import Refusal
from bot.store.database import Database
from bot.wire.products import (
    ImportProgress,
    ProductChange,
    ProductEdits,
    ProductExport,
    ProductImport,
    ProductImportReport,
)
from graph.values import Language
from kb.files.notes import FileNote
from kb.files.products.read import MAX_PRODUCTS, read_products
from kb.files.products.reading import ProductReading
from kb.files.products.write import write_products
from kb.files.table import FileRefused, Place

_LISTED = 20
_USUAL_CURRENCY = {"zh": "CNY", "en": "USD"}


def import_file(
    db: Database,
    content: bytes,
    options: ProductImport,
    author: str,
    language: Language,
    progress: Callable[[ImportProgress], None] = lambda _: None,
) -> ProductImportReport:
    """All or nothing. `language` is the shop's."""
    progress(ImportProgress(stage="opening"))
    old, place = store.load(db), Place(options.name)
    if options.version not in (None, old.version):
        raise store.changed_meanwhile()
    reading = ProductReading(options.language or language, options.skip_bad_rows)
    try:
        products = read_products(
            options.name,
            content,
            old.products,
            reading,
            replace=options.replace,
            progress=lambda done, total: progress(ImportProgress(stage="reading", done=done, total=total)),
        )
        currency = _currency(old, reading, options, place, language)
    except FileRefused as error:
        cause = reading.worded(error.place, error.cause)
        raise Refusal("bad_file", FileNote("not_imported", cause=cause).worded(reading.language)) from error
    changes, version = store.changes_between(old.products, products), old.version
    if not options.dry_run and (any(changes) or currency != old.currency):
        progress(ImportProgress(stage="saving"))
        version = store.save(db, StoredCatalogue(version, currency, products), changes, author, options.name)
    return ProductImportReport(
        version=version,
        currency=currency,
        added=len(changes.added),
        changed=len(changes.changed),
        removed=len(changes.removed),
        unchanged=len(products) - len(changes.added) - len(changes.changed),
        skipped=len(reading.skipped),
        columns={heading: meaning.value for heading, meaning in reading.columns.items()},
        changes=_first_of(changes),
        warnings=reading.warnings,
        skipped_rows=reading.skipped[:_LISTED],
    )


def put(db: Database, edits: ProductEdits, author: str, language: Language) -> int:
    """Add or replace whole products, and remove others. Gives the version."""
    products, removed = edits.put, set(edits.remove)
    for product in products:
        check_product(product)
    old = store.load(db)
    kept = {product.id: product for product in (*old.products, *products) if product.id not in removed}
    if len(kept) > MAX_PRODUCTS:
        raise Refusal("too_large", FileNote("too_many_products", most=MAX_PRODUCTS))
    new = StoredCatalogue(old.version, old.currency or _USUAL_CURRENCY[language], list(kept.values()))
    changes = store.changes_between(old.products, new.products)
    note = ", ".join([*(product.id for product in products), *edits.remove][:3])
    return store.save(db, new, changes, author, note) if any(changes) else old.version


def restore(db: Database, version: int, author: str, seen: int | None = None) -> int:
    """Make a new version with an earlier one's products."""
    old, wanted = store.load(db), store.load(db, version)
    if seen not in (None, old.version):
        raise store.changed_meanwhile()
    changes = store.changes_between(old.products, wanted.products)
    return store.save(db, wanted._replace(version=old.version), changes, author, "", restored=version)


def export_file(db: Database, options: ProductExport, language: Language) -> bytes:
    language = options.language or language
    if options.template:
        examples = files("kb.files.products").joinpath(f"template.{language}.csv").read_bytes()
        products = read_products("template.csv", examples, (), ProductReading())
        return write_products(products, _USUAL_CURRENCY[language], options.format, language)
    stored = store.load(db)
    return write_products(stored.products, stored.currency, options.format, language)


def _currency(
    old: StoredCatalogue, reading: ProductReading, options: ProductImport, place: Place, language: Language
) -> str:
    signed = reading.currencies
    wanted = options.currency or (old.currency if old.products else "")
    if signed and wanted and wanted not in signed:
        if options.currency or not options.replace:
            raise FileRefused(place, FileNote("other_currency", one=signed[0], other=wanted))
        wanted = ""
    if signed or options.currency or (wanted and not options.replace):
        return wanted or signed[0]
    assumed = wanted or _USUAL_CURRENCY[language if reading.foreign_prices else "zh"]
    if reading.foreign_prices or assumed != _USUAL_CURRENCY["zh"]:
        reading.warn(place, FileNote("currency_assumed", currency=assumed))
    return assumed


def _first_of(changes: ProductChanges) -> list[ProductChange]:
    return [
        *(ProductChange(after=product) for product in changes.added[:_LISTED]),
        *(ProductChange(before=before, after=after) for before, after in changes.changed[:_LISTED]),
        *(ProductChange(before=product) for product in changes.removed[:_LISTED]),
    ]
