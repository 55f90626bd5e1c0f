import csv
import io
import zipfile
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.entry import EntryKind
from kb.files.read import template_entries
from kb.files.write import Format, Language, write_entries
from kb.text import phrasing_key
from tests.kb.making import entries_in, entry

AWKWARD = [
    entry(
        "=1+1 等于几",
        '=HYPERLINK("http://shop.example","点我")',
        "a|b; c",
        "-",
        answer_en="+86 21 5555 0100\n@shop",
        category="-售后",
        keywords=("1,000", "满 减"),
        needs_person=True,
        source="旧表.xlsx",
        updated_at=datetime(2029, 1, 2, 3, 4, 5, tzinfo=UTC),
        valid_from=date(2030, 1, 2),
        valid_until=date(2030, 2, 1),
    ),
    entry("对公账号", "0062220200000000001", "'=已带引号"),
    entry("政策 › 保修", "两年。", kind=EntryKind.PASSAGE, source="政策.md"),
]
texts = st.text("ab问答 ,;|#\"'=-[]\n1.", min_size=1, max_size=8).map(str.strip).filter(bool)
lines = texts.map(lambda text: " ".join(text.split()))


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("form", Format)
def test_an_export_imports_as_the_same_entries(form, language):
    assert entries_in(f"faq.{form}", write_entries(AWKWARD, form, language)) == AWKWARD


@pytest.mark.parametrize("form", Format)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(lines, min_size=1, max_size=4, unique_by=phrasing_key), texts, st.lists(lines, max_size=3, unique=True))
def test_any_text_survives_the_round_trip(form, phrasings, answer, keywords):
    entries = [entry(phrasings[0], answer, *phrasings[1:], keywords=keywords)]
    assert entries_in(f"faq.{form}", write_entries(entries, form)) == entries


def test_a_cell_that_starts_like_a_formula_stays_text():
    cells = [cell for row in csv.reader(io.StringIO(write_entries(AWKWARD, Format.CSV).decode())) for cell in row]
    assert "'=1+1 等于几" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    sheet = zipfile.ZipFile(io.BytesIO(write_entries(AWKWARD, Format.XLSX))).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"hyperlink" not in sheet


@pytest.mark.parametrize("form", Format)
def test_the_template_imports_as_it_is(form):
    examples = template_entries()
    assert len(examples) == 3
    assert entries_in(f"faq.{form}", write_entries(examples, form, template=True)) == examples
