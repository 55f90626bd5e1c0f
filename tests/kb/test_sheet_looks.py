"""A sheet says what its author sees."""

import io
import zipfile
from datetime import date, datetime, time
from pathlib import Path

import pytest
from PIL import Image

from kb.files.formats import show_date, show_number, show_text
from kb.files.table import FileRefused
from tests.kb.making import entries_in, outline, read, workbook

MANUAL = "https://bikes.example/manual.pdf"


def sheet(fill, rows=(), header=("问题", "答案")):
    return workbook({"售后": [header, *rows]}, lambda book: fill(book.worksheets()[0], book.add_format))


def answers(reading):
    return {entry.question: entry.answer for entry in reading.entries.values()}


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.075, "0.0%", "7.5%"),
        (0.145, "0%", "15%"),
        (36, '0"期"', "36期"),
        (36, "0\\ \\d\\a\\y\\s", "36 days"),
        (1.5, 'General"公斤"', "1.5公斤"),
        (1.5, 'G/通用格式"米"', "1.5米"),
        (21, "0000", "0021"),
        (4005550100, "000-000-0000", "400-555-0100"),
        (4005550100, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(400) 555-0100"),
        (1234567.891, '"¥"#,##0.00', "¥1,234,567.89"),
        (2.675, "[$€-2]\\ 0.00", "€ 2.68"),
        (0.5, "#.##", ".5"),
        (2.5, "0.0#", "2.5"),
        (-20, '0"℃"', "-20℃"),
        (-0.001, "0.0", "0.0"),
        (-20, "0;[Red](0)", "(20)"),
        (0, '0"元";-0"元";"免费"', "免费"),
        (99, '_ "¥"* #,##0.00_ ;_ "¥"* \\-#,##0.00_ ;_ "¥"* "-"??_ ;_ @_ ', "¥99.00"),
        (25000, '0\\.0,"万"', "2.5万"),
        (25000, '#,##0,"k"', "25k"),
        (5, '0"元/件"', "5元/件"),
        (1.75, '# ?/?"英寸"', "1 3/4英寸"),
        (7, ";;;", ""),
    ],
)
def test_a_number_is_shown_by_its_format(value, code, shown):
    assert show_number(value, code) == shown


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ('yyyy"年"m"月"d"日";@', "2030年5月4日"),
        ("[$-804]aaaa", "星期六"),
        ("d mmm yy", "4 May 30"),
        ("mm/dd hh:mm:ss", "05/04 15:07:09"),
        ("h:mm AM/PM", "3:07 PM"),
        ('上午/下午h"时"mm"分"', "下午3时07分"),
        ("[$-F800]dddd, mmmm dd, yyyy", "2030-05-04"),
    ],
)
def test_a_date_is_shown_by_its_format(code, shown):
    assert show_date(datetime.fromisoformat("2030-05-04 15:07:09"), code) == shown


def test_text_is_changed_only_by_a_format_for_text():
    assert [show_text("五", code) for code in ('@"年"', "0.00", "0;0;0;")] == ["五年", "五", ""]


def test_a_date_is_worded_in_an_answer_and_whole_in_a_column_of_dates():
    def fill(page, style):
        page.write_row(1, 1, [date(2030, 5, 4)] * 2, style({"num_format": 'm"月"d"日"'}))
        # Chinese editions of Excel name this format by its number alone.
        page.write_row(2, 1, [47607] * 2, style({"num_format": 58}))
        page.write(3, 1, time(9, 30), style({"num_format": 'h"点"mm"分"'}))
        page.write(4, 1, 2, style({"num_format": '[h]"小时"'}))

    found = entries_in("a.xlsx", sheet(fill, "甲乙丙丁", ("问题", "答案", "截止日期")))
    assert [entry.answer for entry in found] == ["5月4日", "5月4日", "9点30分", "48小时"]
    assert [entry.valid_until for entry in found[:2]] == [date(2030, 5, 4)] * 2


def looks_workbook():
    """LibreOffice saved this as looks.xls and looks.ods."""

    def fill(page, style):
        struck = style({"font_strikeout": True})
        page.write(1, 1, 0.075, style({"num_format": "0.0%"}))
        page.write(2, 1, 21, style({"num_format": "0000"}))
        page.write_url(3, 1, MANUAL, string="点此下载")
        page.set_row(4, options={"hidden": True})
        page.write_rich_string(5, 1, "每次", struck, "50", "30元")
        page.write(6, 1, "送头盔", struck)
        page.write_formula(7, 1, "=NA()", None, "#N/A")
        page.write(8, 1, 36, style({"num_format": '0"期"'}))
        page.merge_range(9, 1, 10, 1, "可以")

    rows = [
        ["利率"],
        ["区号"],
        ["说明书"],
        ["旧活动", "八折"],
        ["保养费"],
        ["赠品"],
        ["库存"],
        ["分期"],
        ["试骑"],
        ["试车"],
    ]
    return sheet(fill, rows)


@pytest.mark.parametrize("name", ["looks.xlsx", "looks.xls", "looks.ods"])
def test_every_kind_of_workbook_is_read_as_it_looks(name):
    content = looks_workbook() if name.endswith("xlsx") else Path(__file__).with_name(name).read_bytes()
    reading = read(name, content, skip_bad_rows=True)
    assert answers(reading) == {
        "利率": "7.5%",
        "区号": "0021",
        "说明书": f"[点此下载]({MANUAL})",
        "保养费": "每次30元",
        "分期": "36期",
        "试骑": "可以",
    }
    assert [line.removeprefix(f'{name}, sheet "售后", ') for line in (*reading.skipped, *reading.notes)] == [
        "row 5: it is hidden",
        "row 7: its question or its answer is struck out",
        "row 8: its answer is the spreadsheet's error #N/A",
        "row 6, column B: struck-out text is left out",
    ]


def test_only_an_answer_gets_its_links_address():
    def fill(page, _):
        page.write_url(1, 0, MANUAL, string="甲")
        page.write_formula(1, 1, f'=HYPERLINK("{MANUAL}","说明书")')
        page.write_url(2, 1, MANUAL)
        page.write_url(3, 1, "internal:售后!A1", string="见上")
        page.write_url(4, 1, "https://bikes.example/a(1)#top", string="见此")

    expected = {
        "甲": f"[说明书]({MANUAL})",
        "乙": MANUAL,
        "丙": "见上",
        "丁": "[见此](https://bikes.example/a%281%29#top)",
    }
    reading = read("a.xlsx", sheet(fill, "甲乙丙丁"))
    assert (answers(reading), reading.notes) == (expected, [])
    assert answers(read("a.csv", f'q,a\n甲,"=HYPERLINK(""{MANUAL}"",""说明书"")"')) == {"甲": expected["甲"]}


def test_what_cannot_be_read_as_it_looks_is_warned_of_by_its_cell():
    Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "PNG")

    def fill(page, style):
        page.write(1, 1, 120, style({"num_format": "[DBNum2]General"}))
        page.write_formula(2, 1, '=HYPERLINK(D1&"/a","说明书")', None, "说明书")
        page.write_url(3, 1, "external:manual.pdf", string="说明书")
        page.insert_image(4, 1, "sizes.png", {"image_data": picture})
        page.write_formula(5, 2, "=B2*2")
        page.conditional_format("B7:B9", {"type": "no_blanks", "format": style({"font_strikeout": True})})

    reading = read("a.xlsx", sheet(fill, [[question, "见图"] for question in "甲乙丙丁戊"]))
    expected = ["2, column B: its format", "3, column B: a link's address", "4, column B: a link leads to a file"]
    expected += ["5, column B: a picture", "6, column C: a formula has no result", "7, column B: a rule may strike"]
    assert [said for said in expected if said not in "".join(reading.notes)] == []
    assert answers(reading)["甲"] == "120"


@pytest.mark.parametrize("how", ["hidden", "struck"])
def test_phrasings_below_a_row_that_is_left_out_do_not_join_the_entry_above(how):
    rows = [["甲", "", "答"], ["乙", "", "旧"], ["", "乙二"], ["丙", "", "答"]]

    def fill(page, style):
        if how == "hidden":
            page.set_row(2, options={"hidden": True})
        else:
            page.write_row(2, 0, rows[1], style({"font_strikeout": True}))

    assert outline("a.xlsx", sheet(fill, rows, ("问题", "相似问法", "答案"))) == [("甲", [], "答"), ("丙", [], "答")]


def test_a_cells_struck_font_holds_only_for_the_runs_that_have_none_of_their_own():
    def fill(page, style):
        page.write_rich_string(1, 1, "七天", style({"bold": True}), "十五天", style({"font_strikeout": True}))

    assert outline("a.xlsx", sheet(fill, "甲")) == [("甲", [], "十五天")]


def test_a_hidden_column_gives_no_answer_but_still_switches_rows_off():
    rows = [["甲", "旧", "启用", "新"], ["乙", "旧", "停用", "新"]]
    content = sheet(
        lambda page, _: page.set_column("B:C", options={"hidden": True}), rows, ("问题", "答案", "状态", "回复")
    )
    assert outline("a.xlsx", content) == [("甲", [], "新")]


@pytest.mark.parametrize("cell", ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "Err:502", '=DISPIMG("ID_9F",1)'])
def test_an_error_or_a_picture_is_never_an_answer(cell):
    as_formula = sheet(lambda page, _: page.write_formula(1, 1, "=X1", None, cell), "甲")
    for name, content in [("a.xlsx", as_formula), ("a.tsv", f"q\ta\n甲\t{cell}")]:
        with pytest.raises(FileRefused, match=r"row 2: its answer is (a picture|the spreadsheet's error)"):
            read(name, content)
    reading = read("a.tsv", f"q\ta\t英文答案\t相似问法\n甲\t答\t{cell}\t{cell}")
    assert [(entry.answer_en, entry.similar) for entry in reading.entries.values()] == [("", ())]
    assert [note.split(":")[0] for note in reading.notes] == ["a.tsv, row 2, column C", "a.tsv, row 2, column D"]


def test_a_far_value_in_an_ods_file_is_refused_before_it_can_exhaust_memory():
    with (
        zipfile.ZipFile(Path(__file__).with_name("looks.ods")) as source,
        zipfile.ZipFile(far := io.BytesIO(), "w") as copy,
    ):
        rows = b'<table:table-row table:number-rows-repeated="900000"><table:table-cell '
        rows += b'table:number-columns-repeated="900"><text:p>x</text:p></table:table-cell></table:table-row>'
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"</table:table>", rows + b"</table:table>"))
    with pytest.raises(FileRefused, match="as far out as column AHP"):
        read("a.ods", far.getvalue())
