"""Entries and files for the knowledge base's tests."""

import io
from datetime import date
from functools import cache

import xlsxwriter

from kb.embedding import DEFAULT_MODEL, load_embedder
from kb.entry import Entry, entry_id
from kb.files.read import read_file
from kb.files.reading import ParsedFiles

TODAY = date(2030, 5, 4)
model = cache(load_embedder)


def entry(question, answer, *similar, **fields):
    return Entry(id=entry_id(question), question=question, answer=answer, similar=similar, **fields)


def read(name, content, **options):
    reading = ParsedFiles(**options)
    read_file(name, content.encode() if isinstance(content, str) else content, reading)
    reading.finish()
    return reading


def entries_in(name, content):
    return list(read(name, content).entries.values())


def outline(name, content):
    return [(each.question, list(each.similar), each.answer) for each in entries_in(name, content)]


def workbook(sheets, finish=lambda book: None):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "default_date_format": "yyyy/m/d"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        finish(book)
    return output.getvalue()


SHOP = [
    entry(
        "自行车可以上门安装吗",
        "市区免费上门安装，郊区收取30元。",
        "有人来帮忙装车吗",
        "车到了要自己组装吗",
        "Do you assemble the bike?",
    ),
    entry("电池能骑多远", "满电续航约60公里。", "续航多少公里", "充一次电能跑多远", "What is the battery range?"),
    entry(
        "怎么开发票",
        "在订单详情页点击申请发票，一个工作日内发到邮箱。",
        "能开专票吗",
        "发票在哪里申请",
        "Can I get an invoice?",
    ),
    entry(
        "头盔怎么选尺码",
        "量眉毛上方一圈的头围，对照尺码表选择。",
        "头盔买多大的",
        "头围58戴什么号",
        "Which helmet size do I need?",
    ),
    entry(
        "轮胎气压打多少", "建议保持在40至60 psi。", "胎压多少合适", "车胎要打多少气", "What tyre pressure should I use?"
    ),
    entry("门店几点开门", "门店每天9点至21点营业。", "实体店的营业时间", "周末开门吗", "When is the store open?"),
    entry(
        "刹车有异响怎么办", "先擦净刹车盘，仍有异响请到店调试。", "刹车吱吱响", "一捏刹车就有声音", "My brakes squeak"
    ),
    entry("可以分期付款吗", "支持3期和6期免息。", "能不能分期", "有免息分期吗", "Can I pay in instalments?"),
]


class Counting:
    """The real model, with a record of what it was given."""

    def __init__(self, name=DEFAULT_MODEL):
        self.name, self.texts = name, []

    def embed(self, texts):
        self.texts += texts
        return model().embed(texts)
