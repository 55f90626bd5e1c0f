import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph.interpret.details.entities import EntityFinder, half_width, taken_back


def found(text, **patterns):
    return [(one.entity.kind, one.entity.value) for one in EntityFinder(patterns).find(half_width(text))]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("麻烦看下订单58102937465到哪了", "58102937465"),
        ("订单号：５８１０２９３７４６５", "58102937465"),
        ("订单 5810 2937 465", "58102937465"),
        ("订单号是5810-2937–465。", "5810-2937-465"),
        ("订单261201-123456789012345", "261201-123456789012345"),
        ("where is #1042?", "1042"),
        ("订单911101081234567890", "911101081234567890"),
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
    assert found(f"我的订单{typed}有问题") == [("order", half_width(typed).replace(" ", ""))]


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
        "标价¥129900",
        "20000mAh的有吗",
        "验证码是482913",
        "卡号6222021234567890123",
        "我要打12315",
        "买了3件",
        "快递还在路上",
        "2-1-1502",
        "ticket #1042",
        "299元买的",
        "满99元包邮吗",
        "退2件",
        "我要退299元的那个",
        "两个一块退给我",
        "I paid $40 for it",
        "能不能快一点",
        "上周六下的单",
        "good morning",
        "你们公司在哪",
        "哪家快递公司",
        "可以寄到学校吗",
        "抬头写错了",
        "抬头可以改吗",
        "发票抬头是什么",
        "抬头改成公司",
        "收货人写错了",
        "名字印歪了",
        "收件人那栏空着",
        "只能寄到镇上的小区吗",
        "好大个公司",
        "服务器返回503",
        "要5个工作日",
        "收件人可以改吗",
        "收货人改成我妈",
        "the recipient is wrong",
        "is it good for Black Friday",
        "I need a 2 TB hard drive",
        "上海售后服务中心在哪",
        "身份证11010119900307777X",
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


@pytest.mark.parametrize(
    ("kind", "before", "value", "after"),
    [
        ("recipient", "收货人改成", "李娜", "吧"),
        ("recipient", "收件人：", "阿强", ""),
        ("recipient", "麻烦把联系人换成", "司马小光", "，谢谢"),
        ("recipient", "收货人名字写错了，应该是", "林晓", ""),
        ("company", "", "北京你我家居有限公司", ""),
        ("recipient", "", "王先生", "收"),
        ("recipient", "for ", "Jane Doe", ""),
        ("recipient", "change the recipient to ", "Mary-Ann O'Neil", " please"),
        ("recipient", "name: ", "jane doe", ""),
        ("company", "", "星河科技(上海)有限公司北京分公司", ""),
        ("company", "帮我开发票，抬头是", "杭州云栖网络技术有限公司", "，谢谢"),
        ("company", "抬头改成", "成都开元房地产开发有限责任公司", "可以吗"),
        ("company", "发票开给", "北京市明理律师事务所", ""),
        ("company", "我们公司叫", "一木设计工作室", ""),
        ("company", "", "南京市第三十九中学", ""),
        ("company", "抬头写", "深圳市南山区育才实验学校", ""),
        ("company", "", "中国建设银行股份有限公司苏州园区支行", ""),
        ("company", "", "海宁远山投资合伙企业(有限合伙)", ""),
        ("company", "开一张", "华为技术有限公司", "的发票"),
        ("company", "抬头：", "个人", ""),
        ("company", "發票抬頭：", "大同貿易股份有限公司", ""),
        ("company", "抬头：", "老王烧烤", " 谢谢"),
        ("company", "Please make the invoice out to ", "Acme Widgets, Inc.", ""),
        ("company", "Invoice ", "Smith & Sons (UK) Ltd", " please"),
        ("company", "company name: ", "Blue Fern", ", thanks"),
        ("company", "it's for ", "Star River Trading Co., Ltd.", ""),
        ("tax_id", "", "91310115MA1K3XYZ8Q", ""),
        ("tax_id", "税号", "911101081234567890", ""),
        ("tax_id", "纳税人识别号：", "110108123456789", "，谢谢"),
        ("tax_id", "税号是", "11010819800101123401", ""),
        ("tax_id", "VAT number ", "GB123456789", ""),
        ("email", "发到", "13912345678@example.com", "吧"),
        ("email", "use ", "a.b+c@mail.example.org", "."),
        ("time", "改到", "下周六上午", "送"),
        ("time", "", "明天下午三点以后", "都在家"),
        ("time", "昨天买的，约", "6月20号", "安装"),
        ("time", "", "周六或者周日", "都行"),
        ("time", "", "后天14:00-16:00", ""),
        ("time", "快递还在路上，", "3号", "能到吗"),
        ("time", "can you come ", "Friday after 5", "?"),
        ("time", "", "tomorrow between 2 and 4pm", " works"),
        ("time", "deliver on ", "June 20th", " please"),
    ],
)
def test_a_detail_is_found_whole_without_the_words_around_it(kind, before, value, after):
    assert found(before + value + after) == [(kind, value)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("降了30，退差价", "30"),
        ("退我15块", "15"),
        ("差价12.5元", "12.5"),
        ("三十块", "30"),
        ("补偿一百五", "150"),
        ("多收了两块五", "2.5"),
        ("便宜了一千零五元", "1005"),
        ("8元运费退给我", "8"),
        ("买的299现在269", "30"),
        ("299.9元买的，今天只要269了", "30.9"),
        ("买的299现在269，退我20就行", "20"),
        ("I want $20 back", "20"),
        ("refund me 1,200.50 dollars", "1200.5"),
        ("I paid $50 and now it's $39.99", "10.01"),
    ],
)
def test_an_amount_is_the_money_that_is_owed(text, value):
    assert found(text) == [("amount", value)]


def test_several_details_each_find_their_place():
    assert found("订单58102937465开票 星河科技有限公司 911101081234567890 发a@example.com") == [
        ("order", "58102937465"),
        ("company", "星河科技有限公司"),
        ("tax_id", "911101081234567890"),
        ("email", "a@example.com"),
    ]
    assert found("抬头星河科技有限公司税号9131 0115 ma1k 3xyz 8q") == [
        ("company", "星河科技有限公司"),
        ("tax_id", "91310115MA1K3XYZ8Q"),
    ]


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("不是58102937465，是58102937466", "58102937465"),
        ("明天不在家，改后天", "明天"),
        ("Monday, not Friday", "Friday"),
        ("原定周二，能改周四吗", "周二"),
    ],
)
def test_a_value_that_is_denied_is_taken_back(text, denied):
    typed = half_width(text)
    assert [one.entity.value for one in taken_back(typed, EntityFinder({}).find(typed))] == [denied]


PIECES = "北京 市 路 3号 楼 有限公司 抬头 收货人 张伟 退 30 块 明天 , ( - # \ue001 12 Oak St Flat Ltd 13912345678 發"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=25).map("".join))
def test_finds_are_in_order_apart_and_never_empty(text):
    finds = EntityFinder({}).find(text)
    edges = [0, *(edge for one in finds for edge in (one.start, one.end)), len(text)]
    assert edges == sorted(edges) and all(one.entity.value.strip() for one in finds)
