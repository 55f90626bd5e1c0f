"""The few wordings that settle an intent. Everything else is left to the examples."""

import re

from graph.understanding.cues import has_cue
from graph.understanding.reading import Intent

_DANGER = re.compile(
    r"""(?:打|找|去|向|到|上|联系|拨打?)(?:12315|消协|消费者协会|工商局|市场监[管督]|市监局)
    |律师函|法[院庭]上?见|(?:起诉|举报|曝光|[要去就]告)你们|我(?:要|就|已经?|会|准备)去?(?:起诉|报警(?!器))
    |(?:[账帐][号户]|卡|钱|我的?号)(?:好像|可能|疑似|已经)?[被让给]人?(?:盗|偷|黑了)|被人?(?:盗刷|诈骗)了
    |\b(?:sue\ you|my\ (?:lawyer|attorney|solicitor)|legal\ action|(?:was|been|got|is)\ hacked)\b""",
    re.VERBOSE,
)
_PERSON = re.compile(
    r"""(?:转接?|找|接|叫|换|呼叫|我要)到?一?[下个]?(?:人工(?:客服|服务)?|真人(?:客服)?|活人)(?=$|\W|[吧啊呀呗啦谢来帮处转])
    |(?:^|\W)人工(?:客服|服务)?[!。.]*$
    |\b(?:speak|talk|chat)\ (?:to|with)\ (?:an?\ |your\ )?(?:real\ |live\ )?(?:human|person|agent|manager|representative)\b""",
    re.VERBOSE,
)


def ruled_intent(affirmed: str) -> Intent | None:
    """`affirmed` is normalised, with its denials taken out."""
    if _DANGER.search(affirmed) and not (has_cue("suppose", affirmed) and has_cue("question", affirmed)):
        return Intent.HIGH_RISK
    if _PERSON.search(affirmed) and not has_cue("hours", affirmed):
        return Intent.HUMAN
    return None
