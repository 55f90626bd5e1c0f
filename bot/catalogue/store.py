"""The catalogue's versions. Each holds all of the products, and the latest is live."""

import time
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select

from bot.refusal import Refusal
from bot.store.database import Database
from bot.store.shared_state import upsert
from bot.store.tables.catalogue import catalogue_versions
from bot.wire.products import CatalogueVersion
from kb.catalogue.product import Product

KEPT_VERSIONS = 20
_c = catalogue_versions.c


class StoredCatalogue(NamedTuple):
    version: int = 0
    currency: str = ""
    products: Sequence[Product] = ()


class ProductChanges(NamedTuple):
    added: list[Product]
    changed: list[tuple[Product, Product]]
    removed: list[Product]


def changes_between(before: Iterable[Product], after: Iterable[Product]) -> ProductChanges:
    old = {product.id: product for product in before}
    added, changed = [], []
    for product in after:
        if (was := old.pop(product.id, None)) is None:
            added.append(product)
        elif was is not product and was != product:
            changed.append((was, product))
    return ProductChanges(added, changed, list(old.values()))


def current_version(conn: Connection) -> int:
    return conn.scalar(select(func.max(_c.version))) or 0


def versions(conn: Connection) -> list[CatalogueVersion]:
    """The latest first."""
    query = select(*(_c[name] for name in CatalogueVersion.model_fields)).order_by(_c.version.desc())
    return [CatalogueVersion(**row) for row in conn.execute(query).mappings()]


def load(db: Database, version: int | None = None) -> StoredCatalogue:
    """By default the latest. Version 0 is the empty catalogue that every shop begins with. This blocks."""
    query = select(_c.version, _c.currency, _c.body).order_by(_c.version.desc()).limit(1)
    row = db.read_now(
        lambda conn: conn.execute(query if version is None else query.where(_c.version == version)).first()
    )
    if row is None and version:
        raise Refusal("not_found", f"there is no version {version}; the last {KEPT_VERSIONS} are kept")
    if row is None:
        return StoredCatalogue()
    lines = zlib.decompress(row.body).splitlines()
    return StoredCatalogue(row.version, row.currency, [Product.model_validate_json(line) for line in lines])


def save(
    db: Database, new: StoredCatalogue, changes: ProductChanges, author: str, note: str, restored: int | None = None
) -> int:
    """Make the version after `new.version`, unless somebody has made it meanwhile. This blocks."""
    body = zlib.compress(b"\n".join(each.model_dump_json(exclude_defaults=True).encode() for each in new.products), 3)
    row = {name: len(products) for name, products in changes._asdict().items()} | {
        "version": new.version + 1,
        "author": author,
        "note": note,
        "restored": restored,
        "created_at": time.time(),
        "currency": new.currency,
        "products": len(new.products),
        "body": body,
    }

    def write(conn: Connection) -> None:
        adding = upsert(conn, catalogue_versions).on_conflict_do_nothing().returning(_c.version)
        if current_version(conn) != new.version or conn.scalar(adding, row) is None:
            raise changed_meanwhile()
        conn.execute(delete(catalogue_versions).where(_c.version <= new.version + 1 - KEPT_VERSIONS))

    db.write_now(write)
    return new.version + 1


def changed_meanwhile() -> Refusal:
    return Refusal("conflict", "the catalogue was changed meanwhile; try again")
