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
