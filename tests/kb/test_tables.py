import csv
import io
import json
import re
import zipfile
from datetime import date
from pathlib import Path

import pytest

from kb.files import read as reader
from kb.files.table import MAX_FILE_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, FileRefused
from tests.kb.making import entries_in, outline, read, workbook

HEADER = ["分类", "标准问题", "相似问法", "标准答案"]
ROWS = [
    ["售后", "电池保修多久", "电池质保几年\n电池坏了管换吗", '两年, 以"购车发票"为准。\n人为损坏除外。'],
    ["门店", "门店电话是多少", "店里座机", "02155550100"],
]
EXPECTED = [(question, similar.split("\n"), answer) for _, question, similar, answer in ROWS]
PAIRS = [(question, [], answer) for question, _, answer in EXPECTED]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def refusal(name, content):
    with pytest.raises(FileRefused) as caught:
        read(name, content)
    return str(caught.value)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-be"])
def test_a_csv_saved_again_by_excel_or_wps_gives_the_same_entries(encoding, separator):
    assert outline("faq.csv", delimited([HEADER, *ROWS], separator).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "question", "answer"),
    [
        ("cp950", "請問運費怎麼算", "滿一千元免運費，未滿收八十元。"),
        ("cp1252", "What’s the fee?", "It’s £5 – or €6 at the café."),
        ("gb18030", "包邮吗", "包邮"),
    ],
)
def test_small_files_in_regional_encodings_keep_their_characters(encoding, question, answer):
    assert outline("faq.csv", f"q,a\r\n{question},{answer}\r\n".encode(encoding)) == [(question, [], answer)]


@pytest.mark.parametrize(
    "header",
    [
        [" Category", "QUESTION ", "Similar_Questions", "Answer"],
        ["问题分类", "*标准问（必填）", "扩展问(多个用##分隔)", "答案内容"],
        ["分類", "標準問題", "相似問法", "標準答案"],
        ["分类 Category", "问题 / Question", "相似问法\nSimilar", "答案 Answer"],
        ["一级分类", "客户问题", "相似问法1", "客服回复"],
        ["目录", "主题", "类似问题", "知识库内容"],
    ],
)
def test_columns_are_found_under_their_usual_names_in_any_order(header):
    content = delimited([row[::-1] for row in (header, *ROWS)])
    assert outline("faq.csv", content) == EXPECTED
    assert [entry.category for entry in entries_in("faq.csv", content)] == ["售后", "门店"]


def test_titles_blank_rows_repeated_headers_and_footnotes_are_not_entries():
    rows = [
        ["常见问题"],
        [],
        ["导出人", "运营部"],
        HEADER,
        ROWS[0],
        ["", "", "", ""],
        HEADER,
        ROWS[1],
        ["", "备注：每月核对"],
    ]
    reading = read("faq.csv", delimited(rows))
    assert [entry.question for entry in reading.entries.values()] == ["电池保修多久", "门店电话是多少"]
    assert reading.skipped == ['faq.csv, row 9: "备注：每月核对" is not a question with an answer']


@pytest.mark.parametrize("between", ["\n", "|", "||", "##", "；", "; ", "\r\n"])
def test_similar_questions_share_a_cell(between):
    rows = [[*row[:2], row[2].replace("\n", between), row[3]] for row in ROWS]
    assert outline("faq.csv", delimited([HEADER, *rows])) == EXPECTED


def test_numbered_similar_questions_lose_their_numbers_and_nothing_else():
    content = delimited([HEADER, ["", "问", "1. 甲; 乙\n2、1.5米的有吗", "答"]])
    assert outline("faq.csv", content) == [("问", ["甲; 乙", "1.5米的有吗"], "答")]


def test_similar_questions_come_in_repeated_columns():
    rows = [[question, answer, *similar] for question, similar, answer in EXPECTED]
    assert outline("faq.csv", delimited([["问题", "答案", "相似问1", "相似问2"], *rows])) == EXPECTED


@pytest.mark.parametrize("repeats", [(1, 1), (1, 0), (0, 0)])
def test_one_row_for_each_phrasing_makes_one_entry(repeats):
    rows = [
        [question if not at or repeats[0] else "", text, answer if not at or repeats[1] else ""]
        for question, similar, answer in EXPECTED
        for at, text in enumerate(similar)
    ]
    assert outline("faq.csv", delimited([HEADER[1:], *rows])) == EXPECTED


def test_merged_cells_apply_to_every_row_that_they_span():
    def merge(book):
        book.worksheets()[0].merge_range(1, 0, 4, 0, "售后")
        book.worksheets()[0].merge_range(1, 2, 3, 2, "两年")

    rows = [["分类", "问题", "答案"], ["", "保修多久"], ["", "质保几年"], ["", "保几年"], ["", "能退吗", "能"]]
    content = workbook({"Sheet1": rows}, merge)
    assert outline("faq.xlsx", content) == [("保修多久", ["质保几年", "保几年"], "两年"), ("能退吗", [], "能")]
    assert {entry.category for entry in entries_in("faq.xlsx", content)} == {"售后"}


def test_sheets_name_categories_and_other_sheets_are_reported():
    sheets = {
        "说明": [["请按模板填写"]],
        **{row[0]: [HEADER[1:], row[1:]] for row in ROWS},
        "旧版": [HEADER, ["", "旧", "", "旧"]],
    }
    reading = read("faq.xlsx", workbook(sheets, lambda book: book.worksheets()[-1].hide()))
    assert [entry.category for entry in reading.entries.values()] == ["售后", "门店"]
    assert [line.split('"')[1] for line in reading.skipped] == ["旧版", "说明"]


@pytest.mark.parametrize("name", ["faq.csv", "faq.txt"])
def test_two_bare_columns_are_questions_and_answers(name):
    assert outline(name, delimited([[question, answer] for question, _, answer in PAIRS], "\t")) == PAIRS


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_cell_between_tabs_may_begin_with_a_quoted_word(end):
    rows = [('"以旧换新"是什么', '"旧车"抵"新车"'), ("车轮多大", '"26 英寸'), ("能退吗", '"能\n也能""换"""')]
    content = end.join(map("\t".join, [("问题", "答案"), *rows]))
    assert outline("faq.tsv", content) == [(q, [], a) for q, a in (*rows[:2], ("能退吗", '能\n也能"换"'))]


def test_bare_columns_may_be_numbered_but_not_swapped():
    assert (
        outline("faq.csv", delimited([[n, question, answer] for n, (question, _, answer) in enumerate(PAIRS)])) == PAIRS
    )
    assert "second column" in refusal("faq.csv", delimited([[answer, question] for question, _, answer in PAIRS]))


def test_a_title_beside_a_list_of_questions_is_the_standard_question():
    rows = [[question, answer, "\n".join(similar)] for question, similar, answer in EXPECTED]
    assert outline("faq.csv", delimited([["段落标题", "段落内容", "问题（一行一个）"], *rows])) == EXPECTED


def test_the_old_excel_format_is_read():
    assert outline("faq.xls", Path(__file__).with_name("old-format.xls").read_bytes()) == EXPECTED


RECORDS = [{"question": question, "similar": similar, "answer": answer} for question, similar, answer in EXPECTED]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"code": 0, "data": {"total": 2, "list": RECORDS}}),
        json.dumps({"售后": RECORDS[:1], "门店": RECORDS[1:]}),
        json.dumps([{"questions": [q, *similar], "answers": [{"text": a}]} for q, similar, a in EXPECTED]),
    ],
)
def test_json_is_read_in_its_usual_shapes(content):
    assert outline("faq.json", content) == EXPECTED


def test_json_may_map_questions_to_answers():
    assert outline("faq.json", json.dumps({question: answer for question, _, answer in PAIRS})) == PAIRS


def test_numbers_and_codes_keep_their_digits():
    rows = [["q", "a"], ["一", 4005550100], ["二", 19.9], ["三", "007"], ["四", 0.1 + 0.2], ["五", 123456789012345]]
    answers = [entry.answer for entry in entries_in("faq.xlsx", workbook({"Sheet1": rows}))]
    assert answers == ["4005550100", "19.9", "007", "0.3", "123456789012345"]
    assert outline("faq.json", '[{"q": 1.50, "a": 6222020000000000001}]') == [("1.50", [], "6222020000000000001")]


def test_a_number_that_the_spreadsheet_has_already_rounded_is_refused():
    assert "row 2: the spreadsheet has rounded" in refusal("faq.xlsx", workbook({"A": [["q", "a"], ["卡号", 6.2e18]]}))
    assert "row 2: the spreadsheet has rounded" in refusal("faq.csv", "q,a\n卡号,6.22202E+18")


@pytest.mark.parametrize(
    "typed",
    [
        "2030-05-21",
        "2030/5/21 0:00",
        "2030年5月21日",
        "2030.5.21",
        "20300521",
        "21/05/2030",
        "5/21/2030",
        "May 21st, 2030",
        47624,
        date(2030, 5, 21),
    ],
)
def test_dates_are_read_as_people_write_them(typed):
    (entry,) = entries_in(
        "faq.xlsx", workbook({"Sheet1": [["q", "a", "有效期至", "生效日期"], ["问", "答", typed, "长期"]]})
    )
    assert (entry.valid_from, entry.valid_until) == (None, date(2030, 5, 21))


def test_the_other_columns_fill_their_fields():
    content = "问题,答案,答案（英文）,关键词,转人工,状态,浏览量\n"
    content += "甲,答,Answer,发票、报销 抬头,Y,启用,3\n乙,答,,,,停用,4\n丙,,,,是,,5"
    reading = read("faq.csv", content)
    first, third = reading.entries.values()
    assert (first.answer_en, first.keywords, first.needs_person) == ("Answer", ("发票", "报销", "抬头"), True)
    assert (third.answer, third.needs_person) == ("", True)
    assert reading.skipped == ["faq.csv, row 3: it is switched off"]
    assert reading.notes == ["faq.csv: columns not used: 浏览量"]


def test_a_sheet_formatted_to_its_last_cell_is_read_like_any_other():
    def paint(book):
        book.worksheets()[0].write_blank(1_048_575, 16_383, None, book.add_format({"bg_color": "yellow"}))

    assert outline("faq.xlsx", workbook({"Sheet1": [HEADER, *ROWS]}, paint)) == EXPECTED


def test_a_value_in_the_last_cell_is_refused_before_it_can_exhaust_memory():
    content = workbook({"Sheet1": [HEADER, *ROWS]}, lambda book: book.worksheets()[0].write(1_048_575, 16_383, "x"))
    assert "column XFD and row 1048576" in refusal("faq.xlsx", content)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", "", "a.csv: it is empty"),
        ("a.csv", "\n,,\n", "a.csv: it has no entries"),
        ("a.csv", "问题,答案\n", "a.csv: it has no entries"),
        ("a.csv", "标准问题,相似问法\n甲,乙", "a.csv, row 1: there is no answer column"),
        ("a.csv", "分类,答案\n甲,乙", "a.csv, row 1: there is no question column"),
        ("a.csv", "甲,乙,丙\n丁,戊,己", "a.csv: no header was found"),
        ("a.csv", "q,a\n甲,乙\n丙,", 'a.csv, row 3: "丙" has no answer'),
        ("a.csv", "q,a\n甲,乙\n,丁", "a.csv, row 3: the question is empty"),
        ("a.csv", "q,a\n甲,乙\n甲？,丙", 'a.csv, row 3: "甲？" has a different answer in a.csv, row 2'),
        ("a.csv", "q,a\nwhen,soon, we hope", "a.csv, row 2: it has more cells than the header"),
        ("a.csv", 'q,a\n甲,乙\n丙,"丁\n戊,己', "a.csv, row 3: a quotation mark is not closed"),
        ("a.csv", "q,a,转人工\n甲,乙,也许", 'a.csv, row 2: "也许" is neither yes nor no'),
        ("a.csv", "q,a,expires\n甲,乙,01/02/2030", "day first or month first"),
        ("a.csv", "q,a,expires\n甲,乙,2030-02-30", "is not a date"),
        ("a.csv", "q,a,生效日期,截止日期\n甲,乙,2030-02-03,2030-02-01", "before it starts"),
        ("a.csv", "q,a\n" + "问" * 1001 + ",答", "longer than 1,000 characters"),
        ("a.json", '[{"q": "甲",\n"a": }]', "a.json, line 2: it is not valid JSON"),
        ("a.json", '[{"q": "甲", "a": "乙"}, 3]', "a.json, item 2: it is not an object"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        (
            "a.xlsx",
            workbook({"售后": [HEADER, ROWS[0][:3]]}),
            'a.xlsx, sheet "售后", row 2: "电池保修多久" has no answer',
        ),
        ("a.xlsx", workbook({"售后": [HEADER, *ROWS]})[:2000], "a.xlsx: it is damaged or cut short"),
        ("a.xlsx", re.sub(rb"(?s)(PK\x01\x02..).", rb"\1~", workbook({"售后": [HEADER]})), "a.xlsx: it is damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "a.xls: it is damaged"),
        ("a.xls", "<html><table></table></html>", "a.xls: it is a web page"),
        ("a.png", "q,a\n甲,乙", "a.png: this kind of file is not read"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_place_and_the_cause(name, content, said):
    assert said in refusal(name, content)


def test_bad_rows_can_be_left_out_with_the_rows_that_continue_them():
    reading = read("a.csv", "问题,相似问法,答案\n甲,,答\n乙,,\n,乙二,\n丙,,答", skip_bad_rows=True)
    assert [entry.phrasings for entry in reading.entries.values()] == [("甲",), ("丙",)]
    assert [line.partition(":")[0] for line in reading.skipped] == ["a.csv, row 3", "a.csv, row 4"]


def test_files_past_the_limits_are_refused(tmp_path):
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(40 * MAX_FILE_BYTES)
    with pytest.raises(FileRefused, match="larger than 50 MB"):
        reader.read_files([huge])
    assert "more than 300,000 rows" in refusal("a.csv", "q,a\n" + "x,y\n" * MAX_ROWS)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.infolist()[0].file_size = MAX_UNPACKED_BYTES + 1
    assert "unpacks to more than 400 MB" in refusal("a.xlsx", packed.getvalue())
