import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.prefilter import PatternSet, prefiltered

ATOMS = [*"退款货aB1ß. ", r"\d", r"\W", r"\b", "[退换]", "[^退]", "[a-c]", r"[\d款]", "^", "$", "(?<=退)", "(?<!a)"]
PATTERNS = st.recursive(
    st.lists(st.sampled_from(ATOMS), min_size=1, max_size=3).map("".join),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner).map(lambda pair: f"(?:{pair[0]}|{pair[1]})"),
        st.tuples(st.sampled_from(["(?:%s)?", "(?:%s)*?", "(%s){1,2}", "(?=%s)", "(?!%s)", "(?i:%s)"]), inner).map(
            lambda pair: pair[0] % pair[1]
        ),
    ),
    max_leaves=4,
)
TEXTS = st.lists(st.text("退款货换aAbB17٣ßẞ ,", max_size=6), min_size=20, max_size=20)


def spans(matches):
    return [match.span() for match in matches if match]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(PATTERNS, st.sampled_from([0, re.IGNORECASE, re.IGNORECASE | re.ASCII]), TEXTS)
def test_a_prefiltered_pattern_finds_what_the_pattern_does(pattern, flags, texts):
    ours, theirs = prefiltered(pattern, flags), re.compile(pattern, flags)
    for text in texts:
        assert spans([ours.match(text), ours.search(text, 1)]) == spans([theirs.match(text), theirs.search(text, 1)])
        assert spans(ours.finditer(text)) == spans(theirs.finditer(text))
        assert ours.sub("-", text) == theirs.sub("-", text)


def test_a_text_that_lacks_its_keys_is_never_searched():
    pattern = prefiltered(r"退[款钱]|\d元")
    assert pattern.search("要退钱")
    pattern.compiled = None
    assert pattern.search("退货的钱是多少元") is None
    with pytest.raises(AttributeError):
        pattern.search("是5元")


def test_a_pattern_that_is_compiled_after_a_text_was_seen_still_matches_it():
    assert prefiltered("丁戊").search("甲乙丙丁戊")
    assert prefiltered("甲乙").search("甲乙丙丁戊")


@pytest.mark.parametrize("padding", ["", "啊" * 300])
def test_a_set_names_the_patterns_that_match(padding):
    cues = PatternSet({"refund": prefiltered("退款"), "asks": prefiltered(r"\W$"), "not": prefiltered("(?<!不)要")})
    assert cues.matching(padding + "不要退款?") == {"refund", "asks"}
    assert cues.matching(padding + "要退货") == {"not"}
