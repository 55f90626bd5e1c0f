import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from kb.embedding import EmbeddingUnavailable, RecentEmbedder, embed_fixed, load_embedder, stretch
from kb.match import Decision
from kb.matcher import Matcher
from tests.kb.making import SHOP, TODAY, Counting, model

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "bike", "bell", "red"]
WIDTH = 32


def tiny_bert(folder, seed=0, first_token=False):
    """Writes a one-layer model with random weights, and returns the vector that it should give "red bike"."""
    random, weights = np.random.default_rng(seed), {}
    folder.mkdir(exist_ok=True)

    def made(name, *shape):
        return weights.setdefault(name, random.normal(0, 0.3, shape).astype(np.float32))

    def linear(name, x):
        weight = made(f"{name}.weight", WIDTH, WIDTH)
        # Without VNNI a CPU sums neighbouring int8 products in 16 bits. Random weights overflow that far more often
        # than trained ones, so each has a zero beside it.
        weight[::2, ::2] = weight[1::2, 1::2] = 0
        weight *= 3 if name.endswith(("query", "key")) else 1  # Flat attention would hide a mix-up of the two.
        return x @ weight.T + made(f"{name}.bias", WIDTH)

    def norm(name, x):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * made(f"{name}.weight", WIDTH) + made(f"{name}.bias", WIDTH)

    x = made("embeddings.word_embeddings.weight", len(WORDS), WIDTH)[[2, 6, 4, 3]]
    x = x + made("embeddings.position_embeddings.weight", 128, WIDTH)[:4]
    x = norm("embeddings.LayerNorm", x + made("embeddings.token_type_embeddings.weight", 2, WIDTH)[0])
    at = "encoder.layer.0"
    query, key, value = (linear(f"{at}.attention.self.{part}", x) for part in ("query", "key", "value"))
    attended = softmax(query @ key.T / WIDTH**0.5, axis=1) @ value
    x = norm(f"{at}.attention.output.LayerNorm", x + linear(f"{at}.attention.output.dense", attended))
    inner = linear(f"{at}.intermediate.dense", x)
    x = norm(f"{at}.output.LayerNorm", x + linear(f"{at}.output.dense", inner * (1 + erf(inner / 2**0.5)) / 2))
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": 1}))
    pieces = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 3], "cls": ["[CLS]", 2]},
        "model": pieces | {"max_input_chars_per_word": 100, "vocab": {word: n for n, word in enumerate(WORDS)}},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "1_Pooling").mkdir(exist_ok=True)
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": first_token}))
    pooled = x[0] if first_token else x.mean(0)
    return pooled / np.linalg.norm(pooled)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    model()
    monkeypatch.setenv("KEFU_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_the_default_model_knows_a_translation_from_another_subject():
    vectors = model().embed(["电池能用多久", "how long does the battery last", "门店在哪里", "", "长" * 5000])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.8 > 0.3 > vectors[0] @ vectors[2]


def test_a_batch_gives_each_text_the_vector_that_it_gets_alone():
    texts = [f"第{n}个问题" + "很长" * (n * 7 % 5) for n in range(130)]
    together = model().embed(texts)
    assert all(together[n] @ model().embed([texts[n]])[0] > 0.999 for n in range(0, 130, 13))


def test_a_cached_model_loads_without_the_hub_client():
    model()
    code = "import sys, kb.embedding as e; e.load_embedder(); assert 'huggingface_hub' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_local_folder_is_converted_faithfully_and_again_when_its_weights_change(tmp_path, own_cache):
    expected = tiny_bert(tmp_path / "tiny")
    with ThreadPoolExecutor() as pool:
        first, rival = pool.map(load_embedder, [str(tmp_path / "tiny")] * 2)
    assert min(each.embed(["red bike", "bell " * 300])[0] @ expected for each in (first, rival)) > 0.999
    expected = tiny_bert(tmp_path / "tiny", seed=1, first_token=True)
    second = load_embedder(str(tmp_path / "tiny"))
    assert second.name != first.name
    assert second.embed(["red bike"])[0] @ expected > 0.999


def test_a_folder_with_no_model_is_refused_with_the_cause(tmp_path, own_cache):
    with pytest.raises(EmbeddingUnavailable, match=r"has no config\.json"):
        load_embedder(str(tmp_path))
    assert not list(own_cache.rglob("encoder"))


def test_a_recent_text_is_embedded_once():
    recent = RecentEmbedder(counting := Counting())
    first = recent.embed(["甲", "乙", "甲"])
    assert (recent.embed(["丙", "乙"])[1] == first[1]).all()
    assert counting.texts == ["甲", "乙", "丙"]


def test_a_fixed_list_is_kept_on_disk_and_only_new_texts_are_embedded(own_cache):
    first = embed_fixed(counting := Counting(), ["甲", "乙"], "examples")
    assert (embed_fixed(counting, ["丙", "乙", "甲"], "examples")[1:] == first[::-1]).all()
    assert counting.texts == ["甲", "乙", "丙"]


def test_a_model_whose_cosines_are_all_high_is_no_surer_than_the_default():
    class Crowded:
        name = "crowded"

        def embed(self, texts):
            return np.hstack([0.5 * model().embed(texts), np.full((len(texts), 1), 0.75**0.5, np.float32)])

    assert stretch(Crowded()) == pytest.approx(4, rel=0.02)
    texts = ["推荐一部电影", "我想申请一张发票"]
    usual, crowded = (Matcher(SHOP, each).match_all(texts, TODAY) for each in (model(), Crowded()))
    assert crowded[0].decision is Decision.NONE
    assert [match.confidence for match in crowded] == pytest.approx([match.confidence for match in usual], abs=0.1)
