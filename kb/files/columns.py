"""What a table's columns mean."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from kb.files.table import Cell, Row, text_of
from kb.text import normalise


class Column(StrEnum):
    """Named as `Entry`'s fields are, but for the last four."""

    CATEGORY = "category"
    QUESTION = "question"
    SIMILAR = "similar"
    ANSWER = "answer"
    ANSWER_EN = "answer_en"
    KEYWORDS = "keywords"
    NEEDS_PERSON = "needs_person"
    VALID_FROM = "valid_from"
    VALID_UNTIL = "valid_until"
    SOURCE = "source"
    UPDATED_AT = "updated_at"
    KIND = "kind"
    WHERE = "where"
    ENABLED = "enabled"
    DISABLED = "disabled"
    # Either stands in for a question that is missing. Beside a question, a topic is its category.
    TITLE = "title"
    TOPIC = "topic"


# As `_name` leaves them. Where a table has two names for the question or the answer, the earlier one here wins.
_NAMES = {
    Column.CATEGORY: """faq类别 类别 分类 类目 目录 标签 分组 模块 问题类型 业务类型
        category categories categoryname tag tags tagname section group folder""",
    Column.QUESTION: """标准问题 标准问 标准问法 标问 主问题 主问 问题 常见问题 问题标题 问题名称 问题描述 问题内容
        提问 问 问句 问法 用户问法 用户问
        standardquestion mainquestion question questions questiontext q query faq prompt instruction input""",
    Column.TITLE: "标题 知识标题 知识点 知识名称 名称 title name",
    Column.TOPIC: "主题 话题 意图 意图名称 topic subject intent",
    Column.SIMILAR: """相似问法 相似问题 相似问 相似问句 扩展问 扩展问法 扩展问题 其他问法 同义问 同义句 类似问题
        英文问题 英文问法 similar similarquestion similarquestions alternatives alternativequestion
        alternativequestions alternatequestion alternatequestions variants variations variant paraphrase paraphrases
        phrasing phrasings otherphrasings utterance utterances examples trainingphrases aliases
        questionen englishquestion""",
    Column.ANSWER: """标准答案 答案 标准回答 标准回复 机器人回答 回答 回复 答复 解答 答 答案内容 回复内容 回答内容
        话术 解决方案 内容 正文
        standardanswer answer answers answertext a response responses reply output solution content body""",
    Column.ANSWER_EN: "英文答案 英文回答 英文回复 英语答案 答案英文 answeren enanswer englishanswer answerenglish",
    Column.KEYWORDS: "关联关键词 关键词 关键字 keyword keywords",
    Column.NEEDS_PERSON: """是否需要转人工 是否转人工 需要转人工 需转人工 转人工 需要人工 是否需要人工
        needsperson needsaperson needshuman needhuman needsahuman human handoff escalate transfertohuman""",
    Column.VALID_FROM: "生效日期 生效时间 开始日期 开始时间 有效期起 有效期开始 validfrom startdate effectivedate",
    Column.VALID_UNTIL: """失效日期 失效时间 截止日期 截止时间 结束日期 结束时间 到期日期 过期时间 有效期至 有效期止
        validuntil validto enddate expires expiry expirydate expiresat""",
    Column.SOURCE: "来源 出处 source",
    Column.UPDATED_AT: "更新时间 更新日期 修改时间 最后更新时间 updatedat updated lastupdated lastmodified",
    Column.KIND: "条目类型 kind",
    Column.WHERE: "限定范围 限定渠道 限定站点 限定页面 仅限 onlyon limitedto where",
    Column.ENABLED: "是否启用 启用 启用状态 是否生效 状态 enabled isenabled active status",
    Column.DISABLED: "是否停用 是否禁用 停用 disabled isdisabled",
}
_KNOWN = {name: (column, rank) for column, names in _NAMES.items() for rank, name in enumerate(names.split())}
_ENDINGS = (
    (re.compile("^(相似|扩展|similar|alternat).*(?<!数)(?<!数量)(?<!度)(?<!count)(?<!ity)$"), Column.SIMILAR),
    (re.compile("(分类|类别|类目|category)$"), Column.CATEGORY),
    (re.compile("(关键词|keywords)$"), Column.KEYWORDS),
    (re.compile("(?<!关联)(?<!相关)(?<!推荐)(?<!related)(问题|问法|question)$"), Column.QUESTION),
    (re.compile("(答案|回答|回复|话术|内容|answer|response|reply|content)$"), Column.ANSWER),
    (re.compile("(标题|title)$"), Column.TITLE),
)
_STAND_INS = (
    (Column.ANSWER, Column.ANSWER_EN),
    (Column.QUESTION, Column.TITLE),
    (Column.QUESTION, Column.TOPIC),
    (Column.CATEGORY, Column.TOPIC),
)
ANSWERS = (Column.ANSWER, Column.ANSWER_EN)
_GUESSED = 1000
_REMARK = re.compile(r"[(\[【].*?[)\]】]", re.DOTALL)
_IN_ENGLISH = re.compile(r"[(\[【]\s*(英文|英语|en|english)\s*[)\]】]")
_ROWS_ABOVE_A_HEADER = 30


@dataclass(frozen=True)
class Header:
    row: Row
    columns: dict[Column, list[int]]
    unused: list[str]

    @property
    def complete(self) -> bool:
        return Column.QUESTION in self.columns and Column.ANSWER in self.columns


def find_header(rows: Sequence[Row], hidden: Collection[int] = ()) -> Header | None:
    """The first row that names a question and an answer column, else one that looks like a header and does not."""
    headers = [header for row in rows[:_ROWS_ABOVE_A_HEADER] if (header := _read_header(row, hidden))]
    if complete := next((header for header in headers if header.complete), None):
        return complete
    top = next((row for row in rows[:_ROWS_ABOVE_A_HEADER] if sum(map(bool, row.cells)) > 1), None)
    return next((header for header in headers if header.row is top or len(header.columns) > 1), None)


def _read_header(row: Row, hidden: Collection[int]) -> Header | None:
    meanings = {at: meaning for at, cell in enumerate(row.cells) if cell and (meaning := _meaning(cell))}
    # Other columns are hidden for being in the way, but a hidden answer is an old one.
    meanings = {at: meaning for at, meaning in meanings.items() if at not in hidden or meaning[0] not in ANSWERS}
    # A row of questions may well end in "问题"; only a header has an exact name, or nothing but likely ones.
    all_likely = len(meanings) > 1 and len(meanings) == sum(map(bool, row.cells))
    if not all_likely and all(rank == _GUESSED for _, rank in meanings.values()):
        return None
    columns: dict[Column, list[int]] = {}
    for at, (column, rank) in sorted(meanings.items(), key=lambda item: item[1][1]):
        if column is Column.QUESTION and column in columns:
            column = Column.SIMILAR
        elif column is Column.ANSWER and column in columns and rank != meanings[columns[column][0]][1]:
            continue
        columns.setdefault(column, []).append(at)
    for wanted, stand_in in _STAND_INS:
        if wanted not in columns and stand_in in columns:
            columns[wanted] = columns.pop(stand_in)
    used = {at for positions in columns.values() for at in positions}
    unused = [text_of(cell) for at, cell in enumerate(row.cells) if cell and at not in used]
    return Header(row, {column: sorted(positions) for column, positions in columns.items()}, unused)


def _meaning(cell: Cell) -> tuple[Column, int] | None:
    heading = normalise(text_of(cell)[:200].replace("\n", "/"))
    # "问题 / Question" is named twice; "Question（问题）" is covered by dropping the remark.
    whole = _REMARK.sub("", heading)
    names = [_name(whole), *map(_name, re.split(r"/|(?<=[^ -~]) ?(?=[a-z]{4})", whole)), _name(heading)]
    found = next((_KNOWN[name] for name in names if name in _KNOWN), None)
    if found is None and len(names[0].encode()) <= 24:
        found = next(((column, _GUESSED) for ending, column in _ENDINGS if ending.search(names[0])), None)
    if found and _IN_ENGLISH.search(heading) and found[0] is Column.ANSWER:
        return Column.ANSWER_EN, 0
    return found


def _name(heading: str) -> str:
    name = re.sub(r"[\W_]+", "", heading)
    # "相似问题2" repeats a column, while "Q1" and "A4" are what cells hold.
    bare = re.sub(r"[\d一二三四五六七八九十]+$", "", name)
    return bare if len(bare) > 1 else name
