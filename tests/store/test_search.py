from sqlalchemy import Text, literal, select

from bot.store.search import fold, has_word, searchable

ALIKE = [
    ("這個保溫壺", "这个保温壶"),
    ("頭髮裡穿著", "头发里穿着"),
    ("發貨", "发貨"),
    ("ÉCLAIR", "éclair"),
    ("ΟΔΟΣ Чай", "οδος чАЙ"),
    ("ＱＨ-２００", "qh-200"),
    (r"[a-z]*?^$.\(%_", r"[A-Z]*?^$.\(%_"),
]
UNLIKE = [
    ("保温杯", "保温壶"),
    ("eclair", "éclair"),
    *(("abc", word) for word in ("a*", "a?c", "a.c", "[a]", "a%", "a_c")),
]


def finds(store, text, word):
    return store.read_now(
        lambda conn: conn.scalar(select(has_word(conn, literal(searchable([f"请问\n{text}呢"]), Text), fold(word))))
    )


def test_a_word_is_found_in_any_script_case_and_width(store):
    assert [pair for pair in ALIKE if not (finds(store, *pair) and finds(store, *pair[::-1]))] == []


def test_another_word_is_not_found_and_wildcards_are_text(store):
    assert [pair for pair in UNLIKE if finds(store, *pair)] == []
