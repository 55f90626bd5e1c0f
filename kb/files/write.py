"""Write entries so that a spreadsheet shows them as text, and an import gives them back."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from enum import StrEnum

from kb.entry import Entry
from kb.files import cells
from kb.files.columns import Column
from kb.files.delimited import FORMULA
from kb.files.notes import FileNote


class Format(StrEnum):
    XLSX = "xlsx"
    CSV = "csv"
    JSONL = "jsonl"


class Language(StrEnum):
    ZH = "zh"
    EN = "en"


# The Chinese heading, the English heading, and the width in a workbook.
_COLUMNS = {
    Column.CATEGORY: ("分类", "Category", 12),
    Column.QUESTION: ("标准问题", "Question", 28),
    Column.SIMILAR: ("相似问法", "Similar questions", 36),
    Column.ANSWER: ("标准答案", "Answer", 60),
    Column.ANSWER_EN: ("英文答案", "English answer", 40),
    Column.KEYWORDS: ("关键词", "Keywords", 18),
    Column.NEEDS_PERSON: ("是否需要转人工", "Needs a person", 16),
    Column.VALID_FROM: ("生效日期", "Valid from", 12),
    Column.VALID_UNTIL: ("截止日期", "Valid until", 12),
    Column.SOURCE: ("来源", "Source", 18),
    Column.UPDATED_AT: ("更新时间", "Updated at", 22),
    Column.KIND: ("条目类型", "Kind", 10),
    Column.WHERE: ("限定范围", "Only on", 24),
}
_FILLED_BY_KEFU = (Column.SOURCE, Column.UPDATED_AT, Column.KIND)
_LONGEST_CELL = 32_767


def write_entries(
    entries: Sequence[Entry], form: Format, language: Language = Language.ZH, *, template: bool = False
) -> bytes:
    """A template leaves out the columns that Kefu fills in itself."""
    columns = [column for column in _COLUMNS if not (template and column in _FILLED_BY_KEFU)]
    if form is Format.JSONL:
        names = {column.value for column in columns}
        return "".join(f"{_one_line(entry.model_dump_json(include=names))}\n" for entry in entries).encode()
    header = [_COLUMNS[column][0] if language is Language.ZH else _COLUMNS[column][1] for column in columns]
    rows = [[_cell(entry, column, language) for column in columns] for entry in entries]
    if form is Format.XLSX:
        return workbook_bytes("FAQ", header, rows, [_COLUMNS[column][2] for column in columns])
    return csv_bytes(header, rows)


def csv_bytes(header: list[str], rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([header, *([f"'{c}" if FORMULA.match(c) else c for c in row] for row in rows)])
    # Excel takes a CSV for UTF-8 only when it starts with this mark.
    return text.getvalue().encode("utf-8-sig")


def _one_line(record: str) -> str:
    """JSON may hold these as they are, but many readers of lines break at them."""
    return record.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


def _cell(entry: Entry, column: Column, language: Language) -> str:
    match column:
        case Column.SIMILAR:
            return _list(entry.similar, "\n", cells.phrasings)
        case Column.KEYWORDS:
            return _list(entry.keywords, ", ", cells.keywords)
        case Column.WHERE:
            return "\n".join(entry.where)
        case Column.NEEDS_PERSON:
            return (("否", "是") if language is Language.ZH else ("no", "yes"))[entry.needs_person]
    return str(getattr(entry, column.value) or "")


def _list(items: Sequence[str], between: str, split: Callable[[str], list[str]]) -> str:
    """Items that would not come back as they are, since one holds a separator, are written as a JSON list."""
    joined = between.join(items)
    return joined if split(joined) == list(items) else json.dumps(items, ensure_ascii=False)


def workbook_bytes(name: str, header: list[str], rows: list[list[str]], widths: list[int]) -> bytes:
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(name)
        # The text format keeps the digits of whatever is typed in later, too.
        text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        for at, width in enumerate(widths):
            sheet.set_column(at, at, width, text)
        sheet.write_row(0, 0, header, workbook.add_format({"bold": True, "bg_color": "#E8EEF7"}))
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows, 1):
            for at, cell in enumerate(row):
                if len(cell) > _LONGEST_CELL:
                    raise ValueError(FileNote("cell_too_long", question=row[1]))
                if cell:
                    sheet.write_string(number, at, cell, text)
    return output.getvalue()
