"""Put every model's cosines on the default model's scale.

Unrelated sentences have a cosine near 0.1 in one model and near 0.8 in another. Uncorrected, the second would seem
sure of everything.
"""

from kb.embedding.embedder import DEFAULT_MODEL, Embedder

_UNRELATED = (
    ("明天会下雨吗", "这本书有多少页", "怎么给猫剪指甲", "火车几点到站", "米饭要煮多久", "篮球比赛谁赢了"),
    (
        "will it rain tomorrow",
        "how many pages has this book",
        "how do i trim a cat's claws",
        "when does the train arrive",
        "how long should rice boil",
        "who won the basketball game",
    ),
)
# The default model's mean distance between the sentences of each language above.
_DEFAULT_DISTANCES = (0.93, 0.94)


def stretch(embedder: Embedder, chinese_share: float = 0.5) -> float:
    """What to multiply this model's cosine distances by, for texts of which that share is in Chinese."""
    if embedder.name == DEFAULT_MODEL:
        return 1.0
    chinese, english = (
        wanted / max(_distance(embedder, texts), 0.05)
        for texts, wanted in zip(_UNRELATED, _DEFAULT_DISTANCES, strict=True)
    )
    return chinese_share * chinese + (1 - chinese_share) * english


def _distance(embedder: Embedder, texts: tuple[str, ...]) -> float:
    vectors = embedder.embed(texts)
    return float((1 - vectors @ vectors.T).sum()) / (len(texts) * (len(texts) - 1))
