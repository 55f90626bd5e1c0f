"""What an import has to say is in its reader's language."""

import re

import pytest

from kb.files.read import read_file
from kb.files.reading import ParsedFiles
from kb.files.table import FileRefused


def said(name, content, language, **options):
    reading = ParsedFiles(language=language, **options)
    try:
        read_file(name, content if isinstance(content, bytes) else content.encode(), reading)
    except FileRefused as refused:
        return refused.worded(language)
    return "\n".join([*reading.skipped, *reading.notes])


@pytest.mark.parametrize("skip_bad_rows", [False, True])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pptx", "x", "不支持这种文件"),
        ("a.csv", "问题,答案\n", "没有条目"),
        ("a.csv", "问题,备注\n能刻字吗,能", "没有答案列"),
        ("a.csv", "甲,乙,丙\n一,二,三", "没有找到表头"),
        ("a.csv", "问题,答案\n保修吗,保\n能刻字吗,", "第 3 行：“能刻字吗”没有答案"),
        ("a.csv", "问题,答案\n保修吗,保\n保修吗,不保", "有不同的答案（a.csv，第 2 行）"),
        ("a.csv", "问题,答案\n保修吗,保\n能刻字吗,#REF!", "答案是表格的错误值"),
        ("a.csv", "问题,答案,失效日期\n保修吗,保,\n能刻字吗,能,下周", "不是日期"),
        ("a.csv", "问题,答案,生效日期,失效日期\n保修吗,保,,\n能刻字吗,能,2025-2-1,2025-1-1", "早于生效日期"),
        ("a.csv", "问题,答案\n保修吗,保\n能刻字吗," + "能" * 20_001, "答案超过了"),
        ("a.csv", "问题,答案,浏览量\n保修吗,保,3", "这些列未导入：浏览量"),
        ("a.json", '[{"问题": "保修吗",]', "不是有效的 JSON"),
        ("a.json", "[3]", "不是包含问题和答案的对象"),
        ("a.md", "# 保修\n\n保修~~两~~一年。", "带删除线的文字未导入"),
        ("a.pdf", "x", "不是 PDF"),
        ("a.docx", "x", "不是 Word 文档"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "已损坏"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_error_or_a_warning_is_all_in_chinese(name, content, cause, skip_bad_rows):
    chinese = said(name, content, "zh", skip_bad_rows=skip_bad_rows)
    assert cause in chinese and not re.search("[a-z]+ [a-z]+", chinese)
    assert re.search("[a-z]+ [a-z]+", said(name, content, "en", skip_bad_rows=skip_bad_rows))
