"""Sentiment on messages written after the model. They are model-written and model-labelled."""

from collections import Counter
from pathlib import Path

from graph.interpret.sentiment import sentiment_of

ROWS = Path(__file__).with_name("held_out_sentiment.tsv").read_text(encoding="utf-8").splitlines()[1:]


def test_it_hears_most_displeasure_and_leaves_calm_customers_alone(reader):
    labels, texts = zip(*(row.split("\t") for row in ROWS), strict=True)
    heard = [sentiment_of(text, reading).value for text, reading in zip(texts, reader.read_all(texts), strict=True)]
    counts = Counter(zip(labels, heard, strict=True))
    print(sorted(counts.items()))
    upset = ("angry", "negative")
    assert sum(counts[label, given] for label in upset for given in upset) >= 0.55 * sum(map(labels.count, upset))
    assert counts["neutral", "neutral"] >= 0.85 * labels.count("neutral")


def test_a_denied_feeling_outweighs_the_classifier(read):
    assert {sentiment_of(text, read(text)) for text in ("我没有生气，就是问问", "I'm not angry, just asking")} == {
        "neutral"
    }
