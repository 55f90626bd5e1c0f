"""What the columns of a sheet of goods mean."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from kb.files.table import Row, text_of
from kb.text import normalise


class ProductColumn(StrEnum):
    # The same in all of a product's rows.
    ID = "id"
    # One variant's own code.
    SKU = "sku"
    # Either of the two, as the other columns decide.
    CODE = "code"
    NAME = "name"
    CATEGORY = "category"
    PRICE = "price"
    MEMBER_PRICE = "member_price"
    # Beside a price, it is a promotion.
    SALE_PRICE = "sale_price"
    CURRENCY = "currency"
    STOCK = "stock"
    PROMOTION = "promotion"
    DESCRIPTION = "description"
    LINK = "link"
    PICTURE = "picture"
    ON_SALE = "on_sale"
    WITHDRAWN = "withdrawn"
    # Shopify's: whether stock is counted at all, and whether selling goes on at 0.
    STOCK_TRACKER = "stock_tracker"
    STOCK_POLICY = "stock_policy"
    ATTRIBUTE = "attribute"
    # The shop's own business, which customers must never be told, or a platform's bookkeeping.
    UNUSED = "unused"


# As `_name` leaves them. Where a sheet has two names for one thing, the earlier one here wins.
_NAMES = {
    ProductColumn.ID: "商品id 产品id 宝贝id 数字id spu spuid spu编码 款号 productid itemgroupid handle urlhandle numid",
    ProductColumn.SKU: "规格编码 sku编码 sku编号 skuid sku 规格id 商家sku sku商家编码 variantsku skucode variantid",
    ProductColumn.CODE: """编号 编码 货号 id 商家编码 代码 物料编码 料号 code no number itemid ref reference partnumber
        partno articlenumber styleno stylenumber outerid asin""",
    ProductColumn.NAME: "名称 品名 标题 名 名字 商品 产品 宝贝 货品 书名 菜名 款名 name title product item",
    ProductColumn.CATEGORY: """分类 类别 品类 类目 种类 店铺分类 店内分类 店铺类目 分组 类型 category categories type
        collection department""",
    ProductColumn.PRICE: """价格 售价 销售价 销售价格 现价 一口价 京东价 售卖价 卖价 零售价 零售价格 单价 销售单价
        价钱 价 price variantprice sellingprice unitprice retailprice regularprice
        标价 定价 原价 建议零售价 吊牌价 市场价 listprice rrp msrp""",
    ProductColumn.MEMBER_PRICE: """会员价 会员价格 vip价 vip价格 会员专享价 会员售价 会员单价 plus价 plus会员价 会员折扣
        memberprice membersprice vipprice membershipprice clubprice loyaltyprice""",
    ProductColumn.SALE_PRICE: """促销价 活动价 优惠价 折扣价 折后价 特价 秒杀价 到手价 券后价 saleprice specialprice
        promoprice discountprice discountedprice offerprice""",
    ProductColumn.CURRENCY: "币种 货币 currency currencycode",
    ProductColumn.STOCK: """库存 可售数量 可售库存 可用库存 库存数量 库存数 库存量 现货库存 当前库存 剩余库存 总库存
        现货 存货 余量 stock variantinventoryqty inventoryquantity inventory stockquantity stockqty stocklevel
        quantityavailable quantityinstock qtyinstock unitsinstock onhand qtyonhand available
        库存状态 库存情况 是否有货 有无现货 是否现货 有货 instock stockstatus availability 数量 quantity qty num""",
    ProductColumn.PROMOTION: """优惠 促销 活动 优惠活动 促销活动 优惠信息 促销信息 当前活动 当前优惠 折扣
        promotion promotions promo offer offers specialoffer deal deals discount""",
    ProductColumn.DESCRIPTION: """描述 卖点 简介 介绍 详情 说明 特点 特色 亮点 副标题 推荐理由 内容简介 description
        shortdescription body bodyhtml desc details summary highlights features sellingpoints subtitle""",
    ProductColumn.LINK: "链接 网址 链接地址 购买链接 详情页 详情链接 详情页链接 页面 link url page permalink",
    ProductColumn.PICTURE: """图片 主图 图片链接 图片地址 图片url 主图链接 主图地址 封面 封面图 缩略图 图 规格图片
        variantimage variantimageurl picture image images imageurl imagesrc imagelink pictureurl photo photourl img
        thumbnail""",
    ProductColumn.ON_SALE: """状态 上架状态 销售状态 售卖状态 上下架 上下架状态 是否上架 是否在售 上架 status published
        publishedononlinestore active enabled visible""",
    ProductColumn.WITHDRAWN: "是否下架 下架 是否停售 discontinued archived",
    ProductColumn.STOCK_TRACKER: "variantinventorytracker inventorytracker",
    ProductColumn.STOCK_POLICY: "variantinventorypolicy continuesellingwhenoutofstock",
}
_KNOWN = {name: (meaning, rank) for meaning, names in _NAMES.items() for rank, name in enumerate(names.split())}
# A heading that only ends like a known one counts where no other column has its meaning.
_ENDINGS = {
    ProductColumn.MEMBER_PRICE: re.compile("(会员|vip|member).*(价格?|price)$"),
    ProductColumn.PRICE: re.compile("(售价|价格|单价|官方价|官网价|门店价|日常价|含税价|price)$"),
    ProductColumn.STOCK: re.compile("(库存[数量]*|(剩余|在售|可售|现货)数量|stock)$"),
    ProductColumn.PROMOTION: re.compile("(?<!适用)(?<!适合)(优惠|促销|活动|promotions?)(方案|内容|说明)?$"),
    ProductColumn.DESCRIPTION: re.compile("(卖点|简介|介绍|描述|亮点|推荐语|description)$"),
    ProductColumn.CATEGORY: re.compile("(?<!颜色)(?<!安全)(分类|类别|品类|类目|category)(名称)?$"),
    ProductColumn.CODE: re.compile("(编号|编码|货号|(?<!bar)code|sku)$"),
    ProductColumn.NAME: re.compile("(?<!品牌)(?<!店铺)(?<!规格)(?<!厂家)(名称|品名|标题|[^别]名|name|title)$"),
    ProductColumn.PICTURE: re.compile("(图片?(链接|地址|url)?|image(url)?)$"),
    ProductColumn.LINK: re.compile("(?<!视频)(链接|网址|link|url)$"),
}
_GUESSED = 1000
_OWNER = re.compile("^(商品|产品|宝贝|货品|货物|图书|菜品|product|item|goods)")
_LEVEL = re.compile("[一二三四1-4]级(分类|类目|品类|类别)|[大中小子]类|子分类|sub(category)|category[1-4]")
_NUMBERED = re.compile(r"(图片|主图|image|picture|卖点|优惠)\d+")
_UNUSED = re.compile(
    "成本|进价|进货|采购|供货|供应商|毛利|利润|佣金|底价|最低售价|结算价|批发价|代理价|分销价|拿货|出厂价|内部|库位|货位|"
    "预警|安全库存|锁定|占用|(创建|更新|修改|[上下]架|导出)(时间|日期|人)|操作人|负责人|访客|浏览量|销售额|库存金额|"
    "^(序号|行号|排序|操作)$|(类目|分类|店铺|品牌|模[板版])id|"
    "^cost|cost$|costprice|purchaseprice|buyprice|supplier|margin|profit|markup|commission|wholesale|^internal|"
    "^private|reorder|^(created|updated)|lastmodified|^(row|index|position)$|"
    "^(variant|seo|googleshopping|included|tax|chargetax|unitprice.)|^image(position|alttext)|compareat|^giftcard$|"
    "^option.linkedto|fulfillment|requiresshipping|weightunit"
)
# Shopify's price for another market.
_MARKET_PRICE = re.compile(r"Price / \w")
# Taobao Assistant writes this column. Its others hold the platform's codes, which mean nothing to a customer.
_ALL_CODES = {"销售属性组合", "skuprops"}
_OPTION = re.compile(r"(?:option|attribute|规格|属性)项?(\d?)(name|values?|名称?|值)(\d?)")
_CHOSEN = re.compile(
    "颜色|色号|花色|配色|尺码|码数|鞋码|尺寸|规格|款式|口味|版本|套餐|colou?r|size|flavou?r|variant|option"
)
_REMARK = re.compile(r"[(\[【].*?[)\]】]", re.DOTALL)
_METAFIELD = re.compile(r"\s*\(product\.metafields\..*\)|^product\.metafields\.\w+\.")
_JOINED = (
    ProductColumn.STOCK,
    ProductColumn.PROMOTION,
    ProductColumn.DESCRIPTION,
    ProductColumn.PICTURE,
    ProductColumn.ON_SALE,
)
_CODES = (ProductColumn.ID, ProductColumn.SKU, ProductColumn.CODE)
_LEVELS_RANK = -1
_ROWS_ABOVE_A_HEADER = 30


@dataclass
class ProductHeader:
    row: Row
    headings: dict[int, str]
    # The best column first.
    columns: dict[ProductColumn, list[int]] = field(default_factory=dict)
    # Pairs of columns: one names an option, and the other gives its value.
    options: list[tuple[int, int]] = field(default_factory=list)
    hidden: list[int] = field(default_factory=list)
    # A heading that two columns have, where only one can be right.
    twice: str = ""

    @property
    def recognised(self) -> int:
        return len(self.columns.keys() - {ProductColumn.ATTRIBUTE, ProductColumn.UNUSED})

    def heading(self, meaning: ProductColumn) -> str:
        return self.headings[self.columns[meaning][0]] if meaning in self.columns else ""


def find_product_header(rows: Sequence[Row], hidden: Collection[int] = ()) -> ProductHeader | None:
    """Of the first rows that say which product a row is, the one with the most known headings."""
    headers = [_read_header(row, hidden) for row in rows[:_ROWS_ABOVE_A_HEADER]]
    usable = [h for h in headers if len(h.headings) > 1 and h.columns.keys() & {ProductColumn.NAME, *_CODES}]
    best = max(usable, key=lambda header: (header.recognised, len(header.headings)), default=None)
    # A header in two languages, or under a row of groups, ends with its second row.
    for header in usable:
        if best and header.row.number == best.row.number + 1 and header.recognised >= max(3, best.recognised - 2):
            return header
    return best


def is_chosen(heading: str) -> bool:
    """Whether a customer picks one of its values, as with colours and sizes."""
    return bool(_CHOSEN.search(heading.casefold()))


def _read_header(row: Row, hidden: Collection[int]) -> ProductHeader:
    texts = {at: " ".join(text_of(cell)[:200].split()).strip("*＊:： ") for at, cell in enumerate(row.cells) if cell}
    header = ProductHeader(row, {at: _METAFIELD.sub("", text) for at, text in texts.items() if text})
    names = {at: _name(_REMARK.sub("", normalise(heading))) for at, heading in header.headings.items()}
    header.options = _option_pairs(names)
    paired = {at for pair in header.options for at in pair}
    found = {at: _meaning(header.headings[at], name) for at, name in names.items() if at not in paired}
    other = ProductColumn.UNUSED if _ALL_CODES & set(names.values()) else ProductColumn.ATTRIBUTE
    for at, (meaning, rank) in sorted(found.items(), key=lambda item: (item[0] in hidden, item[1][1])):
        rivals = _CODES if meaning is ProductColumn.CODE else (meaning,)
        if rank == _GUESSED and meaning is not ProductColumn.UNUSED and header.columns.keys() & rivals:
            meaning = ProductColumn.ATTRIBUTE
        taken = header.columns.get(meaning, [])
        if at in hidden and (taken or meaning not in (ProductColumn.NAME, *_CODES)):
            header.hidden.append(at)
            continue
        if taken and meaning not in (*_JOINED, ProductColumn.ATTRIBUTE, ProductColumn.UNUSED) and rank != _LEVELS_RANK:
            if normalise(header.headings[at]) == normalise(header.headings[taken[0]]):
                header.twice = header.headings[at]
            meaning = ProductColumn.UNUSED if _MARKET_PRICE.match(header.headings[at]) else ProductColumn.ATTRIBUTE
        # Beside a column that plainly counts the stock, 数量 is how many a pack holds.
        if (
            taken
            and meaning is ProductColumn.STOCK
            and found[taken[0]][1] < _KNOWN["库存状态"][1] < _KNOWN["数量"][1] <= rank
        ):
            meaning = ProductColumn.ATTRIBUTE
        header.columns.setdefault(other if meaning is ProductColumn.ATTRIBUTE else meaning, []).append(at)
    # A row of goods may well end like a heading or two.
    if header.recognised < 3 and all(rank == _GUESSED for _, rank in found.values()):
        header.columns.clear()
    _settle(header, found)
    return header


def _settle(header: ProductHeader, found: dict[int, tuple[ProductColumn, int]]) -> None:
    columns = header.columns
    others = columns.setdefault(ProductColumn.ATTRIBUTE, [])
    if code := columns.pop(ProductColumn.CODE, None):
        free = next(
            (meaning for meaning in (ProductColumn.SKU, ProductColumn.ID) if meaning not in columns),
            ProductColumn.ATTRIBUTE,
        )
        columns.setdefault(free, []).extend(code)
    # Beside a former price, such as 原价, the sale price is what customers pay.
    former = [at for at in columns.get(ProductColumn.PRICE, ()) if _GUESSED > found[at][1] >= _KNOWN["标价"][1]]
    if ProductColumn.SALE_PRICE in columns and ProductColumn.PRICE not in columns:
        columns[ProductColumn.PRICE] = columns.pop(ProductColumn.SALE_PRICE)
    elif ProductColumn.SALE_PRICE in columns and former:
        columns[ProductColumn.PRICE] = [*columns.pop(ProductColumn.SALE_PRICE), *former]
        others.extend(former)
    others.sort()


def _option_pairs(names: dict[int, str]) -> list[tuple[int, int]]:
    halves: dict[str, dict[bool, int]] = {}
    for at, name in names.items():
        if found := _OPTION.fullmatch(name):
            halves.setdefault(name[:2] + found[1] + found[3], {})[found[2].startswith(("name", "名"))] = at
    return [(pair[True], pair[False]) for pair in halves.values() if len(pair) == 2]


def _meaning(heading: str, name: str) -> tuple[ProductColumn, int]:
    plain = normalise(heading)
    # "价格(会员)" is no ordinary price, and "价格(成本)" is none to tell.
    remark = _name("".join(_REMARK.findall(plain)))
    if name in _KNOWN and _KNOWN[name][0] is ProductColumn.PRICE and _UNUSED.search(remark):
        return ProductColumn.UNUSED, 0
    if _LEVEL.fullmatch(_OWNER.sub("", name)):
        return ProductColumn.CATEGORY, _LEVELS_RANK
    # "名称 / Name" is named twice, and "售价/元" has its unit.
    halves = map(_name, re.split(r"/|(?<=[^ -~]) ?(?=[a-z]{4})", _REMARK.sub("", plain)))
    names = [remark + name, name, *(() if _UNUSED.search(name) else halves)]
    names = [numbered[1] if (numbered := _NUMBERED.fullmatch(each)) else each for each in names]
    if _MARKET_PRICE.match(heading):
        return ProductColumn.PRICE, _KNOWN["regularprice"][1]
    for each in names:
        if known := _KNOWN.get(each) or _KNOWN.get(_OWNER.sub("", each)):
            # Alone, these two head a column of row numbers as often as one of codes.
            return (ProductColumn.UNUSED, 0) if each in ("no", "number") else known
    if not name or _UNUSED.search(name):
        return ProductColumn.UNUSED, _GUESSED
    likely = (meaning for meaning, ending in _ENDINGS.items() if len(name) < 24 and ending.search(name))
    return next(likely, ProductColumn.ATTRIBUTE), _GUESSED


def _name(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading)
