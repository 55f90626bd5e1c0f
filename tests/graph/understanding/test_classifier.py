"""Requests, faults and danger, on messages that are not among the examples."""

import csv
from pathlib import Path
from statistics import mean

import pytest

from graph.interpret.classifier.chances import Chances
from graph.interpret.classifier.cues import without_pinyin
from graph.interpret.classifier.examples import Label, all_examples, built_in_examples
from graph.interpret.classifier.features import names_danger
from graph.interpret.classifier.fitted import load_classifier
from graph.interpret.classifier.verdict import judge
from graph.interpret.settings import UnderstandingSettings
from graph.reading import CONFIRM_BELOW, Mode, Request
from kb.text import normalise, phrasing_key

with (Path(__file__).parent / "held_out_requests.tsv").open(encoding="utf-8", newline="") as file:
    HELD_OUT = {row["text"]: row["wanted"] for row in csv.DictReader(file, delimiter="\t")}

TRACK, HURRY, RESCHEDULE = (Label("logistics", name, Mode.DO) for name in ("track", "hurry", "reschedule"))
DANGER, PRODUCT = Label("high_risk"), Label(topic="product")


@pytest.fixture(scope="module")
def verdict_on(embedder):
    classifier = load_classifier(all_examples(UnderstandingSettings(), ()), embedder)

    def verdict_on(text):
        normalised = normalise(text)
        return judge(normalised, classifier.chances(normalised, embedder.embed([normalised])[0]))

    return verdict_on


@pytest.fixture(scope="module")
def outcomes(verdict_on):
    """What each held-out message wanted, and what it was taken for."""

    def taken_for(verdict):
        if verdict.intent == "high_risk":
            return "danger"
        if verdict.mode is Mode.DO and verdict.confidence >= CONFIRM_BELOW:
            return verdict.request
        return "fault" if verdict.fault else "none"

    return [(wanted, taken_for(verdict_on(text))) for text, wanted in HELD_OUT.items()]


def test_the_held_out_messages_cover_every_request_and_none_is_an_example():
    assert set(HELD_OUT.values()) == {*Request, "danger", "fault", "none"}
    assert not set(map(phrasing_key, HELD_OUT)) & {phrasing_key(text) for text, _ in built_in_examples()}


def test_every_request_is_taught_in_both_languages_to_be_done_and_to_be_asked_about():
    taught = {(label.request, label.mode, text.isascii()) for text, label in built_in_examples()}
    wanted = {(request, mode, english) for request in Request for mode in ("do", "ask") for english in (True, False)}
    # How a refund's progress works is a question about refunds.
    assert wanted - taught == {("status", "ask", True), ("status", "ask", False)}


def test_most_requests_are_sure_and_right(outcomes):
    assert mean(taken == wanted for wanted, taken in outcomes if wanted in set(Request)) >= 0.85


def test_a_sure_request_is_seldom_wrong(outcomes):
    assert mean(taken in set(Request) and taken != wanted for wanted, taken in outcomes) <= 0.02


@pytest.mark.parametrize(("kind", "least"), [("danger", 0.93), ("fault", 0.85), ("none", 0.9)])
def test_what_asks_for_no_request_is_told_apart(outcomes, kind, least):
    assert mean(taken == kind for wanted, taken in outcomes if wanted == kind) >= least


def test_an_ordinary_message_seldom_raises_an_alarm(outcomes):
    assert mean(taken == "danger" for wanted, taken in outcomes if wanted != "danger") <= 0.02


@pytest.mark.parametrize(
    ("text", "request_", "fault"),
    [
        ("电陶炉不热了", None, True),
        ("电陶炉不热了，帮我修一下", "repair", False),
        ("电陶炉不热了，给我换一台", "exchange", False),
        ("电陶炉不热了，我要退货", "return", False),
    ],
)
def test_a_fault_is_a_request_only_with_a_remedy(verdict_on, text, request_, fault):
    verdict = verdict_on(text)
    assert (verdict.request, verdict.fault) == (request_, fault)


def test_confidence_is_that_of_the_request_and_rivals_have_a_real_chance():
    verdict = judge("", Chances.of({TRACK: 0.55, RESCHEDULE: 0.05, HURRY: 0.4}))
    assert (verdict.request, verdict.confidence, verdict.rivals) == ("track", 0.55, ("hurry",))


def test_the_best_of_several_unlikely_requests_is_not_named():
    verdict = judge("", Chances.of({HURRY: 0.25, TRACK: 0.3, RESCHEDULE: 0.2, PRODUCT: 0.25}))
    assert (verdict.intent, verdict.request, verdict.rivals) == ("logistics", None, ("track", "hurry", "reschedule"))


def test_a_danger_that_no_word_names_needs_a_better_chance():
    def intent(text, danger):
        return judge(text, Chances.of({DANGER: danger, PRODUCT: 1 - danger})).intent

    assert [intent("冒烟", 0.5), intent("那个", 0.5), intent("那个", 0.9)] == ["high_risk", "consult", "high_risk"]


@pytest.mark.parametrize(
    ("normalised", "named"),
    [("我打12315", True), ("91330100ma12315x0k", False), ("110", False), ("灶在漏煤气", True), ("气球漏气", False)],
)
def test_a_number_or_a_leak_names_a_danger_only_in_its_setting(normalised, named):
    assert names_danger(normalised) is named


def test_only_whole_runs_of_pinyin_are_put_back():
    assert without_pinyin("wo yao tuihuo, not tuihuox") == "我要退货, not tuihuox"
