import random

import pytest

from tests.graph.selling.goods import HERE, Stocked
from tests.graph.stage import play, words


def _rows(file):
    shops = {}
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            rows = shops.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            rows.append([*(part.strip() for part in line.split(" ; ")), "", ""][:4])
    return shops


SHOPS = _rows(HERE / "questions.txt")


def is_right(result, cards, has, lacks):
    ours = any(step.type == "products" for step in result.trace.steps)
    shown = {card.id for reply in result.replies for card in reply.products}
    if cards == "elsewhere":
        return not ours
    fits = bool(shown) if cards == "*" else shown == set(cards.split(",")) - {"-"}
    said = words(result)
    return ours and fits and all(word in said for word in has.split()) and not any(w in said for w in lacks.split())


@pytest.mark.parametrize("shop", SHOPS)
async def test_questions_are_answered_from_the_catalogue(stage, shop):
    wrong = {}
    for turns, *expected in SHOPS[shop]:
        result = await play(stage.talk(goods=Stocked(shop)), *turns.split(" > "))
        if not is_right(result, *expected):
            wrong[turns] = words(result)
    assert wrong == {}


async def test_no_jumble_of_words_fails_recommends_what_is_sold_out_or_tells_a_guest_the_member_price(stage):
    chance, goods = random.Random(3), Stocked("clothes")
    pieces = [line[start : start + 4] for line, *_ in SHOPS["clothes"] for start in range(0, len(line), 3)]
    pieces += ["0", "9" * 30, "-5度", "{name}", "第五个", "1e9元", "http://[", "+", "\x00"]
    answered = 0
    for _ in range(25):
        talk = stage.talk(goods=goods)
        for _ in range(4):
            result = await talk.say("".join(chance.sample(pieces, chance.randrange(1, 4))))
            recommended = {each.product_id for each in result.trace.products if each.kind == "recommended"}
            assert "flow_failed" not in result.trace.flags and "DN12" not in recommended
            assert not any(f"¥{price}" in words(result) for price in (799, 359, 499, 629))
            answered += bool(result.trace.products)
    assert answered > 12


async def test_only_a_message_that_the_catalogue_leaves_unexplained_is_read_in_full(stage, monkeypatch):
    comprehension, read = stage.ports.comprehension, []
    in_full = comprehension.read
    monkeypatch.setattr(comprehension, "read", lambda text, *where: read.append(text) or in_full(text, *where))
    plain, troubled = "推荐个1873以内的手机", "手机充着电突然冒烟了"
    assert is_right(await play(stage.talk(goods=Stocked("phones")), plain), "*", "", "")
    assert (await play(stage.talk(goods=Stocked("phones")), troubled)).handoff
    assert read == [troubled]
