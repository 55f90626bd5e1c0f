"""A shop's own sheet gives the right products, or a message that names the place and the cause."""

import io
import json
from decimal import Decimal

import pytest
import xlsxwriter

from kb.catalogue.product import Product
from kb.files.products.read import read_products
from kb.files.products.reading import ProductReading
from kb.files.products.write import write_products
from kb.files.table import FileRefused

CLOTHES = """款号,商品名称,一级分类,二级分类,颜色,尺码,吊牌价,售价(元),VIP价,库存数量,面料,成本价,供应商
S01,亚麻衬衫,女装,衬衫,白色,M,399,"¥1,299.00",9折,3,亚麻,80,某厂
S01,亚麻衬衫,女装,衬衫,白色,L,399,1299元,9折,缺货,亚麻,80,某厂
,,,,黑色,M,,1399,,有货,,,
P02,直筒裤,女装,裤子,藏青,均码,299,199,,12件,棉,50,某厂
"""
SHOPIFY = """Handle,Title,Body (HTML),Vendor,Type,Published,Option1 Name,Option1 Value,Variant SKU,Variant Grams,\
Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,\
Image Src,Image Position,SEO Title,Cost per item,Price / Canada,Fill (product.metafields.custom.fill),Status
bag,Sleeping bag,<p>Warm &amp; light</p><p>Packs small</p>,Fell,Bags,TRUE,Length,Regular,B-R,900,shopify,4,deny,129.00,\
150,https://cdn.example/1.jpg,1,x,60,170,Down,active
bag,,,,,,,Long,B-L,990,shopify,0,deny,139.00,,https://cdn.example/2.jpg,2,,65,,,
bag,,,,,,,,,,,,,,,https://cdn.example/3.jpg,3,,,,,
map,Trail map,,Fell,Maps,TRUE,Title,Default Title,M-1,10,,0,deny,9.50,,,,,2,,,active
old,Old stove,,Fell,Stoves,TRUE,Size,S,O-S,10,shopify,1,deny,20,,,,,2,,,draft
old,,,,,,,M,O-M,10,shopify,1,deny,20,,,,,2,,,
"""


def read(content, known=(), name="goods.csv", reading=None, **options):
    data = content.encode() if isinstance(content, str) else content
    return {p.id: p for p in read_products(name, data, list(known), reading or ProductReading(), **options)}


def refusal(content, known=(), language="en", name="goods.csv"):
    reading = ProductReading(language)
    with pytest.raises(FileRefused) as refused:
        read(content, known, name, reading)
    return reading.worded(refused.value.place, refused.value.cause)


def forms(product):
    return [
        (form.label, form.price, form.stock if form.in_stock is None else form.in_stock) for form in product.forms()
    ]


def test_rows_that_share_an_id_are_variants_and_the_shops_own_figures_stay_out():
    shirt, trousers = read(CLOTHES).values()
    assert forms(shirt) == [("白色 M", 1299, 3), ("白色 L", 1299, False), ("黑色 M", 1399, True)]
    assert [form.member_price for form in shirt.forms()] == [Decimal("1169.1"), Decimal("1169.1"), None]
    assert (shirt.category, shirt.attributes) == ("女装/衬衫", {"吊牌价": "399", "面料": "亚麻"})
    assert (trousers.price, trousers.stock, trousers.variants) == (199, 12, ())
    assert trousers.attributes == {"颜色": "藏青", "尺码": "均码", "吊牌价": "299", "面料": "棉"}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("gb18030"),
        lambda text: text.replace('"¥1,299.00"', "１２９９").replace(",", "\t").encode("utf-16"),
        lambda text: text.replace(",", ";").replace('"¥1;299.00"', "1.299,00"),
        lambda text: "秋季商品表\n导出时间：2026-09-01,,\n\n" + text.replace("\n", "\r\n,,,\r\n") + "合计,,,,,,,,,15\n",
        lambda text: text + text.splitlines()[0] + "\n" + text.splitlines()[-1],
    ],
)
def test_a_sheet_reads_alike_however_it_was_saved(saved):
    assert read(saved(CLOTHES)) == read(CLOTHES)


def test_headings_that_only_end_like_known_ones():
    header = "课程编号,品牌名称,课程名称,所属分类,颜色分类,日常售价,金卡会员专属价,剩余数量,"
    header += "适用活动,本月活动,一句话卖点,供应商名称"
    assert read(f"{header}\nC1,山野,露营入门,户外,绿,300,270,8,徒步,两人九折,半天学会,某厂\n")["C1"] == Product(
        id="C1",
        name="露营入门",
        category="户外",
        price=300,
        member_price=270,
        stock=8,
        promotion="两人九折",
        description="半天学会",
        attributes={"品牌名称": "山野", "颜色分类": "绿", "适用活动": "徒步"},
    )


def test_a_shopify_export():
    bag, trail_map = read(SHOPIFY).values()
    assert forms(bag) == [("Regular", 129, 4), ("Long", 139, 0)]
    assert [variant.id for variant in bag.variants] == ["B-R", "B-L"]
    assert (bag.description, bag.picture) == ("Warm & light\nPacks small", "https://cdn.example/1.jpg")
    assert bag.attributes == {"Vendor": "Fell", "Fill": "Down"}
    # Its stock is not counted, so 0 does not mean sold out.
    assert (trail_map.price, trail_map.available, trail_map.variants) == (Decimal("9.5"), None, ())


def test_taobaos_two_headers_and_youzans_pairs():
    taobao = (
        "version 1.00\ntitle\tcid\tprice\tnum\tdescription\tskuProps\touter_id\tpost_fee\n"
        "宝贝名称\t宝贝类目\t宝贝价格\t宝贝数量\t宝贝描述\t销售属性组合\t商家编码\t平邮\n"
        "猫抓板\t50006298\t29.9\t58\t<p>瓦楞纸</p>\t1:2;\tC1\t0\n"
    )
    assert list(read(taobao.encode("utf-16")).values()) == [
        Product(id="C1", name="猫抓板", price=Decimal("29.9"), stock=58, description="瓦楞纸")
    ]
    youzan = "商品编码,商品名称,规格,规格编码,价格,库存\n"
    youzan += "F1,猫粮,口味:鸡肉;重量:2kg,F1-a,88,5\nF1,猫粮,口味:三文鱼;重量:2kg,F1-b,98,0\n"
    food = read(youzan)["F1"]
    assert (forms(food), food.attributes) == ([("鸡肉", 88, 5), ("三文鱼", 98, 0)], {"重量": "2kg"})


def test_namesakes_with_their_own_codes_are_variants_only_by_a_choice():
    assert forms(read("货号,品名,尺码,价格\nA-S,袜子,S,9\nA-M,袜子,M,10\n")["A-S"]) == [("S", 9, None), ("M", 10, None)]
    assert list(read("编号,书名,作者,定价\n1,诗选,甲,20\n2,诗选,乙,30\n")) == ["1", "2"]
    assert list(read("名称,口味,价格\n薯片,原味,5\n薯片,番茄,6\n")) == ["薯片"]


def test_a_workbook_is_read_as_its_author_sees_it_but_for_rounded_figures():
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet, whole = book.add_worksheet("红茶"), book.add_format({"num_format": '"¥"0;-0;"-"'})
        sheet.write_row(0, 0, ["名称", "规格", "价格", "库存", "到货渠道"])
        sheet.merge_range(1, 0, 2, 0, "正山小种")
        for row, (size, price, stock) in enumerate([("50g", 79.9, 0), ("100g", 149, 7)], 1):
            sheet.write_row(row, 1, [size, price, stock, "秘密"], whole)
        sheet.set_column(4, 4, None, None, {"hidden": True})
        sheet = book.add_worksheet("绿茶")
        sheet.write_row(0, 0, ["名称", "价格"])
        sheet.write_url(1, 0, "https://tea.example/2", string="龙井")
        sheet.write(1, 1, "120元/罐")
        book.add_worksheet("说明").write_row(0, 0, ["填表人", "日期"])
    black, green = read(output.getvalue(), name="tea.xlsx").values()
    assert (forms(black), black.attributes) == ([("50g", Decimal("79.9"), 0), ("100g", 149, 7)], {})
    assert (green.category, green.link, green.attributes) == ("绿茶", "https://tea.example/2", {"计价单位": "罐"})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A,Tent,1.299,1", 'row 2, column C: "1.299" could have a decimal mark'),
        ("A,Tent,79-99,1", "more than one price"),
        ("A,Tent,-5,1", "is not a price"),
        ("A,Tent,#REF!,1", "error #REF!"),
        ("A,Tent,1,299,1", "more cells than the header"),
        ("A,Tent,5,ask Sam", 'column D: "ask Sam" is not a stock level'),
        ("6.90123E+12,Tent,5,1", "rounded a long number"),
        ("A,Tent,5,1\nA,Stove,6,1", 'row 3: "A" is also the id of "Tent" in row 2'),
        ("A,Tent,5,1\nA,Tent,6,1", "tells the two apart"),
        ("A,Tent,$5,1\nB,Stove,€6,1", "in EUR, and others are in USD"),
        ("A,,5,1", 'no product "A"'),
    ],
)
def test_what_is_ambiguous_is_refused(row, message):
    assert message in refusal(f"id,name,price,stock\n{row}\n")


def test_numbers_are_read_by_the_sheets_own_decimal_mark():
    header = "Name;Price;In stock;Quantity;Weight (g);Volume;Heights;Release date\n"
    flask = read(header + "Flask;1.249,50;yes;1.500;1.200;0,75 l;160,165;46096\n")["Flask"]
    assert (flask.price, flask.stock) == (Decimal("1249.5"), 1500)
    assert list(flask.attributes.values()) == ["1200", "0.75 l", "160,165", "2026-03-15"]


def test_messages_are_in_the_readers_language():
    assert refusal("名称,价格\n茶,很贵\n", language="zh").startswith("goods.csv，第 2 行，B 列：“很贵”不是价格")
    assert refusal(b"PK\x03\x04", language="zh") == "goods.csv：文件已损坏或不完整，请重新保存或下载"


def test_a_sheet_of_figures_changes_only_what_it_names():
    old = read(SHOPIFY)
    new = read("SKU,Stock\nB-L,9\nM-1,2\n", old.values())
    assert forms(new["bag"]) == [("Regular", 129, 4), ("Long", 139, 9)]
    assert new["map"] == old["map"].model_copy(update={"stock": 2})
    assert read("id,promotion\nbag,Free liner\n", old.values())["bag"] == old["bag"].model_copy(
        update={"promotion": "Free liner"}
    )
    assert "say which one" in refusal("id,stock\nbag,5\n", old.values())
    assert list(read("id,status\nbag,archived\n", old.values())) == ["map"]


def test_replacing_spares_the_product_of_a_bad_row():
    old, reading = read(CLOTHES), ProductReading(skip_bad_rows=True)
    new = read("款号,名称,价格\nP02,直筒裤,一百\nN03,围巾,59\n", old.values(), reading=reading, replace=True)
    assert (new.keys(), new["P02"], len(reading.skipped)) == ({"P02", "N03"}, old["P02"], 1)
    slip = CLOTHES.replace(",1399,", ",千三,")
    assert read(slip, old.values(), reading=ProductReading(skip_bad_rows=True)) == old


@pytest.mark.parametrize("form", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("language", ["zh", "en"])
def test_an_export_comes_back_the_same(form, language):
    products = read(CLOTHES) | read(SHOPIFY) | read('编号,名称,价格,备注\n007,=1+1,1.2340,"@a\nb"\n')
    written = write_products(list(products.values()), "CNY", form, language)
    assert read(written, name=f"out.{form}") == products
    assert read(written, products.values(), f"out.{form}") == products
    assert form != "csv" or b",=1+1" not in written


def test_records_in_a_wrapper():
    records = {"code": 0, "data": {"list": [{"商品名称": "狗绳", "商品ID": 12345678901234567890, "售价": 19.9}]}}
    assert read(json.dumps(records), name="a.json")["12345678901234567890"].price == Decimal("19.9")
