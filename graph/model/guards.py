"""The checks between a model's reply and a customer. They are rules, so a model cannot talk its way past them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from graph.model.alignment import flipped, strangers, swapped
from graph.model.commitments import false_claims, unsupported_promises
from graph.model.evidence import EvidenceSource, coverage, read_sources
from graph.model.figures import Figure, find_figures
from graph.model.product_figures import misplaced_figures
from graph.model.statements import Statement, find_statements
from graph.model.values import BlockReason, Question, Sources
from kb.embedding.embedder import Embedder, EmbeddingUnavailable
from kb.text import has_chinese, normalise

MAX_REPLY = 800
# The share of the words that its sources must have: of the whole reply, and of each statement that is long enough.
CLOSE_REPLY = 0.55
CLOSE_STATEMENT = 0.3
LONG_STATEMENT = 2.5
# The cosine between a translated sentence and its source.
CLOSE_TRANSLATION = 0.6

_NOT_FOR_CUSTOMERS = re.compile(
    r"</?[a-z|][^>]*>|```|[{}]|\]\(|need_human|\[\d\]|\bpassages?\b|\btool results?\b|\bsystem prompt|\bas an ai\b"
    r"|\bthe (?:user|customer) (?:is ask|ask|want|said)|\bi (?:should|need to) \w+"
    r"|(?:用户|顾客|客户)(?:在?问|询问|想知道)的?是"
    r"|我(?:应该|需要先?)(?:回答|回复|根据)|(?:资料|段落|片段)\d|提示词|知识库"
)
# What is said around a tool's data, which has field names and few words of its own.
_DATA_WORDS = (
    "订单 状态 显示 当前 最新 最近 包裹 快递 物流 运单号 单号 承运 配送 商品 金额 共计 合计 总共 一共 下单 "
    "时间 地址 收货 已经 发货 签收 送达 付款 取消 退款 运输 途中 路上 进度 记录 工单 申请 审核 处理 等待 "
    "通过 完成 账单 费用 套餐 扣费 余额 账户 包含 其中 分别 购买 信息 查询 笔 元 "
    "目前 使用 续费 上次 下次 日期 到期 "
    "order status show latest recent parcel package tracking number carrier item amount total placed address way "
    "transit update record ticket request review waiting bill invoice charge cost plan balance account include "
    "because came comes made bought last"
)


def check_reply(
    text: str, sources: Sources, question: Question | None = None, embedder: Embedder | None = None
) -> tuple[BlockReason, ...]:
    """Every reason not to send this text. Given an embedder, call it off the event loop."""
    if len(text) > MAX_REPLY:
        return (BlockReason(guard="length", found=f"{len(text)} characters"),)
    reply, known = find_statements(text), read_sources(sources)
    asked = normalise(question.text[:MAX_REPLY]) if question else ""
    blocks = [*unfit_form(text, known), *false_claims(reply, known)]
    alike = [source for source in known if not source.passage or source.chinese == has_chinese(text)]
    leaned_on = drawn_on(reply, alike)
    distant = list(_distant(reply, leaned_on))
    foreign = [source for source in known if source not in alike]
    if distant and foreign and embedder and (not question or has_chinese(text) == (question.language == "zh")):
        leaned_on, distant = _translated(reply, known, embedder)
    worded = [source for source in leaned_on if source in alike]
    if len(worded) == len(leaned_on):
        blocks += strangers(reply, _vocabulary(worded), asked)
    blocks += [*flipped(reply, worded, asked), *swapped(reply, alike, asked)]
    blocks += [*unsourced_figures(text, reply, leaned_on, sources), *unsupported_promises(reply, leaned_on), *distant]
    blocks += misplaced_figures(
        reply, sources, [each for source in leaned_on if source.passage for each in source.figures]
    )
    return tuple(dict.fromkeys(blocks))


def closest_passage(text: str, sources: Sources, embedder: Embedder | None = None) -> str | None:
    reply, known = find_statements(text), read_sources(sources)
    leaned_on = drawn_on(reply, known)
    if embedder and any(_distant(reply, leaned_on)):
        leaned_on, _ = _translated(reply, known, embedder)
    return next((source.passage.id for source in leaned_on if source.passage), None)


def unfit_form(text: str, sources: Sequence[EvidenceSource]) -> Iterator[BlockReason]:
    for found in _NOT_FOR_CUSTOMERS.finditer(normalise(text)):
        if not any(found[0] in source.text for source in sources):
            yield BlockReason(guard="form", found=found[0])


def unsourced_figures(
    text: str, reply: Sequence[Statement], leaned_on: Sequence[EvidenceSource], sources: Sources
) -> Iterator[BlockReason]:
    """A number that the customer typed is no source: it may be somebody else's order, or a wish."""
    own = [figure for order in sources.own_orders for figure in find_figures(normalise(order))]
    # Links are read from the whole text too, since cutting it into statements may cut one.
    whole = " ".join(normalise(source.passage.text) if source.passage else source.text for source in leaned_on)
    links = {figure.value for figure in find_figures(whole)}
    for figure in find_figures(normalise(text)):
        if figure.kind == "link" and figure.value not in links:
            yield BlockReason(guard="link", found=figure.written)
    for figure in (figure for statement in reply for figure in statement.figures):
        if any(figure.follows_from(order) for order in own) or any(
            figure.follows_from(other, labelled=bool(source.passage))
            for source in leaned_on
            for other in source.figures
        ):
            continue
        yield blocked_figure(figure)


def blocked_figure(figure: Figure) -> BlockReason:
    guard = {"link": "link", "code": "identifier", "date": "date", "clock": "date"}.get(figure.kind, "number")
    return BlockReason(guard=guard, found=figure.written)


def drawn_on(reply: Sequence[Statement], sources: Sequence[EvidenceSource]) -> list[EvidenceSource]:
    """The passages that explain the reply's words, the most telling first, and the tools' results.

    Among five candidates nearly any number or promise stands somewhere, so only these count as its source.
    """
    text = " ".join(statement.text for statement in reply)
    figures = [figure for statement in reply for figure in statement.figures]
    chosen: list[EvidenceSource] = []
    left = [source for source in sources if source.passage]

    def explained(extra: EvidenceSource) -> tuple[float, int]:
        shared = sum(any(figure.follows_from(other) for other in extra.figures) for figure in figures)
        return coverage(text, _vocabulary([*chosen, extra]))[0], shared

    while left:
        best = max(left, key=explained)
        if explained(best)[0] - coverage(text, _vocabulary(chosen))[0] < (2 if chosen else 0.5):
            break
        chosen.append(best)
        left.remove(best)
    return chosen + [source for source in sources if not source.passage]


def _vocabulary(sources: Sequence[EvidenceSource]) -> frozenset[str]:
    words = frozenset().union(*(source.vocabulary for source in sources))
    if any(not source.passage for source in sources):
        return words | EvidenceSource(None, tuple(find_statements(_DATA_WORDS))).vocabulary
    return words


def _distant(reply: Sequence[Statement], sources: Sequence[EvidenceSource]) -> Iterator[BlockReason]:
    vocabulary = _vocabulary(sources)
    shares = [coverage(statement.text, vocabulary) for statement in reply]
    known, size = sum(known for known, _ in shares), sum(size for _, size in shares)
    if not known or known < CLOSE_REPLY * size:
        yield BlockReason(guard="closeness", found=f"{known / (size or 1):.0%} of its words are in its sources")
        return
    for statement, (known, size) in zip(reply, shares, strict=True):
        if size >= LONG_STATEMENT and known < CLOSE_STATEMENT * size:
            yield BlockReason(guard="closeness", found=statement.text)


def _translated(
    reply: Sequence[Statement], sources: Sequence[EvidenceSource], embedder: Embedder
) -> tuple[list[EvidenceSource], list[BlockReason]]:
    """Words cannot be compared across languages, so each sentence is held against the nearest in meaning."""
    ours = [list(group) for _, group in groupby(reply, key=lambda statement: statement.sentence)]
    theirs = [(source, part) for source in sources if source.passage for part in _stretches(source)]
    if not (ours and theirs):
        return [], [BlockReason(guard="closeness", found="it says nothing")]
    texts = [", ".join(statement.text for statement in part) for part in (*ours, *(part for _, part in theirs))]
    try:
        # Without its digits, a sentence is drawn to the case that it speaks of, and not to the number that it gives.
        vectors = embedder.embed([re.sub(r"\d+", "n", text) for text in texts])
    except EmbeddingUnavailable:
        return [], [BlockReason(guard="closeness", found="a translation could not be judged")]
    leaned_on, blocks = [], []
    for sentence, text, cosines in zip(ours, texts, vectors[: len(ours)] @ vectors[len(ours) :].T, strict=False):
        source, nearest = theirs[int(cosines.argmax())]
        leaned_on.append(source)
        if cosines.max() < CLOSE_TRANSLATION:
            blocks.append(BlockReason(guard="closeness", found=text))
        elif {s.negative for s in sentence if not s.conditional} - {s.negative for s in nearest}:
            blocks.append(BlockReason(guard="negation", found=text))
        stated, given = ([figure for s in part for figure in s.figures] for part in (sentence, nearest))
        rivals = [other for other in given if len(stated) == 1 and other.kind == stated[0].kind]
        if rivals and not any(map(stated[0].follows_from, rivals)):
            blocks.append(BlockReason(guard="swap", found=stated[0].written))
    return leaned_on + [source for source in sources if not source.passage], blocks


def _stretches(source: EvidenceSource) -> Iterator[Sequence[Statement]]:
    """A translator may split a sentence or join two."""
    count = min(len(source.statements), 24)
    for start in range(count):
        for end in range(start + 1, min(start + 3, count) + 1):
            yield source.statements[start:end]
