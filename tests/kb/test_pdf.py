"""A PDF says what its author sees."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.async_api import async_playwright
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ContentStream

from kb.files.table import FileRefused
from tests.browser.chromium import launch
from tests.kb.making import entries_in, read

RADICALS = "门店见页面，长途车由人工配送，风雨天飞马齿轮用黄色，居民食用鱼贝。"
ROWS = [f"门店{n} {n % 7 + 20}元" for n in range(90)]
PAGE = f"""<meta charset=utf-8><title>打印</title><body style="font-family: 'Noto Sans CJK SC'">
<h1>配送</h1><h2>一、范围</h2><p>{RADICALS}</p>
<h2>二、安装</h2><p>每次<s>50</s>30元，<u>周末</u>请先<a href="https://bikes.example/book">预约</a>。</p>
<h2>三、价目</h2><p>各店如下：</p><table border=1 style="border-collapse: collapse">
{"".join(f"<tr><td>{row.replace(' ', '<td>')}" for row in ROWS)}</table>"""
POLICY = Path(__file__).with_name("policy.pdf")


@pytest.fixture(scope="module")
async def printed():
    async with async_playwright() as playwright:
        page = await (await launch(playwright)).new_page()
        await page.set_content(PAGE)
        return await page.pdf(display_header_footer=True, margin={"top": "1in", "bottom": "1in"})


def saved(writer):
    writer.write(output := io.BytesIO())
    return output.getvalue()


def test_a_page_printed_by_chromium_reads_as_it_looks(printed):
    reading = read("p.pdf", printed)
    scope, fitting, *prices = (entry.answer for entry in reading.entries.values())
    assert (scope, fitting) == (RADICALS, "每次30元，周末请先[预约](https://bikes.example/book)。")
    assert "\n".join(prices).split("\n") == ["各店如下：", *ROWS]
    assert reading.notes == ['p.pdf, page 1: struck-out text is left out: "50"']


def test_radicals_become_characters_where_the_file_gives_nothing_else(printed):
    drawn = PdfReader(io.BytesIO(printed)).pages[0].extract_text()
    assert re.search("[\u2e80-\u2eff]", drawn) and re.search("[\u2f00-\u2fdf]", drawn)
    writer = PdfWriter(io.BytesIO(printed))
    # Chromium notes the real text beside each radical, and programs that rewrite a PDF lose such notes.
    content = ContentStream(writer.pages[0].get_contents(), writer)
    content.operations = [each for each in content.operations if each[1] not in (b"BDC", b"BMC", b"EMC")]
    writer.pages[0].replace_contents(content)
    assert entries_in("p.pdf", saved(writer))[0].answer == RADICALS


@pytest.mark.parametrize("algorithm", ["RC4-40", "RC4-128", "AES-128", "AES-256"])
def test_only_a_password_to_open_it_refuses_a_file(algorithm):
    def locked(password):
        writer = PdfWriter(POLICY)
        writer.encrypt(password, "owner", permissions_flag=0, algorithm=algorithm)
        return saved(writer)

    assert entries_in("p.pdf", locked("")) == entries_in("p.pdf", POLICY.read_bytes())
    with pytest.raises(FileRefused, match="it needs a password to open"):
        read("p.pdf", locked("reader"))


def test_a_scanned_page_among_others_is_warned_of():
    Image.new("RGB", (60, 80)).save(scan := io.BytesIO(), "PDF")
    writer = PdfWriter(POLICY)
    writer.append(scan)
    assert read("p.pdf", saved(writer)).notes == ["p.pdf, page 3: it is a picture or a scan, and is not read"]
