"""Turn a sentence-transformers model into an int8 CTranslate2 encoder, with no PyTorch.

usage: python -m kb.embedding.convert NAME_OR_FOLDER TARGET
"""

import json
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from filelock import FileLock
from safetensors.numpy import load_file

from kb.embedding.embedder import EmbeddingUnavailable
from kb.embedding.encoder import Recipe

_FILES = ["*config*.json", "tokenizer.json", "sentencepiece.bpe.model", "model.safetensors"]
# RoBERTa numbers its positions from 2.
_FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
_MAX_TOKENS = 128


def convert(source: str, target: Path) -> None:
    """The target appears whole or not at all, and a second process waits for the first."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / "convert.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if target.is_dir():
            return
        folder = Path(source) if Path(source).is_dir() else _download(source)
        made = Path(scratch) / "encoder"
        made.mkdir()
        _write_encoder(folder, made)
        _write_tokenizer(folder, made)
        (made / "recipe.json").write_text(_recipe(source, folder).model_dump_json(), encoding="utf-8")
        made.rename(target)


def _download(name: str) -> Path:
    from huggingface_hub import constants, model_info, snapshot_download

    print(f"Fetching the embedding model {name}. This happens once.", file=sys.stderr)
    fetch = partial(snapshot_download, name, allow_patterns=_FILES, ignore_patterns=["onnx/*", "openvino/*"])
    try:
        # A download's first request has no time limit, and a firewall that drops it would hang the start for ever.
        model_info(name, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except Exception as error:  # The hub's client and its HTTP library each raise their own kinds.
        with suppress(OSError):
            return Path(fetch(local_files_only=True))
        raise EmbeddingUnavailable(f"{constants.ENDPOINT} did not give it: {error}") from error
    return Path(fetch())


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _write_encoder(folder: Path, target: Path) -> None:
    for needed in ("config.json", "tokenizer.json", "model.safetensors"):
        if not (folder / needed).is_file():
            raise EmbeddingUnavailable(f"{folder} has no {needed}")
    config = _json(folder / "config.json")
    if (family := config.get("model_type")) not in _FIRST_POSITION or config.get("hidden_act") != "gelu":
        raise EmbeddingUnavailable(f"it is a {family} model, and only BERT and RoBERTa models can run locally")
    weights = {
        re.sub(r"^(ro)?berta?\.", "", key): value for key, value in load_file(folder / "model.safetensors").items()
    }

    def joined(part: str, *names: str) -> Any:
        return np.concatenate([weights[f"{name}.{part}"] for name in names], dtype=np.float32)

    def linear(spec: Any, *names: str) -> None:
        spec.weight, spec.bias = joined("weight", *names), joined("bias", *names)

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = joined("weight", name), joined("bias", name)

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    words = encoder.embeddings[0].weight = joined("weight", "embeddings.word_embeddings")
    # Every token is of the first type, so that embedding is folded into the positions.
    positions = joined("weight", "embeddings.position_embeddings")[_FIRST_POSITION[family] :]
    encoder.position_encodings.encodings = positions + joined("weight", "embeddings.token_type_embeddings")[0]
    norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output.LayerNorm")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.register_vocabulary([str(number) for number in range(len(words))])
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    # The encoder is given ids, never tokens, and would hold a full vocabulary in memory for nothing.
    (target / "vocabulary.json").write_text('["<unk>"]', encoding="utf-8")


def _write_tokenizer(folder: Path, target: Path) -> None:
    """XLM-R's vocabulary takes far less memory in sentencepiece, which gives the same tokens."""
    unigram = _json(folder / "tokenizer.json")["model"].get("type") == "Unigram"
    name = "sentencepiece.bpe.model" if unigram and (folder / "sentencepiece.bpe.model").is_file() else "tokenizer.json"
    shutil.copyfile(folder / name, target / name)


def _recipe(source: str, folder: Path) -> Recipe:
    # E5 models are trained with this prefix, on both sides when like is compared with like.
    is_e5 = re.search(r"\be5\b", Path(source).name + " " + _json(folder / "config.json").get("_name_or_path", ""))
    return Recipe(
        first_token=_json(folder / "1_Pooling" / "config.json").get("pooling_mode_cls_token", False),
        prefix="query: " if is_e5 else "",
        max_tokens=min(_MAX_TOKENS, _json(folder / "sentence_bert_config.json").get("max_seq_length") or _MAX_TOKENS),
    )


if __name__ == "__main__":
    try:
        convert(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # The hub, the disk and the weights each fail in their own way; the parent reports it.
        print(str(error).strip().partition("\n")[0] or type(error).__name__)
        sys.exit(1)
