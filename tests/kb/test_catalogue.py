import random
from decimal import Decimal

import pytest

from kb.catalogue.index import Catalogue
from kb.catalogue.product import Product, Variant
from kb.catalogue.quantities import quantities
from kb.catalogue.search import Ranking, Search, Want, find
from kb.catalogue.text_index import TextIndex, atoms
from kb.entry import Entry, check_entry
from kb.text import normalise


def read(text, heading=""):
    return [(each.dimension, *each.limits) for each in quantities(normalise(text), normalise(heading))]


@pytest.mark.parametrize(
    "same",
    [
        ("1.5L", "1500ml", "一点五升", "1.5 litres", "１５００毫升"),
        ("一斤半", "750g", "0.75公斤", "1.5斤"),
        ("二两", "100克", "0.1kg"),
        ("两万毫安", "2万mAh", "20,000mAh", "20Ah"),
        ("1米8", "一米八", "180cm", "1800 mm"),
        ("两年", "24个月", "2 years"),
        ("三到五人", "3-5人", "3~5个人", "3 to 5 people"),
        ("500g-1kg", "1到2斤"),
        ("两百以内", "不超过200", "≤200", "under 200", "预算200", "200以下"),
    ],
)
def test_one_amount_reads_the_same_however_it_is_written(same):
    assert len({tuple(read(text)) for text in same}) == 1 and read(same[0])


def test_a_bare_number_takes_the_unit_of_its_heading_or_of_the_last_side():
    assert read("1.5", "容量（L）") == read("1500ml")
    assert read("256G", "机身存储") == read("256GB") != read("256G", "重量")
    assert read("120×60cm") == read("1.2m 600mm")


@pytest.mark.parametrize("text", ["K17", "QH-200", "IPX7", "十分好用", "看一下", "this one", "4K"])
def test_codes_and_idioms_are_no_amounts(text):
    assert read(text) == []


def test_the_index_finds_what_a_scan_finds():
    chance = random.Random(7)
    words = [*"红茶绿杯子套装", "pro", "12", "cup"]
    texts = [[chance.choice(words) for _ in range(chance.randrange(7))] for _ in range(1200)]
    index = TextIndex(["".join(f" {word} " if word.isascii() else word for word in text) for text in texts])
    for _ in range(200):
        phrase = [chance.choice(words) for _ in range(chance.randrange(1, 5))]
        holding = {at for at, text in enumerate(texts) if f" {' '.join(phrase)} " in f" {' '.join(text)} "}
        assert set(index.holding(phrase).tolist()) == holding


def test_a_latin_word_is_matched_whole():
    index = TextIndex(["k17 pro", "k170", "cups", "cupboard"])
    assert [index.holding(atoms(each)).tolist() for each in ("k17", "k-17pro", "cup")] == [[0], [0], [2]]


def test_amounts_rank_across_units_and_a_denied_word_is_no_match():
    catalogue = Catalogue(
        Product(id=name, name=name, attributes={"容量": size}, description=words)
        for name, size, words in [("a", "1.5L", "不含酒精"), ("b", "600ml", "含酒精"), ("c", "2升", "")]
    )
    smallest = Search(ranking=Ranking(heading="容量", dimension="volume"))
    alcohol = Want(said="", words=("酒精",), strict=True)
    searches = (smallest, Search(wants=(alcohol,)), Search(wants=(alcohol.model_copy(update={"negated": True}),)))
    assert [find(catalogue, each, False).places.tolist() for each in searches] == [[1, 0, 2], [1], [0]]


def test_a_dearer_variant_does_not_get_the_products_member_price():
    variants = (Variant(options={"size": "M"}), Variant(options={"size": "XL"}, price=Decimal(80)))
    shirt = Product(id="s", name="shirt", price=Decimal(60), member_price=Decimal(50), variants=variants)
    assert [form.price_for(True) for form in shirt.forms()] == [50, 80]


def test_a_product_is_found_by_its_page_and_by_no_other():
    links = {"a": "https://www.shop.example/item?id=1", "b": "/goods/b"}
    catalogue = Catalogue(Product(id=name, name=name, link=link) for name, link in links.items())
    pages = ("http://m.shop.example/item?from=x&id=1#top", "https://shop.example/goods/b/?x=1")
    assert [catalogue.at(page).id for page in pages] == ["a", "b"]
    assert not any(map(catalogue.at, ("https://shop.example/item?id=12", "https://shop.example/", "http://[", "")))


def test_an_answer_differs_by_tier_and_must_have_one_for_everybody():
    entry = Entry(id="1", question="运费", answer="满99包邮。\n[tier: vip, enterprise]\n会员一律包邮。")
    assert [entry.answer_in("zh", tier) for tier in ("standard", "vip")] == ["满99包邮。", "会员一律包邮。"]
    with pytest.raises(ValueError, match="everybody"):
        check_entry(entry.model_copy(update={"answer": "[tier: vip] 包邮"}))
