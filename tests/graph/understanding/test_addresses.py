import pytest

from graph.interpret.details.entities import half_width
from graph.interpret.details.revision import revised
from tests.graph.understanding.test_entities import found

CHINESE = """
南京市玄武区中山路18号德基广场二期 3-2-501
北京市朝阳区望京街道阜通东大街6号院方恒国际A座1208
上海市徐汇区漕溪北路595弄12号302室
广东省深圳市南山区科技园南区高新南七道12号惠恒大楼二期5F
浙江省 杭州市 余杭区 五常街道 文一西路969号 3号楼 小邮局
四川省,成都市,武侯区,天府三街199号,太平洋保险金融大厦C区15层
河南省周口市太康县马厂镇李庄村三组
河南省周口市太康县马厂镇前何
湖南省邵阳市隆回县滩头镇石塘村5组17号村委会对面
云南省大理白族自治州宾川县鸡足山镇沙址村小卖部旁边
内蒙古自治区锡林郭勒盟正蓝旗上都镇青格勒图嘎查
新疆维吾尔自治区乌鲁木齐市天山区解放南路88号
武汉市洪山区珞喻路1037号华中科技大学韵苑23栋415
清华大学紫荆公寓3号楼512B
西安电子科技大学南校区竹园公寓2号楼菜鸟驿站
广州市天河区珠江新城华夏路10号富力中心28楼2801-2803 星河科技有限公司 财务部
苏州工业园区星湖街328号创意产业园9-301
杭州西湖文三路100号东门丰巢快递柜
成都高新区天府软件园D区6栋(南门进)
重庆市渝北区龙溪街道金龙路2号 龙湖水晶郦城 4-12-3
天津市南开区卫津路92号第九教学楼收发室
碧桂园3栋2单元502
安徽阜阳临泉县姜寨镇 大王庄
深圳龙岗坂田星河基地F区
桃園市中壢區中大路300號
万科金色家园二期12幢1单元1101室
合肥市蜀山区长江西路与科学大道交叉口向南200米路东
佛山市顺德区北滘镇美的大道6号美的总部大楼B区
长沙市岳麓区麓山南路932号中南大学本部升华公寓14栋
沈阳市和平区三好街90号甲5号百脑汇1楼A12
青岛市市南区香港中路76号颐中皇冠假日酒店前台
厦门市思明区软件园二期望海路25号之一 302单元
北京市东城区南锣鼓巷帽儿胡同13号后院西屋
东莞市长安镇乌沙社区振安中路3号 永达五金厂 门卫室
昆明市五华区青年路389号志远大厦18楼 邮编650021
香港九龍尖沙咀彌敦道132號美麗華大廈12樓1203室
香港新界沙田第一城32座15樓C室
香港中環皇后大道中99號中環中心45樓
台北市大安區忠孝東路四段216巷27弄5號3樓之2
新北市板橋區文化路一段188號12樓
106台北市大安區復興南路二段45號
澳門氹仔孫逸仙博士大馬路88號濠景花園21座9樓F
中国江苏省无锡市滨湖区蠡湖大道1800号
""".strip().splitlines()
WESTERN = """
1600 Main St., Suite 200, Springfield, IL 62701
221B Baker Street, London NW1 6XE
350 Fifth Avenue, 21st Floor, New York, NY 10118
742 Evergreen Terrace Apt 4B Portland OR 97205
88 N. Lake Shore Dr. #1204, Chicago, IL 60611-2207, USA
12 W 34th St, New York, NY 10001
9 Kestrel Loop, Boise, ID 83702
4100 El Camino Real, Palo Alto, CA 94306
PO Box 417, Marfa, TX 79843
1200 Pennsylvania Ave NW, Washington, DC 20004
45 maple drive, austin, tx 78701
Flat 3, Rose Court, 14 Albert Road, Brighton BN1 3RL
Rose Cottage, Mill Lane, Little Snoring, Norfolk NR21 0AA
7 Grey Street, Newcastle upon Tyne, NE1 6EE, United Kingdom
12 high street, leeds ls1 4ab
Unit 5, Riverside Business Park, 20 Dock Road, Liverpool L3 4BQ
3 St. John's Close, Stratford-upon-Avon CV37 6AB
Room 214, Baker Hall, 500 College Ave, Ithaca, NY 14850
Flat B, 12/F, Tower 2, Taikoo Shing, Quarry Bay, Hong Kong
2/15 George Street, Parramatta NSW 2150, Australia
100 Queen St W, Toronto, ON M5H 2N2, Canada
No. 18 Zhongshan Road, Xuanwu District, Nanjing
27 Elm Road
500 Terry A Francois Blvd, San Francisco, California 94158
The Old Rectory, Church Lane, Bibury, GL7 5NR
""".strip().splitlines()
AROUND_CHINESE = [
    ("", ""),
    ("帮我改到", "吧，谢谢"),
    ("地址写错了，应该是", "，麻烦尽快发货"),
    ("新地址：", " 周末家里没人"),
    ("我搬家了 寄到", "可以吗"),
    ("收货地址改成", "。东西别放门口"),
    ("地址换一下 ", ""),
    ("", "，原来那个不住了"),
]
AROUND_WESTERN = [
    ("", ""),
    ("Please send it to ", " instead."),
    ("My new address is ", ". Can you update the order?"),
    ("I moved, ship to ", ", thanks"),
    ("Address: ", " and leave it with the porter"),
]


@pytest.mark.parametrize("address", CHINESE + WESTERN)
def test_an_address_is_kept_whole_alone_and_in_a_sentence(address):
    for before, after in AROUND_CHINESE if address in CHINESE else AROUND_WESTERN:
        details = [detail for detail in found(before + address + after) if detail[0] != "time"]
        assert details == [("address", half_width(address))], before + after


@pytest.mark.parametrize("address", CHINESE)
@pytest.mark.parametrize(
    "block",
    [
        "{a} 张伟 13912345678",
        "张伟，13912345678，{a}",
        "收货人：张伟\n电话：139 1234 5678\n地址：{a}",
        "{a}，张伟收，电话13912345678",
    ],
)
def test_a_pasted_block_gives_recipient_phone_and_address(address, block):
    expected = {"recipient": "张伟", "phone": "13912345678", "address": half_width(address)}
    assert sorted(found(block.format(a=address))) == sorted(expected.items())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("幸福小区3号楼202李娜13912345678", ["幸福小区3号楼202", "李娜", "13912345678"]),
        ("样例路12号王先生收", ["样例路12号", "王先生"]),
        ("样例路12号，20号送", ["样例路12号", "20号"]),
        ("样例路12号东西坏了", ["样例路12号"]),
        ("样例路12号 订单58102937465", ["样例路12号", "58102937465"]),
        ("把样例路12号改成示范街8号", ["样例路12号", "示范街8号"]),
        (
            "收货人: 欧阳小兰\n手机号码: 13912345678\n所在地区: 浙江省杭州市西湖区\n详细地址: 文三路100号 2-1-1502",
            ["欧阳小兰", "13912345678", "浙江省杭州市西湖区 文三路100号 2-1-1502"],
        ),
        (
            "Jane Doe, 27 Elm Road, Leeds LS1 4AB, 07700 900123",
            ["Jane Doe", "27 Elm Road, Leeds LS1 4AB", "07700900123"],
        ),
        (
            "9 Oak St, Salem, OR 97301 for Jane Doe (503) 555-0142",
            ["9 Oak St, Salem, OR 97301", "Jane Doe", "5035550142"],
        ),
        ("27 Elm Road, nobody is in before noon", ["27 Elm Road", "before noon"]),
    ],
)
def test_an_address_ends_where_something_else_begins(text, expected):
    assert [value for _, value in found(text)] == expected


@pytest.mark.parametrize(
    ("address", "text", "expected"),
    [
        ("样例路8号", "2-1-1502", "样例路8号 2-1-1502"),
        ("样例路8号 3-2-501", "不对，是2-1-1502", "样例路8号 2-1-1502"),
        ("样例路8号3号楼2单元501", "2-1-1502室", "样例路8号 2-1-1502室"),
        ("样例路8号 3-2-501", "是9号", "样例路9号 3-2-501"),
        ("9 Oak St, Salem", "sorry, Apt 4B", "9 Oak St, Apt 4B, Salem"),
        ("9 Oak St, Apt 4B, Salem", "it's apt 5", "9 Oak St, apt 5, Salem"),
        ("样例路8号", "261201-123456789012345", None),
    ],
)
def test_a_flat_joins_the_address_or_replaces_its_flat(address, text, expected):
    assert revised(address, text) == expected
