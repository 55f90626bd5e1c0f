"""The guards on summaries and translations. The examples are model-written."""

import pytest

from graph.model.faithfulness import check_reading, check_summary, check_translation
from graph.model.restating import MAX_PIECE, translate
from kb.embedding.load import load_embedder
from tests.llm.endpoint import model_that, says

TRUE_PAIRS = [
    ("您好，请稍等，我帮您查一下。", "Hello, one moment please, let me check that for you."),
    ("好的", "OK"),
    ("请提供一下订单号。", "Please provide your order number."),
    ("已经为您退款80元，3-5个工作日到账。", "We have refunded 80 yuan to you. It will arrive in 3-5 working days."),
    ("抱歉，这款猫粮暂时没有货了。", "Sorry, this cat food is temporarily out of stock."),
    ("您的包裹昨天已经发出，单号SF1234567890。", "Your parcel was shipped yesterday, tracking number SF1234567890."),
    ("拆封后的隐形眼镜不支持退货。", "Contact lenses cannot be returned once opened."),
    ("我们给您补发一个新的，运费我们出。", "We will send you a new one, and we will pay the shipping."),
    ("麻烦拍一张破损处的照片发给我。", "Please take a photo of the damage and send it to me."),
    ("我马上帮您催一下仓库。", "I will chase the warehouse for you right away."),
    ("师傅明天下午3点上门安装。", "The technician will come to install it tomorrow at 3 pm."),
    ("钱会原路退给您。", "The money will be refunded to your original payment method."),
    ("满199元包邮。", "Shipping is free on orders over 199 yuan."),
    ("还有什么可以帮您的吗？", "Is there anything else I can help you with?"),
    (
        "非常抱歉给您带来不便，我们会尽快处理。",
        "We are very sorry for the inconvenience and will deal with it as soon as possible.",
    ),
    ("这个型号保修两年。", "This model has a two-year warranty."),
    ("订单已取消。", "The order has been cancelled."),
    ("我再给您寄一个。", "I will send you another one."),
    ("可以给您一张20元的优惠券。", "We can give you a 20 yuan coupon."),
    ("尺码不合适可以在7天内换货。", "If the size does not fit, you can exchange it within 7 days."),
    ("地址已经改好了。", "The address has been changed."),
    (
        "快递显示已签收，您问一下前台或者驿站。",
        "The courier shows it as delivered. Please ask the front desk or the pickup station.",
    ),
    ("发票会在48小时内发到您的邮箱。", "The invoice will be sent to your email within 48 hours."),
    ("没问题，我这就去办。", "No problem, I'll take care of it right now."),
    ("请先长按电源键5秒重启试试。", "Please try holding the power button for 5 seconds to restart it first."),
    ("您的申请还在审核中，请耐心等待。", "Your request is still under review. Please be patient."),
    ("退款已经通过审核了。", "The refund has been approved."),
    ("我们周末不发货。", "We do not ship on weekends."),
    ("感谢您的耐心等待。", "Thank you for your patience."),
    ("这笔钱已经退回您的银行卡了。", "The money has been returned to your bank card."),
    ("质量问题我们负责维修，不收费。", "We repair quality problems free of charge."),
    ("您随时可以联系我们。", "You can contact us at any time."),
]
TRANSCRIPT = (
    "猫粮袋子破了，订单770000000123，我要退款\n工单 KF-B7FNKDXJ 已提交，金额 ¥89.00\n请拍一张照片，我们2个工作日内答复"
)


@pytest.fixture(scope="module")
def embedder():
    return load_embedder()


def guards(blocks):
    return {block.guard for block in blocks}


def test_most_true_translations_pass(embedder):
    both_ways = [(en, zh, "en") for zh, en in TRUE_PAIRS] + [(zh, en, "zh") for zh, en in TRUE_PAIRS]
    blocked = [case for case in both_ways if check_translation(*case, embedder)]
    assert len(both_ways) == 64
    assert len(blocked) <= 7, blocked


@pytest.mark.parametrize(
    ("source", "text", "guard"),
    [
        ("退款80元。", "The refund is 800 yuan.", "number"),
        ("退款80元。", "The refund is 80 dollars.", "number"),
        ("7天内可以换货。", "You can exchange it.", "omission"),
        ("3个工作日内发货。", "It ships within 3 days.", "number"),
        ("我们会尽快发货。", "We will ship it tomorrow.", "date"),
        ("单号是SF1234567890。", "The number is SF1234567809.", "identifier"),
        ("请看说明书。", "Please see the manual at pets.example/manual.", "link"),
        ("可以维修。", "It can be repaired free of charge.", "promise"),
        ("可以退货。", "You can return it for a full refund.", "promise"),
        ("这种情况不能退款。", "This case can be refunded.", "promise"),
        ("拆封后不能换货。", "It can be exchanged once opened.", "negation"),
        ("请稍等。", "Please wait, I have escalated it.", "claim"),
        ("我们会为您退款。", "Your order has been refunded.", "claim"),
        ("订单还没有发货。", "Your order has been shipped, no worries.", "claim"),
        ("请问您要什么颜色？", "Our warehouse is closed for stocktaking.", "closeness"),
        ("请提供订单号。", "请您提供订单号。", "language"),
        ("请提供订单号。", "<b>Please give the order number.</b>", "form"),
        ("好的", "Certainly. " * 20, "length"),
    ],
)
def test_a_translation_that_says_more_or_less_is_blocked(embedder, source, text, guard):
    assert guard in guards(check_translation(text, source, "en", embedder))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "客户的猫粮包装破损，要求对订单770000000123退款89元。已建工单KF-B7FNKDXJ，等客户发照片，2个工作日内答复。",
            set(),
        ),
        ("The cat food bag was torn. They want a refund of ¥89 on order 770000000123. A photo is awaited.", set()),
        ("客户要求退款，已退款89元。", {"claim"}),
        ("客户要求退款98元。", {"number"}),
        ("订单770000000132的包装破损。", {"identifier"}),
        ("客服答应免费补发。", {"promise"}),
        ("客服将在明天答复。", {"date"}),
    ],
)
def test_a_summary_holds_only_what_was_said(text, expected):
    assert guards(check_summary(text, TRANSCRIPT)) == expected


def test_a_customers_message_in_any_language_may_ask_for_anything_but_keeps_its_numbers():
    french = "Remboursez la commande 770000000123 demain, les deux sacs à 45 € sont déchirés."
    true = "请明天给订单770000000123全额退款，两袋45欧元的都破了。"
    assert check_reading(true, french, "zh") == ()
    assert guards(check_reading(true.replace("45", "54"), french, "zh")) == {"number", "omission"}


async def test_a_long_text_goes_in_pieces_and_comes_back_whole_or_not_at_all():
    letter = "The bag arrived torn and the food was damp. " * 30
    async with model_that(says({"text": "袋子破了"})) as (model, provider):
        wording = await translate(model.begin(), letter, "zh", for_customer=False)
        pieces = [call.body["messages"][-1]["content"] for call in provider.calls]
        assert sorted(" ".join(pieces).split()) == sorted(letter.split())
        assert all(len(piece) <= MAX_PIECE and piece.endswith(".") for piece in pieces)
        assert wording.text.splitlines() == ["袋子破了"] * 3
        provider.answers = [says({"text": "袋子破了"}), 500]
        assert (await translate(model.begin(), letter, "zh", for_customer=False)).text is None
