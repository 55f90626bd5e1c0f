"""A Word document says what its author sees."""

import io

import docx
import pytest
from docx.oxml import ns, parse_xml

from tests.kb.making import read

FORM = "https://bikes.example/form"
SPACES = ns.nsdecls("w", "r", "a", "m") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def run(text, looks=""):
    return f"<w:r><w:rPr>{looks}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def paragraph(*parts, looks=""):
    return f"<w:p><w:pPr>{looks}</w:pPr>{''.join(part if '<' in part else run(part) for part in parts)}</w:p>"


def control(content, looks=""):
    return f"<w:sdt><w:sdtPr>{looks}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def field(code, result):
    begin, separate, end = (f"<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>" for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(result)}{end}"


def elements(xml):
    return list(parse_xml(f"<w:body {SPACES}>{xml}</w:body>"))


def imported(body="", fill=lambda document: None):
    document = docx.Document()
    document.add_heading("售后", 1)
    link = document.part.relate_to(FORM, docx.opc.constants.RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    document.element.body[-1:-1] = elements(body.replace("RELATION", link))
    fill(document)
    document.save(output := io.BytesIO())
    reading = read("p.docx", output.getvalue())
    return {entry.question: entry.answer for entry in reading.entries.values()}, reading.notes


TRACKED, DELETED = "a tracked change is read as accepted", "<w:del><w:r><w:delText>也</w:delText></w:r></w:del>"


@pytest.mark.parametrize(
    ("middle", "shown", "warning"),
    [
        (f"<w:ins>{run('不')}</w:ins>{DELETED}", "不", TRACKED),
        (f"<w:ins>{DELETED}</w:ins>", "", TRACKED),
        (f"<w:moveFrom>{run('旧')}</w:moveFrom><w:moveTo>{run('不')}</w:moveTo>", "不", TRACKED),
        (control(run("不")), "不", ""),
        (control(run("单击此处输入文字"), "<w:showingPlcHdr/>"), "", ""),
        (f"<w:smartTag><w:customXml>{run('不')}</w:customXml></w:smartTag>", "不", ""),
        (field("REF days", "七天内"), "七天内", ""),
        (f"<w:fldSimple w:instr='DOCPROPERTY days'>{run('七天内')}</w:fldSimple>", "七天内", ""),
        (field(f'HYPERLINK "{FORM}" \\l "top"', "填表"), f"[填表]({FORM}#top)", ""),
        (field('HYPERLINK \\l "_Ref1"', "填表"), "填表", ""),
        (f"<w:hyperlink r:id='RELATION'>{run('填')}{control(run('表'))}</w:hyperlink>", f"[填表]({FORM})", ""),
        (run("不", "<w:vanish/>"), "", "hidden text is left out"),
        (run("不", "<w:strike/>") + run("不", "<w:dstrike/>"), "", "struck-out text is left out"),
        (run("不", "<w:strike w:val='0'/>"), "不", ""),
        (run("2m") + run("3", "<w:vertAlign w:val='superscript'/>"), "2m³", ""),
        ("<w:r><w:sym w:font='Wingdings' w:char='F0FB'/></w:r>", "✗", ""),
        ("<w:r><w:drawing><a:blip/></w:drawing></w:r>", "", "a picture is not read"),
        ("<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>", "", "an equation is not read"),
    ],
)
def test_a_sentence_is_read_as_it_is_shown(middle, shown, warning):
    passages, notes = imported(paragraph("电池", middle, "可以退。"))
    assert passages == {"售后": f"电池{shown}可以退。"}
    assert notes == ([f'p.docx, at "电池{shown}可以退。": {warning}'] if warning else [])


def test_a_style_may_hide_text():
    def fill(document):
        document.styles.add_style("Aside", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
        document.styles.add_style("Internal", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
            "Aside"
        ]
        document.add_paragraph("底价八折。", "Internal")

    assert imported(paragraph("不议价。"), fill) == (
        {"售后": "不议价。"},
        ['p.docx, at "底价八折。": hidden text is left out'],
    )


def test_a_deleted_paragraph_end_joins_two_and_a_control_may_hold_paragraphs():
    body = paragraph("电池", looks="<w:rPr><w:del/></w:rPr>") + control(paragraph("不退。") + paragraph("车架可退。"))
    assert imported(body)[0] == {"售后": "电池不退。\n车架可退。"}


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{paragraph('电池不退。')}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    body = paragraph("请看", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", "右侧。")
    assert imported(body) == ({"售后": "请看右侧。\n电池不退。"}, [])


def test_a_footnote_stands_where_it_is_referred_to():
    def fill(document):
        xml = f"<w:footnotes {SPACES}><w:footnote w:id='2'>{paragraph('电池除外')}</w:footnote></w:footnotes>"
        part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/footnotes.xml"), "application/xml", xml.encode())
        document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)

    body = paragraph("都可以退", "<w:r><w:footnoteReference w:id='2'/></w:r>", "。")
    assert imported(body, fill)[0] == {"售后": "都可以退 (电池除外)。"}


def test_steps_take_their_numbers_from_their_style():
    def fill(document):
        for text, style in [("拍照", "List Number"), ("正面", "List Bullet"), ("寄回", "List Number")]:
            document.add_paragraph(text, style)

    assert imported(fill=fill)[0] == {"售后": "1. 拍照\n- 正面\n2. 寄回"}


def test_numbers_follow_their_definitions():
    levels = [("chineseCountingThousand", "第%1条", 10), ("decimal", "%2)", 1), ("lowerRoman", "%2.%3", 4)]
    rules = "".join(
        f"<w:lvl w:ilvl='{depth}'><w:start w:val='{start}'/>"
        f"<w:numFmt w:val='{kind}'/><w:lvlText w:val='{text}'/></w:lvl>"
        for depth, (kind, text, start) in enumerate(levels)
    )
    again = "<w:lvlOverride w:ilvl='1'><w:startOverride w:val='1'/></w:lvlOverride>"
    definitions = f"<w:abstractNum w:abstractNumId='90'>{rules}</w:abstractNum>" + "".join(
        f"<w:num w:numId='{name}'><w:abstractNumId w:val='90'/>{more}</w:num>" for name, more in [(91, ""), (92, again)]
    )
    items = [("退货", 0, 91), ("拍照", 1, 91), ("寄回", 1, 91), ("包好", 2, 91), ("换货", 0, 91), ("申请", 1, 91)]
    items += [("到店", 1, 92), ("取车", 1, 92), ("完。", 1, 0)]
    body = "".join(
        paragraph(text, looks=f"<w:numPr><w:ilvl w:val='{depth}'/><w:numId w:val='{name}'/></w:numPr>")
        for text, depth, name in items
    )
    assert imported(body, lambda document: document.part.numbering_part.element.extend(elements(definitions)))[0] == {
        "售后 › 第十条 退货": "1) 拍照\n  2) 寄回\n    2.iv 包好",
        "售后 › 第十一条 换货": "1) 申请\n  1) 到店\n  2) 取车\n完。",
    }


def add_table(parent, rows):
    table = parent.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def test_merged_nested_and_deleted_parts_of_a_table():
    def fill(document):
        rows = [["地区", "整车", "配件"], ["西北", "80元", ""], ["", "60元", "8元"], ["海外", "", ""], ["旧", "1", "2"]]
        table = add_table(document, rows)
        table.cell(1, 0).merge(table.cell(2, 0))
        table.cell(3, 1).merge(table.cell(3, 2)).text = "不发货"
        add_table(table.cell(1, 2), [["电池", "30元"], ["头盔", "9元"]])
        table.rows[4]._tr.get_or_add_trPr().extend(elements("<w:del/>"))

    lines = ["地区 | 整车 | 配件", "西北 | 80元 | (电池, 30元; 头盔, 9元)", "西北 | 60元 | 8元", "海外 | 不发货"]
    assert imported(fill=fill)[0] == {"售后": "\n".join(lines)}


def test_a_long_table_keeps_its_title_and_header_in_every_passage():
    rows = [[f"门店{n}", f"{n}元。含税"] for n in range(150)]

    def fill(document):
        table = add_table(document, [["", ""], ["门店", "安装费"], *rows])
        table.cell(0, 0).merge(table.cell(0, 1)).text = "价目"

    pieces = [passage.split("\n") for passage in imported(fill=fill)[0].values()]
    assert len(pieces) > 2
    assert {tuple(piece[:2]) for piece in pieces} == {("价目", "门店 | 安装费")}
    assert [line for piece in pieces for line in piece[2:]] == [" | ".join(row) for row in rows]
