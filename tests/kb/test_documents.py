import io
from pathlib import Path

import docx
import pytest
from pypdf import PdfWriter

from kb.files.table import FileRefused
from tests.kb.making import entries_in, read

WARRANTY = "车架保修五年，电池保修两年，自签收之日起计算。保修期内的质量问题免费维修。"
RETURNS = "签收后七天内可以退货，车辆须未上牌，且骑行里程不超过十公里。"
EXCEPTIONS = "以下情形不能退货：\n1. 定制涂装\n2. 已激活的电池"
EXPECTED = {"售后政策 › 一、保修": WARRANTY, "售后政策 › 二、退货": f"{RETURNS}\n{EXCEPTIONS}"}


def passages(name, content):
    return {entry.question: entry.answer for entry in entries_in(name, content)}


def word_document(styled):
    document = docx.Document()
    for line in ["售后政策", "一、保修", WARRANTY, "二、退货", RETURNS, *EXCEPTIONS.split("\n")]:
        if styled and (line == "售后政策" or "、" in line):
            document.add_heading(line, level=int("、" in line))
        else:
            document.add_paragraph(line)
    document.save(output := io.BytesIO())
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "p.md",
            f"---\nlang: zh\n---\n# 售后政策\n\n## 一、保修\n{WARRANTY}\n\n## 二、退货\n{RETURNS}\n\n{EXCEPTIONS}\n",
        ),
        ("p.txt", f"售后政策\r\n\r\n一、保修\r\n{WARRANTY}\r\n二、退货\r\n{RETURNS}\r\n{EXCEPTIONS}".encode("gb18030")),
        ("p.docx", word_document(styled=True)),
        ("p.docx", word_document(styled=False)),
        # It has a running head, page numbers, and a sentence that spans its two pages.
        ("p.pdf", Path(__file__).with_name("policy.pdf").read_bytes()),
    ],
    ids=["markdown", "text", "word", "word without styles", "pdf"],
)
def test_every_format_is_cut_at_its_headings(name, content):
    assert passages(name, content) == EXPECTED
    assert {(entry.source, entry.is_passage) for entry in entries_in(name, content)} == {(name, True)}


def test_a_long_section_is_cut_between_paragraphs_and_a_list_stays_with_its_lead():
    paragraphs = [f"Rule {n} applies to every order placed in the shop. " * 6 + "That is all." for n in range(3)]
    listed = "These cannot be returned:\n\n" + "\n".join(f"- {'custom frame ' * 12}{n}" for n in range(4))
    found = passages("returns.md", "\n\n".join(["# Returns", *paragraphs, listed]))
    assert list(found) == ["Returns", "Returns (2)", "Returns (3)", "Returns (4)"]
    assert list(found.values()) == [*paragraphs, listed.replace("\n\n", "\n")]


def test_only_a_very_long_paragraph_is_cut_and_then_between_sentences():
    text = "".join(f"第{n}种情形下，运费为1.5元；超重另计。" for n in range(90))
    found = list(passages("运费.txt", text).values())
    assert len(found) > 1
    assert "".join(found) == text
    assert all(passage.endswith("。") for passage in found)


def test_wrapped_english_text_is_joined_again():
    text = "Shipping terms\n\nDelivery times\nOrders placed before noon leave our warehouse on the same\n"
    text += "day, and arrive within three working days.\n"
    assert passages("terms.txt", text) == {
        "Shipping terms › Delivery times": "Orders placed before noon leave our warehouse on the same day, "
        "and arrive within three working days."
    }


def test_questions_and_answers_in_a_text_are_a_passage_each():
    found = passages("问答.txt", "问：能试骑吗？\n答：能\n\nQ: 有儿童车吗\nA: 有，适合3至10岁。")
    assert found == {"问答 › 能试骑吗？": "能", "问答 › 有儿童车吗": "有，适合3至10岁。"}


def test_a_word_table_is_kept_with_its_section():
    document = docx.Document()
    document.add_heading("运费", 1)
    table = document.add_table(2, 2)
    for cell, text in zip((*table.rows[0].cells, *table.rows[1].cells), ["地区", "运费", "新疆", "80元"], strict=True):
        cell.text = text
    document.save(output := io.BytesIO())
    assert passages("p.docx", output.getvalue()) == {"运费": "地区 | 运费\n新疆 | 80元"}


def test_scans_and_damaged_documents_are_refused_with_the_cause():
    writer = PdfWriter()
    writer.add_blank_page(100, 100)
    writer.write(scan := io.BytesIO())
    for name, content, said in [
        ("scan.pdf", scan.getvalue(), "scan.pdf: it holds no text"),
        ("cut.pdf", scan.getvalue()[:60], "cut.pdf: it is damaged"),
        ("old.docx", b"plain text", "old.docx: it is damaged or is not a Word document"),
        ("blank.md", "\n\n", "blank.md: it has no entries"),
    ]:
        with pytest.raises(FileRefused, match=said):
            read(name, content)


@pytest.mark.parametrize(("name", "heading"), [("p.md", "# 运费\n"), ("p.md", ""), ("p.txt", "")])
def test_a_long_table_keeps_its_lead_and_header_in_every_passage(name, heading):
    head, rows = ["各地如下：", "| 城市 | 运费 |", "|:--|--:|"], [f"| 城市{n} | {n}元。含税 |" for n in range(150)]
    found = passages(name, heading + "\n".join([*head, *rows]))
    pieces = [passage.split("\n") for passage in found.values()]
    assert len(pieces) > 2
    assert all(piece[:3] == head for piece in pieces)
    assert [line for piece in pieces for line in piece[3:]] == rows


@pytest.mark.parametrize("heading", ["# 退货\n", ""])
def test_markdown_references_and_footnotes_move_to_where_they_are_used(heading):
    text = "填[表格][Form]或[form][]，见[Form]和[附录]，`[form]`，~~七~~十天内[^1]，[另见](https://b.example)。\n\n"
    reading = read("p.md", f'{heading}{text}[form]: https://a.example/f "表"\n[^1]: 电池除外\n')
    link = "(https://a.example/f)"
    assert [entry.answer for entry in reading.entries.values()] == [
        f"填[表格]{link}或[form]{link}，见[Form]{link}和[附录]，`[form]`，十天内 (电池除外)，[另见](https://b.example)。"
    ]
    assert reading.notes == [f"p.md, line {1 + bool(heading)}: struck-out text is left out"]
