"""The few wordings that settle an intent. Everything else is left to the examples."""

import re

from graph.interpret.acts import is_question
from graph.interpret.classifier.cues import has_cue
from graph.reading import Intent, Request

_DANGER = re.compile(
    r"""(?:打|找|去|向|到|上|联系|拨打?)(?:12315|消协|消费者协会|工商局|市场监[管督]|市监局)
    |律师函|法[院庭]上?见|(?:起诉|举报|曝光|[要去就]告)你们(?!的?(?:客服|员工|快递))|我(?:要|就|已经?|会|准备)去?(?:起诉|报警(?!器))
    |(?:[账帐][号户]|卡|钱|我的?号)(?:好像|可能|疑似|已经)?[被让给]人?(?:盗|偷|黑了)|被人?(?:盗刷|诈骗)了
    |\b(?:sue\ you|my\ (?:lawyer|attorney|solicitor)|legal\ action|(?:was|been|got|is)\ hacked)\b""",
    re.VERBOSE,
)
_PERSON = re.compile(
    r"""(?:转接?|找|接|叫|换|呼叫|我要)到?一?[下个]?(?:人工(?:客服|服务)?|真人(?:客服)?|活人)(?=$|\W
    |[吧啊呀呗啦谢来帮处转])
    |(?:^|\W)人工(?:客服|服务)?[!。.]*$
    |\b(?:speak|talk|chat)\ (?:to|with)\ (?:an?\ |your\ )?(?:real\ |live\ )?(?:human|person|agent|manager
    |representative)\b""",
    re.VERBOSE,
)
_DEMANDED = {
    Request.RETURN: "退货(?:退款)?",
    Request.REFUND: r"退[款钱]|(?:a\ )?(?:full\ )?refund|my\ money\ back",
    Request.EXCHANGE: r"换货|an\ exchange|a\ replacement",
    Request.CANCEL: r"取消订单|cancel\ (?:my|the|this)\ order",
    Request.CHANGE_ADDRESS: "修?改(?:一?下)?(?:收货)?地址",
    Request.INVOICE: r"开[个张]?发票|an\ invoice",
}
# The demand ends its clause: "我要退款的话多久到账" only asks.
_DEMAND = re.compile(
    rf"""(?:(?:我(?:要求?|想要?|需要)|帮我|给我|麻烦|赶紧|必须|直接|[,.!。;])(?:申请|办理?)?
        |\bi(?:\ want|\ need|'d\ like|\ demand)\ (?:to\ )?)
    (?:{"|".join(f"(?P<{request.name}>{words})" for request, words in _DEMANDED.items())})
    [吧啊了]?(?=$|[,.!。;]|\ (?![a-z]))""",
    re.VERBOSE,
)
_ASKS_HOW = re.compile(r"\W*(?:请问)?[该要应]*(?:怎[么样]|如何|咋|在哪|流程|how\b)")


def demanded_request(affirmed: str) -> Request | None:
    """The request that the customer asks for in so many words, unless they go on to ask how."""
    demand = _DEMAND.search(affirmed)
    if demand is None or not demand.lastgroup or _ASKS_HOW.match(affirmed, demand.end()):
        return None
    return Request[demand.lastgroup]


def ruled_intent(affirmed: str) -> Intent | None:
    """`affirmed` is normalised, with its denials taken out."""
    in_general = has_cue("policy", affirmed) or (has_cue("suppose", affirmed) and is_question(affirmed))
    if _DANGER.search(affirmed) and not in_general:
        return Intent.HIGH_RISK
    if _PERSON.search(affirmed) and not has_cue("hours", affirmed):
        return Intent.HUMAN
    return None
