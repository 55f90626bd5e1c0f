import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.interpret.details.entities import EntityFinder, half_width


def found(text, **patterns):
    return [(one.entity.kind, one.entity.value) for one in EntityFinder(patterns).find(half_width(text))]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("麻烦看下订单58102937465到哪了", "58102937465"),
        ("订单号：５８１０２９３７４６５", "58102937465"),
        ("订单 5810 2937 465", "58102937465"),
        ("订单号是5810-2937–465。", "58102937465"),
        ("訂單編號0005810293", "0005810293"),
        ("订单9223372036854775809", "9223372036854775809"),
        ("58102937465这单", "58102937465"),
        ("订单58102937465 2件", "58102937465"),
        ("订单号\n58102\u200b937465", "58102937465"),
        ("my order number is 58102937465.", "58102937465"),
        ("order58102937465", "58102937465"),
        ("Order #1001", "1001"),
        ("order no. ord-2031-77", "ORD-2031-77"),
        ("订单号15810293746", "15810293746"),
    ],
)
def test_an_order_number_is_found_as_people_type_it(text, value):
    assert found(text) == [("order", value)]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("0123456789", min_size=10, max_size=24), st.sampled_from(["", " ", "-", "\u3000"]), st.booleans())
def test_an_order_number_keeps_every_digit_however_it_is_grouped(digits, gap, wide):
    typed = gap.join(digits[at : at + 5] for at in range(0, len(digits), 5))
    if wide:
        typed = typed.translate(str.maketrans("0123456789", "０１２３４５６７８９"))
    assert found(f"我的订单{typed}有问题") == [("order", digits)]


@pytest.mark.parametrize(
    "text", ["15912345678", "电话159 1234 5678", "+86 159-1234-5678", "下订单用的手机号是8615912345678"]
)
def test_a_phone_number_is_not_an_order_number(text):
    assert found(text) == [("phone", "15912345678")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("58102937465", [("number", "58102937465")]),
        ("我的手机坏了，58102937465", [("number", "58102937465")]),
        ("尾号5678", [("number", "5678")]),
        ("快递单号773012345678901", [("tracking", "773012345678901")]),
        ("sf 1234 5678 9012到哪了", [("tracking", "SF123456789012")]),
        ("1Z999AA10123456784", [("tracking", "1Z999AA10123456784")]),
        ("kt-20和KT 30哪个大", [("product", "KT-20"), ("product", "KT30")]),
        ("订单58102937465和58102937466", [("order", "58102937465"), ("order", "58102937466")]),
        ("58102937465 58102937466", [("number", "58102937465"), ("number", "58102937466")]),
        ("159 1234 5678 订单58102937465", [("phone", "15912345678"), ("order", "58102937465")]),
    ],
)
def test_a_number_gets_its_kind_from_its_shape_or_the_words_beside_it(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2031-08-15买的",
        "花了128000元",
        "¥129900",
        "20000mAh的有吗",
        "验证码是482913",
        "卡号6222021234567890123",
        "我要打12315",
        "买了3件",
        "快递还在路上，3号能到吗",
        "到杭州市西湖区了",
        "it has been 3 days on the way",
    ],
)
def test_dates_amounts_secrets_and_places_are_not_details(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("before", "address", "after"),
    [
        ("", "南京市鼓楼区中山北路200号", ""),
        ("帮我改到", "上海浦东新区世纪大道100号", "吧，谢谢"),
        ("新地址：", "浙江省 宁波市 海曙区 柳汀街 12号 3栋2单元501", ""),
        ("寄到", "幸福小区3号楼202", "可以吗"),
        ("send it to ", "221B Baker Street, London NW1 6XE", " please"),
    ],
)
def test_an_address_is_cut_from_the_words_around_it(before, address, after):
    assert found(before + address + after) == [("address", address)]


def test_a_shops_pattern_names_a_number_and_keeps_its_dashes():
    assert found("看下310815-4471920", order=r"\d{6}-\d{7}") == [("order", "310815-4471920")]


def test_a_shops_pattern_fits_a_number_typed_in_groups():
    assert found("8812 3456 78", order=r"88\d{8}") == [("order", "8812345678")]


def test_a_shop_adds_a_kind_of_its_own():
    assert found("激活码LIC/AB12不能用", licence=r"LIC/\w{4}") == [("licence", "LIC/AB12")]
