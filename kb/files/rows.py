"""From a table's rows to entries."""

import re
from collections.abc import Sequence
from typing import Any

from kb.entry import Entry, EntryKind, check_entry, entry_id
from kb.files import cells
from kb.files.columns import ANSWERS, Column, Header, find_header
from kb.files.looks import column_name
from kb.files.notes import FileNote
from kb.files.reading import ParsedFiles
from kb.files.table import Cell, FileRefused, Row, Table, text_of
from kb.notes import cause_of
from kb.where import read_rules

_UNNAMED_SHEET = re.compile(r"(sheet|工作表|表|faq)\s*\d*", re.IGNORECASE)
_REMARK = re.compile(
    r"^\s*(#|//|[*※【]|\W+$|[一二三四五六七八九十]+、|共\s*\d+|\d+ (rows|records|entries)\b|"
    r"(合计|总计|total|end)\W*\d*\W*$|"
    r"(注|备注|说明|注意|提示|制表人?|更新(时间|日期)?|导出时间|notes?|total|source|updated)\s*[:：]|"
    r"(exported|generated) )",
    re.IGNORECASE,
)
_ASKS = re.compile(r"^[^。！!]*(怎么|如何|多少|多久|什么|哪|谁|吗|[?？]$)[^。！!]*$")
_WORDED = (Column.QUESTION, Column.TITLE, *ANSWERS, Column.SIMILAR, Column.CATEGORY, Column.KEYWORDS)
_ROUNDED_NUMBER = re.compile(r"-?\d(\.\d+)?E\+\d\d", re.IGNORECASE)


def read_tables(tables: Sequence[Table], reading: ParsedFiles) -> None:
    """The tables are one file's sheets. Those with no header are read only when none has one."""
    headers = [find_header(table.rows, table.hidden_columns) for table in tables]
    any_complete = any(header and header.complete for header in headers)
    headers = headers if any(headers) else [bare_pairs(table) for table in tables]
    if not any(headers):
        raise FileRefused(
            tables[0].place,
            FileNote("no_faq_header"),
        )
    for table, header in zip(tables, headers, strict=True):
        if header is None or (any_complete and not header.complete and Column.QUESTION not in header.columns):
            reading.skip(table.place, FileNote("not_faq"))
        elif not header.complete:
            key = "no_answer_column" if Column.QUESTION in header.columns else "no_question_column"
            cause = FileNote(key, found=", ".join(text_of(cell) for cell in header.row.cells if cell)[:200])
            raise FileRefused(
                table.at(header.row), FileNote("and_hidden", cause=cause) if table.hidden_columns else cause
            )
        else:
            named = len(tables) > 1 and not _UNNAMED_SHEET.fullmatch(table.place.sheet)
            _Sheet(table, header, table.place.sheet if named else "", reading).read()


def bare_pairs(table: Table) -> Header | None:
    """A header for a table that has none, when it holds two columns besides any serial numbers."""
    body = [row for row in table.rows if sum(map(bool, row.cells)) > 1]
    used = sorted({at for row in body for at, cell in enumerate(row.cells) if cell})
    if len(used) == 3 and all(text_of(row.cells[used[0]]).isdigit() for row in body):
        del used[0]
    if len(used) != 2:
        return None
    first, second = ([text_of(cell) for row in body for cell in row.cells[at : at + 1]] for at in used)
    if _share_asking(second) > _share_asking(first) + 0.4:
        raise FileRefused(table.place, FileNote("swapped"))
    return Header(Row(body[0].number - 1, []), {Column.QUESTION: used[:1], Column.ANSWER: used[1:]}, [])


def _share_asking(texts: Sequence[str]) -> float:
    return sum(bool(_ASKS.search(text)) for text in texts) / len(texts)


class _Sheet:
    def __init__(self, table: Table, header: Header, category: str, reading: ParsedFiles) -> None:
        self._table = table
        self._header = header
        self._category = category
        self._reading = reading
        self._width = max((at + 1 for at, cell in enumerate(header.row.cells) if cell), default=0)
        # Beside a column that lists several questions to a cell, the title is the standard one.
        self._titled = Column.SIMILAR not in header.columns and any(
            "\n" in self._text(row, Column.QUESTION) for row in table.rows if row.number > header.row.number
        )
        # The entry that a row with no question continues, and whether that entry was itself left out.
        self._last: str | None = None
        self._leaving_out = False

    def read(self) -> None:
        if self._header.unused:
            self._reading.warn(self._table.place, FileNote("unused_columns", names=", ".join(self._header.unused)))
        left_out = {row.number for row in self._table.left_out}
        for row in sorted((*self._table.rows, *self._table.left_out), key=lambda row: row.number):
            if row.number in left_out:
                # The phrasings below a hidden question must not go to the entry above it.
                if self._text(row, Column.QUESTION) or self._is_struck(row, Column.QUESTION):
                    self._last, self._leaving_out = None, True
            elif row.number > self._header.row.number and row.cells != self._header.row.cells:
                try:
                    self._read_row(row)
                except ValueError as error:
                    self._last, self._leaving_out = None, True
                    self._reading.reject(self._table.at(row), cause_of(error))

    def _read_row(self, row: Row) -> None:
        place, reading = self._table.at(row), self._reading
        filled = [text_of(cell) for cell in row.cells if cell]
        if any(self._is_struck(row, column) for column in (Column.QUESTION, Column.ANSWER)):
            self._last, self._leaving_out = None, True
            return reading.skip(place, FileNote("entry_struck_out"))
        said = any(self._text(row, column) for column in (Column.QUESTION, Column.SIMILAR, Column.ANSWER))
        if not said or (len(filled) == 1 and _REMARK.match(filled[0]) and not self._text(row, Column.SIMILAR)):
            return reading.skip(place, FileNote("not_a_question", text=filled[0][:40]))
        if self._table.delimited and self._width and any(row.cells[self._width :]):
            raise ValueError(FileNote("extra_faq_cells"))
        if cells.switched_off(self._text(row, Column.ENABLED)) or cells.switched_on(self._text(row, Column.DISABLED)):
            self._last, self._leaving_out = None, True
            return reading.skip(place, FileNote("switched_off"))
        entry = self._entry(self._without_faults(row))
        if self._last and self._continues(row, entry, reading.entries[self._last]):
            return reading.extend(self._last, entry)
        if not entry.question:
            if self._leaving_out and not entry.answer:
                return reading.skip(place, FileNote("continues_left_out"))
            raise ValueError(FileNote("no_question"))
        if not entry.answer and not entry.needs_person and entry.id not in reading.entries:
            raise ValueError(FileNote("no_answer", question=entry.question[:60]))
        self._last, self._leaving_out = entry.id, False
        return reading.add(entry, place)

    def _is_struck(self, row: Row, column: Column) -> bool:
        struck = any((row.number, at) in self._table.struck for at in self._header.columns.get(column, ()))
        return struck and not self._cells(row, column)

    def _without_faults(self, row: Row) -> Row:
        """Errors and pictures are left out of a row that can do without them."""
        for column in _WORDED:
            for at in self._header.columns.get(column, ()):
                if (row.number, at) in self._table.struck:
                    self._warn(row, at, FileNote("struck_text"))
                elif at < len(row.cells) and (fault := cells.fault(row.cells[at])):
                    row = Row(row.number, [*row.cells[:at], "", *row.cells[at + 1 :]])
                    if column in (Column.QUESTION, Column.ANSWER) and not self._cells(row, column):
                        raise ValueError(
                            FileNote("question_is" if column is Column.QUESTION else "answer_is", fault=fault)
                        )
                    self._warn(row, at, FileNote("left_out_for", fault=fault))
        return row

    def _warn(self, row: Row, at: int, what: FileNote) -> None:
        self._reading.warn(self._table.at(row)._replace(column=column_name(at)), what)

    def _continues(self, row: Row, entry: Entry, last: Entry) -> bool:
        if not entry.question:
            return entry.answer in ("", last.answer)
        shares_answer = (row.number, self._header.columns[Column.ANSWER][0]) in self._table.merged
        return shares_answer and Column.SIMILAR not in self._header.columns

    def _entry(self, row: Row) -> Entry:
        asked, title = self._cells(row, Column.QUESTION), self._cells(row, Column.TITLE)
        asked = title + asked if self._titled else asked or title
        # With no column for similar questions, the question's own cell holds them, one to a line.
        one_to_a_line = Column.SIMILAR not in self._header.columns
        questions = [text for cell in asked for text in cells.questions(cell, one_to_a_line=one_to_a_line)]
        question = questions[0] if questions else ""
        similar = [
            *questions[1:],
            *(text for cell in self._cells(row, Column.SIMILAR) for text in cells.phrasings(cell)),
        ]
        fields: dict[str, Any] = {"answer": self._text(row, Column.ANSWER, "\n")}
        for column in self._header.columns:
            text = self._text(row, column, "/" if column is Column.CATEGORY else None)
            match column:
                case Column.CATEGORY:
                    fields[column.value] = text.replace("\n", "/")
                case Column.ANSWER_EN:
                    fields[column.value] = text
                case Column.KEYWORDS:
                    words = (word for cell in self._cells(row, column) for word in cells.keywords(cell))
                    fields[column.value] = tuple(dict.fromkeys(words))
                case Column.NEEDS_PERSON:
                    fields[column.value] = cells.flag(text)
                case Column.VALID_FROM | Column.VALID_UNTIL:
                    fields[column.value] = cells.day(text)
                case Column.UPDATED_AT:
                    fields[column.value] = cells.moment(text)
                case Column.WHERE:
                    fields[column.value] = read_rules(self._text(row, column, "\n"))
                case Column.SOURCE if text:
                    fields[column.value] = text
                case Column.KIND if text == EntryKind.PASSAGE:
                    fields[column.value] = EntryKind.PASSAGE
        if similar or Column.SIMILAR in self._header.columns:
            fields["similar"] = similar
        if self._category and Column.CATEGORY not in self._header.columns:
            fields["category"] = self._category
        entry = Entry(id=entry_id(question, fields.get("where", ())), question=question, **fields)
        check_entry(entry)
        if rounded := next((text for text in (entry.answer, *entry.phrasings) if _ROUNDED_NUMBER.fullmatch(text)), ""):
            raise ValueError(FileNote("rounded", text=rounded))
        return entry

    def _cells(self, row: Row, column: Column) -> list[Cell]:
        filled = [at for at in self._header.columns.get(column, ()) if at < len(row.cells) and row.cells[at]]
        answers = self._table.answers if column in ANSWERS else {}
        return [answers.get((row.number, at)) or row.cells[at] for at in filled]

    def _text(self, row: Row, column: Column, between: str | None = None) -> str:
        """The column's first filled cell, or all of them with `between` between."""
        texts = [text_of(cell) for cell in self._cells(row, column)]
        return "".join(texts[:1]) if between is None else between.join(texts)
