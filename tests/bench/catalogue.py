"""The index of a large catalogue, and the CPU that a question takes with it: `python -m tests.bench.catalogue`."""

import argparse
import asyncio
import gc
import random
import resource
import statistics
import tempfile
import time
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

from kb.catalogue.index import Catalogue
from kb.catalogue.product import Product, Variant
from tests.graph.stage import open_stage

_KINDS = """连衣裙 羽绒服 跑鞋 双肩包 保温杯 台灯 耳机 充电宝 猫粮 绿茶
面霜 办公椅 帐篷 积木 炒锅 枕头 风扇 键盘 行李箱 洗发水"""
_STYLES = "轻便 经典 加厚 迷你 静音 家用 户外 复古 简约 专业 儿童 旅行"
_POINTS = """适合出差旅行 宿舍也能用 送长辈很合适 做工扎实耐用 可折叠收纳
防水防尘 适合三到五人 新手容易上手 夏天透气不闷 一年质保"""
KINDS, STYLES, POINTS = (words.split() for words in (_KINDS, _STYLES, _POINTS))
COLOURS = ("黑色", "白色", "蓝色", "粉色", "墨绿", "灰色")
QUESTIONS = (
    "{code}多少钱",
    "{name}还有货吗",
    "{code}多重 > 什么材质的",
    "{code}和{other}有什么区别",
    "推荐个{budget}以内的{kind} > 第二个有黑色的吗",
    "有没有适合出差用的{kind} > 便宜点的",
    "{brand}的{kind}最轻的是哪款",
    "{budget}左右蓝色不锈钢的{kind}，2升以上",
    "有什么{budget}以下适合送长辈的",
    "{code}能便宜点吗",
)


def make_products(count, chance):
    syllables = "云山海星禾木青川悦朗森和佳美诺安"
    for number in range(count):
        kind, price = chance.choice(KINDS), Decimal(chance.randrange(19, 2000))
        code = f"{chance.choice('ABCDEFGH')}{chance.choice('KMPRSTVX')}{number}"
        colours = chance.sample(COLOURS, 3) if number % 5 == 0 else ()
        yield Product(
            id=code,
            name=f"{''.join(chance.sample(syllables, 2))}{''.join(chance.sample(STYLES, 2))}{kind} {code}",
            category=kind,
            price=price,
            member_price=price - 5,
            stock=chance.randrange(20),
            description="，".join(chance.sample(POINTS, 5)) + f"，已售{chance.randrange(9000)}件",
            link=f"https://shop.example/item?id={number}",
            attributes={
                "重量": f"{chance.randrange(50, 9000)}g",
                "容量": f"{chance.randrange(1, 80) / 10}L",
                "材质": chance.choice(("不锈钢", "纯棉", "塑料", "实木", "玻璃")),
                "尺寸": "×".join(str(chance.randrange(5, 120)) for _ in range(3)) + "cm",
                f"{kind}等级": chance.choice(("一级", "二级", "特级")),
            }
            | ({} if colours else {"颜色": chance.choice(COLOURS)}),
            variants=tuple(Variant(options={"颜色": colour}, stock=chance.randrange(5)) for colour in colours),
        )


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


async def measure(stage, conversations, goods):
    """Whole turns, from the message's text to the reply."""
    spent, answered = [], 0
    for conversation in conversations:
        talk = stage.talk(goods=goods)
        for text in conversation.split(" > "):
            began = time.process_time()
            result = await talk.say(text)
            spent.append((time.process_time() - began) * 1000)
            answered += any(step.type == "products" for step in result.trace.steps)
    times = f"median {statistics.median(spent):.1f} ms of CPU, p95 {statistics.quantiles(spent, n=20)[-1]:.1f}"
    return f"{answered} of {len(spent)} questions were answered from the catalogue: {times}"


async def main(count, rounds):
    chance, before = random.Random(1), resident_mb()
    products = list(make_products(count, chance))
    held, began = resident_mb(), time.process_time()
    catalogue = Catalogue(products)
    print(f"{count} products: {held - before:.0f} MB")
    print(f"their index: {time.process_time() - began:.1f} s of CPU, {resident_mb() - held:.0f} MB")

    async def quotes(_):
        return None

    def conversations(rounds):
        for question in QUESTIONS * rounds:
            one, other = chance.sample(products, 2)
            values = {"code": one.id, "other": other.id, "name": one.name, "brand": one.name[:2], "kind": one.category}
            yield question.format(budget=chance.randrange(2, 190) * 10, **values)

    goods = SimpleNamespace(catalogue=catalogue, quotes=quotes)
    with tempfile.TemporaryDirectory() as folder:
        async with open_stage(Path(folder)) as stage:
            await measure(stage, conversations(1), goods=goods)
            gc.collect()
            gc.freeze()
            print(await measure(stage, conversations(rounds), goods))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=20)
    arguments = parser.parse_args()
    asyncio.run(main(arguments.products, arguments.rounds))
