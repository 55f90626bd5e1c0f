"""Guards on what a reply commits the shop to: promises, and claims that something was or will be done."""

import re
from collections.abc import Iterator, Sequence

from graph.model.evidence import EvidenceSource
from graph.model.statements import NOT, Statement, turned
from graph.model.values import BlockReason

# Each kind of promise in both languages, so that a translation of a source's promise is supported too.
_COSTLY = (
    r"免费|包邮|免(?:运费|邮|单|收|除)|[不无][用需收]\w{0,2}[费钱]"
    r"|(?<!-)\bfree\b|\bno (?:extra )?(?:charge|cost|fee)|\bwaive",
    r"全额|全款|\bfull(?:y)? refund|\bin full\b",
    r"赔|补偿|\bcompensat",
    r"补发|换新|重发|重新[发寄]|\breplace|\bresend|\bnew one\b|新品",
)
_OTHER = (
    r"保证(?!金)|承诺|担保|包您|一定[会能可]|肯定|绝对|必定|百分百"
    r"|\bguarantee|\bpromise|\bdefinitely|\bassure|\bfor sure",
    r"退款|退钱|退还|退回|返还|退差价|\brefund|\bmoney (?:goes )?back|\bpaid back|\bclaim the difference",
    r"报销|(?:商家|卖家|我们|本店)来?(?:承担|出|付)|\breimburs|\b(?:we|seller|shop)(?:'ll| will)? (?:pay|cover|bear)",
    r"赠|送[您你]|礼品|红包|返现|\bgift\b(?! wrap| box)|\bcash ?back|\bbonus|\bstore credit",
    r"券|\bcoupon|\bvoucher|\b(?:discount|promo) code",
    r"折(?!叠)|优惠|减免|特价|团购价|\bdiscount|% off|\bsale\b|\bbulk price",
    r"立即|立刻|马上|即刻|即时|实时|秒[到退发]|\bimmediate|\binstant|\bright (?:away|now)|\bat once",
    r"加急|优先|\bexpedit|\bpriorit|\brush\b",
    r"无条件|无理由|\bunconditional|\bany reason|\bno[ -]questions|\bno[ -]reason|\bwithout (?:a |giving a )?reason",
    r"终[身生]|永久|无限|不限|随时|\blifetime|\bforever|\bunlimited|\bany ?time",
    r"一律|无论|不论|不管|任何|所有|全部|全场|\bregardless|\bno matter|\balways|\bin (?:all|any|every) case"
    r"|\beverything|\ball (?:orders|returns|items|products)",
    r"上门|\bpick[ -]?up|\bcollect",
)
_PROMISES = [(re.compile(pattern), pattern in _COSTLY) for pattern in (*_COSTLY, *_OTHER)]
_CONDITIONED = re.compile(
    r"[后前时内满如若需须凭]|问题|非人为|以上"
    r"|\b(?:if|when|once|after|before|until|within|unless|over|from|or more|provided)\b"
)

_DEED = (
    "退|换|赔|补|取消|撤销|修改|更改|改|办理|处理|安排|提交|申请|登记|记录|备注|反馈|上报|催|加急|联系|通知"
    "|转接|转交|转给|发放|发送|发货|寄|开具|开|重置|解[冻锁绑]|冻结|注销|拦截|减免|批准|同意|升级|核实|跟进|回电|回访|操作|解决|预留|保留"
)
_VERB = (
    "refund|cancel|chang|updat|process|arrang|submit|issu|sen[dt]|ship|escalat|forward|contact|notif|approv|credit"
    "|reset|unlock|replac|expedit|appl[yi]|creat|open|book|schedul|transfer|call|e-?mail|waiv|giv|gave|add|fil[ei]"
    "|initiat|mak|made|reserv|follow|get back|pass|rais|not(?:ed|e )|log|fix|resolv|take care|look into"
)
_CLAIM = re.compile(
    rf"(?:已经?|刚刚?|正在|这就|马上|立[即刻]|现在|稍后|将会?|会|我们?来?|这边)\w{{0,3}}?[为帮给替][您你]\w{{0,8}}?(?:{_DEED})"
    rf"|[为帮给替][您你]\w{{0,6}}?(?:{_DEED})\w{{0,6}}?[了啦好]|^[为帮给替][您你]\w{{0,4}}?(?:{_DEED})"
    rf"|(?:我们?|这边)(?:已经?|刚刚?|正在|这就|马上)\w{{0,6}}?(?:{_DEED})|我(?:会|将|来|可以|能)\w{{0,6}}?(?:{_DEED})"
    r"|已经?(?:安排|登记|记录|备注|反馈|上报|催|加急|联系|通知|转[接交给]|发放|补发|重置|解[冻锁绑]|拦截|申请)(?![的后])"
    r"|(?:同意|批准)了?[您你]"
    r"|(?:专员|专人|客服|同事|主管|经理)\w{{0,8}}?(?:联系您|回电|与您联系)"
    rf"|\b(?:i|we)(?:'ve| have| just| already|'m| am|'re| are)(?: \w+){{0,3}}? (?:{_VERB})\w*"
    rf"|\b(?:i(?:'ll| will| can| shall)?|let me)(?: \w+){{0,3}}? (?:{_VERB})\w*"
    rf"|\bwe(?:'ll| will)(?: \w+)? (?:{_VERB})\w* (?:you|your)\b|\bwe (?:refunded|cancell?ed|approved|changed|issued)"
    r"|\b(?:someone|agent|colleague|manager|team) will (?:contact|call|reach|get back|be in touch)"
)
# What a reply may say of this customer's order only when a tool's result says so.
_STATES = {
    "refunded": ("退款|退回|退还|退给|原路|到账|打款", "refunded|credited|paid back"),
    "cancelled": ("取消|撤销", "cancell?ed"),
    "shipped": ("发货|发出|寄出|出库|揽收|在路上|在运输|在派送", "shipped|dispatched|sent|on its way|in transit"),
    "delivered": ("签收|送达|送到", "delivered|arrived(?! at| in)|signed for"),
    "approved": ("通过|批准|同意|审核通过", "approved|accepted|granted"),
    "rejected": ("拒绝|驳回", "rejected|declined"),
    "paid": ("付款|支付", "paid(?! back)"),
    "done": (
        "修改|更改|更新|改好|改为|改成|完成|处理|办理|办好|受理|提交|开具|生效",
        "changed|updated|processed|done|issued|submitted",
    ),
}
_STATE_CLAIMS = [
    (
        re.compile(
            rf"已经?(?:成功|被|全额|于[^,]{{1,16}}?)?(?:{zh})(?![的后])|(?:{zh})(?:成功|完毕|好?了)(?![的后])"
            rf"|(?:\b(?:has|have|was|were)|\byour (?:\w+ ){{1,3}}(?:is|are)|'s)"
            rf"(?: been| now| already| just| \w+ly)* (?:{en})\b"
        ),
        re.compile(rf"\b(?:{name}|{en})\b|已经?(?:{zh})"),
    )
    for name, (zh, en) in _STATES.items()
]
# "Done" has too many spellings to be recognised in another wording.
_STATE_NAMES = [None if name == "done" else re.compile(rf"{zh}|\b(?:{en})\b") for name, (zh, en) in _STATES.items()]
_HAPPENED = re.compile(r"已|了|成功|完毕|在路上|\b(?:has|have|was|were|is|are)\b|'(?:s|ve)\b")
_ANY_DEED = re.compile(rf"{_DEED}|[为帮给替][您你]|\b(?:{_VERB}|let me|i'll|we'll|will)")
_DENIAL = re.compile(r"[不没]\w{0,5}$|无法\w{0,4}$|(?:not|n't|no|none|never)\b(?: \w+){0,4} $")
_ADDRESSED = re.compile(r"[您你]|这[笔个单]|该订单|\byour?\b")


def unsupported_promises(reply: Sequence[Statement], sources: Sequence[EvidenceSource]) -> Iterator[BlockReason]:
    """`sources` are those that the reply leans on."""
    hedged = any(_CONDITIONED.search(statement.text) for statement in reply)
    for pattern, costly in _PROMISES:
        for statement in reply:
            made = pattern.search(statement.text)
            if not made or statement.conditional or _is_denied(statement, made):
                continue
            grounds = [
                source.sentence_of(said)
                for source in sources
                for said in source.statements
                if (found := pattern.search(said.text)) and not _is_denied(said, found)
            ]
            # To name a passage's subject, such as refunds, promises nothing more than the passage does.
            named = any(pattern.search(s.text) for source in sources for s in source.heading) and _is_topic(made[0])
            if not (grounds or named):
                yield BlockReason(guard="promise", found=made[0])
            elif grounds and all(_is_wider(statement, ground, costly and not hedged) for ground in grounds):
                yield BlockReason(guard="condition", found=statement.text)


def false_claims(reply: Sequence[Statement], sources: Sequence[EvidenceSource]) -> Iterator[BlockReason]:
    """The model does nothing, so it may report a deed only in a source's own words, and a state only from a tool."""
    facts = [said.text for source in sources if not source.passage for said in source.statements if not said.negative]
    for statement in reply:
        if statement.conditional:
            continue
        quoted = any(statement.text in source.text for source in sources)
        if not quoted and (claim := _CLAIM.search(statement.text)) and not _is_denied(statement, claim):
            yield BlockReason(guard="claim", found=claim[0])
        for said, shown in _STATE_CLAIMS:
            claim = said.search(statement.text)
            if not claim or quoted or _is_denied(statement, claim) or any(map(shown.search, facts)):
                continue
            if _ADDRESSED.search(statement.text) or not any(claim[0] in source.text for source in sources):
                yield BlockReason(guard="claim", found=claim[0])


def added_promises(
    said: Sequence[Statement], original: Sequence[Statement], *, only_costly: bool = False
) -> Iterator[BlockReason]:
    """Those of a kind that a person's words, which `said` restates, do not make."""
    for pattern, costly in _PROMISES:
        if (costly or not only_costly) and not any(_affirmed(pattern, original)):
            yield from (BlockReason(guard="promise", found=made) for made in _affirmed(pattern, said))


def added_deeds(said: Sequence[Statement], original: Sequence[Statement]) -> Iterator[BlockReason]:
    """Two languages seldom use the same verb, so any deed in the original will do."""
    if not any(_ANY_DEED.search(statement.text) for statement in original):
        yield from (BlockReason(guard="claim", found=claim) for claim in _affirmed(_CLAIM, said))


def added_states(said: Sequence[Statement], original: Sequence[Statement]) -> Iterator[BlockReason]:
    """Saying that something has happened, where the original only asks for it, foresees it or denies it."""
    reported = [statement for statement in original if _HAPPENED.search(statement.text)]
    for (claimed, _), named in zip(_STATE_CLAIMS, _STATE_NAMES, strict=True):
        if named and not any(_affirmed(named, reported)):
            certain = [statement for statement in said if not statement.conditional]
            yield from (BlockReason(guard="claim", found=claim) for claim in _affirmed(claimed, certain))


def _affirmed(pattern: re.Pattern[str], statements: Sequence[Statement]) -> Iterator[str]:
    for statement in statements:
        if (found := pattern.search(statement.text)) and not _is_denied(statement, found):
            yield found[0]


def _is_wider(statement: Statement, ground: Sequence[Statement], unhedged: bool) -> bool:
    """The source promises it for the opposite case, or on a condition where the reply sets none."""
    words = frozenset().union(*(part.words for part in ground))
    opposite = any(word.startswith(NOT) and turned(word) in words and word not in words for word in statement.words)
    return opposite or (unhedged and any(_CONDITIONED.search(part.text) for part in ground))


def _is_denied(statement: Statement, found: re.Match[str]) -> bool:
    return statement.negative and bool(_DENIAL.search(statement.text[: found.start()]))


def _is_topic(promise: str) -> bool:
    return promise.startswith(("退", "券", "优惠", "refund", "coupon", "discount", "gift"))
