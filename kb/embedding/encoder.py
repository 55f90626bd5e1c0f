"""A converted model, run on the CPU."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import ctranslate2
import numpy as np
from pydantic import BaseModel

from kb.embedding.embedder import Vectors

# Memory grows with the tokens in a batch, padding included, and speed hardly does past this.
# Each batch costs most of a short text by itself, so fewer texts are not split between cores.
_MOST_TOKENS = 256


class Recipe(BaseModel):
    """How the model's authors meant it to be used."""

    first_token: bool
    prefix: str
    max_tokens: int


class Encoder:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._recipe = Recipe.model_validate_json((folder / "recipe.json").read_bytes())
        self._tokenize = _tokenizer(folder)
        # Short texts gain little from threads within a batch, so each core takes whole batches.
        workers = min(os.cpu_count() or 1, 4)
        self._pool = ThreadPoolExecutor(workers, "kefu-embed")
        _use_widest_instructions()
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=workers, intra_threads=1)

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self.embed([""])[:0]
        tokens = [self._tokens(text) for text in texts]
        batches = list(_batches(tokens))
        run = map if len(batches) == 1 else self._pool.map
        pooled = np.concatenate(list(run(self._pooled, ([tokens[at] for at in batch] for batch in batches))))
        vectors: Vectors = pooled[np.argsort(np.concatenate(batches))]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _pooled(self, batch: list[list[int]]) -> Vectors:
        states = np.asarray(self._model.forward_batch(batch).last_hidden_state)
        counts = [1 if self._recipe.first_token else len(tokens) for tokens in batch]
        return np.stack([state[:count].sum(axis=0) for state, count in zip(states, counts, strict=True)])

    def _tokens(self, text: str) -> list[int]:
        limit = self._recipe.max_tokens
        ids = self._tokenize(self._recipe.prefix + text[: limit * 16])
        return ids if len(ids) <= limit else [*ids[: limit - 1], ids[-1]]


def _use_widest_instructions() -> None:
    """CTranslate2 stops at AVX2 unless told otherwise, and AVX-512 takes a quarter off the time."""
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        flags = next((line.split() for line in lines if line.startswith("flags")), [])
        if {"avx512f", "avx512cd", "avx512vl", "avx512bw", "avx512dq"} <= set(flags):
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def _batches(tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Positions of texts of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for at in sorted(range(len(tokens)), key=lambda at: len(tokens[at])):
        if batch and (len(batch) + 1) * len(tokens[at]) > _MOST_TOKENS:
            yield batch
            batch = []
        batch.append(at)
    yield batch


def _tokenizer(folder: Path) -> Callable[[str], list[int]]:
    if (folder / "tokenizer.json").is_file():
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        compiled = tokenizer.compile()
        return lambda text: list(compiled.encode(text).ids)

    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
    # XLM-R's ids are sentencepiece's plus one, but for <s> (0), </s> (2) and <unk> (3).
    return lambda text: [0, *(piece + 1 if piece else 3 for piece in pieces.encode(text)), 2]
