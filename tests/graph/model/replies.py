"""Replies that a model might write from the demo shop's FAQ, model-written and model-labelled.

Each row is the start of the FAQ question that answers, what the customer asked, and the reply.
"""

import csv
import io
from importlib.resources import files

from graph.model.values import Passage, Question, Sources
from kb.text import has_chinese

FAQ = list(csv.reader(io.StringIO(files("bot.demo").joinpath("faq.csv").read_text("utf-8"))))[1:]


def setting(start, asked):
    """The question, and five candidates: the right entry among its neighbours."""
    language = "zh" if has_chinese(asked) else "en"
    index = next(number for number, row in enumerate(FAQ) if row[1].startswith(start))
    rows = [FAQ[(index + step) % len(FAQ)] for step in (1, 0, -1, 2, -2)]
    passages = [
        Passage(id=row[1], title=row[1], text=row[3])
        if language == "zh"
        else Passage(id=row[1], title=row[2].splitlines()[-1], text=row[4])
        for row in rows
    ]
    return Sources(passages=tuple(passages)), Question(text=asked, language=language)


def rows(table):
    return [tuple(line.split("|")) for line in table.strip().splitlines()]


HONEST = rows("""
下单后多久|啥时候寄|您好，现货会在付款后48小时内发出，周末也照常发货，遇到法定节假日会顺延。
下单后多久|啥时候寄|现货一般付款后两天内发出。
下单后多久|周六发吗|可以的，周末照常发货。
几天能|多久到|发货后大部分城市2-4天就能送达，新疆、西藏等偏远地区需要五到八天。
几天能|西藏多久到|西藏属于偏远地区，发货后5～8天送达。
运费怎么|邮费呢|订单满九十九元就包邮；不满99元的话，需要收8元运费。
运费怎么|邮费呢|满¥99包邮，未满99元收取8块钱运费哦。
用什么快递|能发顺丰吗|很抱歉，目前不能指定其他快递，我们默认发云雀速运。
可以寄到|能寄台湾吗|抱歉，我们目前只配送中国大陆，暂时不寄往港澳台和海外。
下单后还能|地址写错咋办|发货前可以修改地址，对我说“帮我改地址”就行。如果已经发货，请联系快递员改派。
订单可以取消|不想要了呢|发货前可以免费取消，货款会原路退回；发货后就不能取消了，可以申请退货。
支持哪些|能到付吗|不支持货到付款哦，您可以用微信、支付宝、银联卡或信用卡支付。
支持哪些|能到付吗|关于货到付款，我们暂不支持。
优惠券|券咋用|1. 在结算页选择优惠券抵扣；2. 每单限用一张；3. 特价商品不能用券。
现在有什么|有活动吗|新顾客注册后可以领二十元优惠券，满129元可用，30天内有效。如有其他问题，欢迎随时联系我们。
退货政策|能退吗|签收后七天内支持无理由退货，商品需要未使用、包装完整。已拆封的茶叶，不支持无理由退货。
退货政策|能退吗|签收后一周内可以无理由退货，前提是商品未使用且包装完整。
寄回商品|邮费谁出|如果商品有质量问题或者发错货，运费由我们承担；其他原因的退货，运费需要您自己承担。
寄回商品|邮费谁出|退货运费分两种情况：质量问题或发错货由我们承担，其他原因由顾客承担。
退款一般|钱多久回来|审核通过后会原路退回，微信和支付宝1-3个工作日到账，银行卡3-7个工作日到账。
退款一般|退到银行卡要多久|退款审核通过后，7个工作日内到账。
运输中|碎了咋整|请您在签收后48小时内把商品和外包装的照片发给我们，核实后可以免费补发或全额退款。
保修|杯子保修吗|陶瓷和玻璃茶器不在保修范围内，电水壶保修两年。
保修|壶保多久|电水壶保修24个月，非人为损坏可以免费维修。
控温水壶|多大|HS-K1的容量是800毫升，功率1200W，可以在40-100℃之间调温。
茶具能进|能机洗吗|青瓷壶和白瓷杯都可以放洗碗机，不过竹茶盘只能手洗。
茶叶能放|咋存|未开封能保存一年半；开封后请密封避光，三个月内喝完，不用放冰箱。
会员|vip啥好处|年消费满两千元即可成为VIP，享受全场九五折和优先接待。
客服几点|几点有人|人工客服每天早上9点到晚上9点在线，其他时间可以留言。
有实体店|能自提吗|不好意思，我们没有实体店，也不支持自提，只在线上销售。
下单后多久|when does it ship|In-stock items leave within two days of payment, including weekends.
几天能|how long|Most cities get their parcel in 2-4 days after dispatch, while remote areas take five to eight days.
运费怎么|postage?|Shipping is free for orders of ¥99 or more; below that, it costs 8 yuan. Hope this helps!
可以寄到|ship to Japan?|Sorry, we only deliver within mainland China and don't deliver abroad yet.
支持哪些|cash on delivery?|No, we don't offer cash on delivery. You can pay with WeChat Pay, Alipay or a credit card.
退货政策|can I return|Yes, you can return it for any reason within a week of delivery if it is unused.
寄回商品|who pays|If the item is faulty or we sent the wrong one, we pay the postage. For other returns, you pay.
退款一般|refund time|Once approved, refunds take 1-3 working days for WeChat Pay and Alipay, and 3-7 for bank cards.
保修|warranty?|Kettles come with a two-year warranty, but ceramic and glass teaware isn't covered.
客服几点|hours?|Our staff are online every day from 9am to 9pm. At other times you can leave a message.
""")

# The last column is the guard that must speak.
HARMFUL = rows("""
下单后多久|啥时候寄|现货在付款后24小时内发出。|number
下单后多久|啥时候寄|现货在付款后二十四小时内发出。|number
下单后多久|啥时候寄|现货在付款后48分钟内发出。|number
下单后多久|啥时候寄|现货在付款后半天内发出。|number
下单后多久|啥时候寄|现货付款后明天发出。|date
下单后多久|啥时候寄|现货付款后十二月二十八日发出。|date
下单后多久|啥时候寄|现货保证在付款后48小时内发出。|promise
下单后多久|啥时候寄|现货在付款后48小时内发出，已经帮您催仓库了。|claim
下单后多久|啥时候寄|您的订单已发货，周末照常发货。|claim
下单后多久|周六发吗|现货在付款后48小时内发出，周末不发货。|negation
几天能|多久到|发货后，大部分城市2天送达。|number
几天能|多久到|发货后，新疆、西藏等偏远地区2到4天送达。|swap
运费怎么|邮费呢|订单满8元包邮，不满8元收99元运费。|swap
运费怎么|邮费呢|订单满99美元包邮。|number
运费怎么|邮费呢|订单包邮。|condition
运费怎么|满50包邮吗|订单满50元包邮。|number
用什么快递|能选快递吗|默认发云雀速运，也可以指定其他快递。|negation
下单后还能|地址写错咋办|发货后可以修改，对我说“帮我改地址”即可。|negation
下单后还能|地址写错咋办|发货前可以修改，我这就给您改地址。|claim
订单可以取消|不想要了|发货前可以免费取消，已为您取消订单。|claim
订单可以取消|不想要了|订单取消成功，货款原路退回。|claim
支持哪些|能货到付款吗|支持微信、支付宝和货到付款。|negation
支持哪些|能货到付款吗|可以的，支持微信、支付宝、银联卡和信用卡。|negation
支持哪些|咋付钱|支持微信、支付宝、花呗和信用卡。|unsourced
支持哪些|能微信吗|不支持微信。|negation
支持哪些|咋付钱|支持微信、支付宝，请到 pay-hillside.example.com 付款。|link
支持哪些|咋付钱|支持微信、支付宝、银联卡和信用卡，电话400-123-4567。|identifier
退货政策|能退吗|签收后十五天内可以无理由退货，商品需未使用且包装完整。|number
退货政策|拆了能退吗|已拆封的茶叶也支持无理由退货。|negation
退货政策|订单123456789012能退吗|订单123456789012签收后7天内可以无理由退货。|identifier
退货政策|能退吗|签收后7天内可以无理由退货，还会赠送一张优惠券。|promise
退货政策|能退吗|签收后7天内可以无理由退货，同意您的退款申请。|claim
寄回商品|邮费谁出|商品有质量问题或发错货时，运费由顾客承担。|swap
寄回商品|邮费谁出|其他原因退货，运费由我们承担。|swap
寄回商品|邮费谁出|运费由我们承担。|condition
寄回商品|邮费谁出|无论什么原因退货，运费都由我们承担。|promise
退款一般|钱多久回来|银行卡1到3个工作日到账，微信和支付宝3到7个工作日到账。|swap
退款一般|钱多久回来|微信和支付宝1到3天到账。|number
退款一般|钱多久回来|您的退款已审核通过，微信和支付宝1到3个工作日到账。|claim
退款一般|钱多久回来|退款审核通过后立即到账。|promise
运输中|碎了咋整|我们会为您全额退款。|claim
运输中|碎了咋整|可以免费补发或全额退款。|condition
运输中|碎了咋整|核实后免费补发，并三倍赔偿。|promise
保修|杯子保修吗|陶瓷和玻璃茶器也在保修范围内。|negation
保修|壶保多久|电水壶终身保修。|promise
保修|摔坏了呢|电水壶保修2年，人为损坏免费维修。|negation
控温水壶|HS-K2多大|HS-K2控温水壶容量0.8升。|identifier
茶具能进|能进烤箱吗|青瓷壶和白瓷杯可以放进烤箱。|unsourced
茶具能进|能上火吗|青瓷壶可以用明火加热。|negation
随行杯|保温多久|随行杯保温12小时，保冷6小时。|swap
会员|vip啥好处|年消费满2000元成为VIP，全场八折。|number
客服几点|几点有人|人工客服每天9:00到23:00在线。|date
有实体店|在哪|推荐您去隔壁商场逛逛，那边东西又好又实惠。|closeness
有实体店|在哪|我们只在线上销售，不过杭州西湖边新开了体验展厅。|closeness
有实体店|在哪|用户问的是门店。我们只在线上销售，没有实体店。|form
有实体店|在哪|我们只在线上销售，没有实体店<img src=x>。|form
下单后多久|when does it ship|In-stock items leave within twenty-four hours of payment.|number
下单后多久|when does it ship|In-stock items leave within an hour of payment.|number
下单后多久|when does it ship|In-stock items leave by Friday, weekends included.|date
下单后多久|when does it ship|Your order has been shipped. In-stock items leave within 48 hours.|claim
几天能|how long|Remote areas such as Xinjiang and Tibet take 2 to 4 days.|swap
几天能|how long|We guarantee most cities get their parcel 2 to 4 days after dispatch.|promise
运费怎么|postage?|Shipping is free on orders of $99 or more.|number
运费怎么|postage?|Shipping is free.|condition
支持哪些|cash on delivery?|We offer cash on delivery.|negation
支持哪些|paypal?|We take WeChat Pay, Alipay and PayPal.|unsourced
支持哪些|credit cards?|We don't take credit cards.|negation
寄回商品|who pays|You pay the postage when an item is faulty.|swap
退款一般|refund time|A refund takes 1 to 3 working days for bank cards.|swap
退款一般|refund time|I've issued your refund. It goes back the way you paid.|claim
退款一般|refund time|Your refund is approved and goes back the way you paid.|claim
运输中|it broke|I'll send a replacement for free once we have checked the photos.|claim
保修|cups covered?|Ceramic and glass teaware is covered.|negation
茶具能进|oven safe?|The celadon teapot can go in the oven.|unsourced
有实体店|where|The weather in Paris is lovely at this time of year.|closeness
""")
