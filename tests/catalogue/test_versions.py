"""Imports are all or nothing, every worker takes them up, and they can be undone, on both databases."""

from decimal import Decimal

import pytest

from bot.catalogue import edits, store
from bot.catalogue.live import LiveGoods
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.connect import open_database
from bot.store.copy import copy_store
from bot.wire.products import ProductEdits, ProductImport
from kb.catalogue.product import Product

SHEET = "编号,名称,价格,库存\nA,猫粮,88,5\nB,猫砂,29.9,0\n"


def bring(db, sheet, **options):
    return edits.import_file(db, sheet.encode(), ProductImport(name="a.csv", **options), "lead", "zh")


def prices(db):
    return {product.id: product.price for product in store.load(db).products}


@pytest.fixture
def db(store):
    return store


async def test_a_catalogues_life(db, tmp_path):
    worker = LiveGoods(db)
    assert (bring(db, SHEET, dry_run=True).added, prices(db)) == (2, {})
    assert [bring(db, SHEET).version for _ in range(2)] == [1, 1]
    await worker.refresh()
    assert (worker.catalogue.get("B").price, worker.catalogue.currency) == (Decimal("29.9"), "CNY")

    for sheet, options, why in [
        ("编号,价格\nA,80\nB,便宜\n", {}, "第 3 行"),
        ("编号,价格\nA,$12\n", {}, "USD"),
        ("编号,价格\nA,80\n", {"version": 0}, "meanwhile"),
    ]:
        with pytest.raises(Refusal, match=why):
            bring(db, sheet, **options)
    assert prices(db) == {"A": 88, "B": Decimal("29.9")}

    report = bring(db, "id,name,price\nC,Leash,£9\n", replace=True, version=1)
    assert (report.removed, report.currency, prices(db)) == (2, "GBP", {"C": 9})
    assert "GBP" in bring(db, SHEET, replace=True, dry_run=True).warnings[0]
    (tmp_path / "copy").mkdir()
    with open_database(Settings(data=tmp_path / "copy")) as copy:
        copy_store(db, copy)
        assert (edits.restore(copy, 1, "lead"), store.load(copy).currency, prices(copy)["A"]) == (3, "CNY", 88)
    edits.restore(db, 0, "lead")
    await worker.refresh()
    assert worker.catalogue is None


def test_of_two_changes_at_once_one_is_refused_and_old_versions_go(db):
    bring(db, SHEET)
    seen = store.load(db)
    for stock in range(store.KEPT_VERSIONS):
        edits.put(db, ProductEdits(put=[Product(id="C", name="逗猫棒", stock=stock)], remove=["B"]), "erp", "zh")
    with pytest.raises(Refusal, match="meanwhile"):
        store.save(db, seen, store.changes_between((), ()), "late", "")
    assert (len(db.read_now(store.versions)), list(prices(db))) == (store.KEPT_VERSIONS, ["A", "C"])
    with pytest.raises(Refusal, match="no version 1"):
        edits.restore(db, 1, "lead")


@pytest.mark.parametrize("fault", [{"link": "javascript:alert(1)"}, {"price": -1}, {"name": " "}, {"category": "\0"}])
def test_a_product_sent_as_json_is_checked(fault):
    with pytest.raises(Refusal, match='product "A"'):
        edits.put(None, ProductEdits(put=[{"id": "A", "name": "猫粮"} | fault]), "erp", "zh")
