import os

import pytest
from pydantic import ValidationError

from graph.interpret.classifier import fitted
from graph.interpret.classifier.examples import Example, Label, all_examples
from graph.interpret.reader import Reader
from graph.interpret.settings import RequestExamples, UnderstandingSettings
from kb.embedding import EmbeddingUnavailable, RecentEmbedder

UNCLEAR = ["那个东西不太对劲", "昨晚弄完就成这样了"]
JOBS = ("你们还招人吗", "我想应聘客服岗位", "简历投到哪里", "有没有兼职的职位", "Are you hiring?")
ENGRAVING = ("帮我在杯子上刻个名字", "这单我要加刻字", "给我刻上生日快乐", "订单里的钢笔麻烦刻两个字")
COMPANY_INVOICE = (
    "我要开公司发票",
    "帮我开一张企业抬头的发票",
    "公司报销需要增值税专用发票",
    "给我们单位开专票",
    "开对公发票",
    "麻烦开企业发票，税号稍后给你",
    "I need a company invoice",
)
FEW = [Example("红色的苹果", Label("fruit")), Example("蓝色的汽车", Label("car"))]


@pytest.fixture(scope="module")
def taught(embedder):
    row = RequestExamples(name="engrave", intent="logistics", examples=ENGRAVING)
    return Reader(embedder, UnderstandingSettings(examples={"jobs": JOBS}), [row])


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KEFU_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def likeliest(classifier, text):
    chances = classifier.chances(text)
    return chances.labels.all[chances.values.argmax()].intent


def test_a_shop_adds_an_intent_with_a_few_examples(taught):
    reading = taught.read("想应聘，简历发给谁")
    assert (reading.intent, reading.sure) == ("jobs", True)
    assert taught.read("我的包裹到哪了").intent == "logistics"


@pytest.mark.parametrize("text", ["麻烦帮我刻上名字", "能帮我在茶壶上刻个字吗，订单5510042"])
def test_a_flow_adds_a_request_with_a_few_examples(taught, text):
    reading = taught.read(text)
    assert (reading.intent, reading.request, reading.mode) == ("logistics", "engrave", "do")


@pytest.fixture(scope="module")
def invoicing(embedder):
    rows = [
        RequestExamples(name="company_invoice", intent="consult", examples=COMPANY_INVOICE),
        RequestExamples(name="invoice", intent="consult", examples=("给我们小店开个票",)),
    ]
    return Reader(embedder, requests=rows)


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("帮我开发票", "invoice"),
        ("我要开个发票", "invoice"),
        ("I need an invoice", "invoice"),
        ("给我们小店开个票", "invoice"),
        ("我的发票开好了吗", "invoice_status"),
        ("发票上的税号写错了", "change_invoice"),
        ("我要开公司发票", "company_invoice"),
        ("帮我开企业发票", "company_invoice"),
        ("给我们公司开张对公的发票", "company_invoice"),
    ],
)
def test_a_shops_request_leaves_a_built_in_one_its_ground(invoicing, text, request_):
    reading = invoicing.read(text)
    assert (reading.request, reading.sure) == (request_, True)


def test_a_shops_label_replaces_ours_for_the_same_text():
    examples = all_examples(UnderstandingSettings(examples={"jobs": ("你们招人吗",)}), [])
    assert [label.intent for text, label in examples if text == "你们招人吗"] == ["jobs"]


def test_a_flow_can_move_a_request_to_another_intent():
    examples = all_examples(UnderstandingSettings(), [RequestExamples(name="invoice", intent="billing")])
    placed = {(label.mode, label.intent) for _, label in examples if label.request == "invoice"}
    assert placed == {("do", "billing"), ("ask", "consult")}


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ({"patterns": {"order": "(88"}}, "order is not a regular expression"),
        ({"patterns": {"order": r"\d*"}}, "matches an empty text"),
        ({"examples": {"jobs": []}}, "no examples are given for jobs"),
    ],
)
def test_a_wrong_setting_names_its_cause(written, cause):
    with pytest.raises(ValidationError, match=cause):
        UnderstandingSettings(**written)


def test_weights_are_saved_once_and_anew_when_the_examples_change(cache):
    fitted.load_classifier(FEW, None)
    [path] = cache.rglob("*.npz")
    written = path.stat().st_ino
    assert likeliest(fitted.load_classifier(FEW, None), "苹果") == "fruit"
    assert path.stat().st_ino == written
    assert likeliest(fitted.load_classifier([*FEW, Example("黄色的小狗", Label("pet"))], None), "小狗") == "pet"


def test_damaged_weights_are_fitted_again(cache):
    fitted.load_classifier(FEW, None)
    [path] = cache.rglob("*.npz")
    path.write_bytes(path.read_bytes()[:200])
    assert likeliest(fitted.load_classifier(FEW, None), "汽车") == "car"


def test_a_cache_that_cannot_be_written_only_warns(cache, caplog):
    cache.write_text("a file where the folder should be")
    assert likeliest(fitted.load_classifier(FEW, None), "汽车") == "car"
    assert "could not be saved" in caplog.text


class Unreliable:
    def __init__(self, embedder, name):
        self.embedder, self.name, self.down = embedder, name, True

    def embed(self, texts):
        if self.down:
            raise EmbeddingUnavailable("the endpoint is down")
        return self.embedder.embed(texts)


def test_weights_in_use_outlast_those_of_many_drafts(cache, monkeypatch):
    monkeypatch.setattr(fitted, "_KEPT", 2)
    fitted.load_classifier(FEW, None)
    [live] = cache.rglob("*.npz")
    os.utime(live, (0, 0))
    fitted.load_classifier([*FEW, Example("小狗", Label("pet"))], None)
    [draft] = set(cache.rglob("*.npz")) - {live}
    os.utime(draft, (1, 1))
    fitted.load_classifier(FEW, None)
    fitted.load_classifier([*FEW, Example("小猫", Label("pet"))], None)
    assert (live.exists(), draft.exists()) == (True, False)


def test_only_messages_that_their_wording_leaves_unclear_are_embedded_and_those_together(embedder):
    class Recording:
        name, calls = embedder.name, []

        def embed(self, texts):
            self.calls.append(texts)
            return embedder.embed(texts)

    Reader(embedder)
    readings = Reader(RecentEmbedder(Recording())).read_all([UNCLEAR[0], "我的包裹怎么还没到", "转人工", UNCLEAR[1]])
    assert [reading.intent for reading in readings[1:3]] == ["logistics", "human"]
    assert Recording.calls == [UNCLEAR]


def test_while_embeddings_are_down_the_wording_decides_and_is_not_remembered(embedder):
    Reader(embedder)
    endpoint = Unreliable(embedder, embedder.name)
    reader, text = Reader(endpoint), UNCLEAR[0]
    assert (reader.read(text), reader.cached(text)) == (Reader(None).read(text), None)
    endpoint.down = False
    assert reader.read(text) == reader.cached(text)


def test_embeddings_that_are_down_at_the_first_start_do_not_stop_it(embedder):
    endpoint = Unreliable(embedder, "never-reached")
    reader = Reader(endpoint)
    endpoint.down = False
    assert reader.read("我的包裹怎么还没到").intent == "logistics"
