"""Vectors of texts that ship with Kefu, kept beside the model so that every data folder starts fast."""

import hashlib
import logging
import uuid
from collections.abc import Sequence

from kb.embedding.embedder import Embedder, Vectors
from kb.embedding.folders import model_folder

log = logging.getLogger(__name__)


def embed_fixed(embedder: Embedder, texts: Sequence[str], label: str, *, keep_others: bool = False) -> Vectors:
    """Like `embedder.embed`, saved under `label` (a file name). When the list changes, only new texts are embedded."""
    import numpy as np

    if not texts:
        return embedder.embed(texts)
    path = model_folder(embedder.name) / f"{label}.npy"
    keys = [int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) for text in texts]
    try:
        saved = np.load(path)
        rows = dict(zip(saved["key"].tolist(), saved["vector"], strict=True))
    except (OSError, ValueError, EOFError):
        rows = {}
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in rows}:
        rows.update(zip(missing, embedder.embed(list(missing.values())), strict=True))
        layout = [("key", np.uint64), ("vector", np.float32, len(rows[keys[0]]))]
        draft = path.with_name(f"{uuid.uuid4().hex}.npy")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(draft, np.array([(key, rows[key]) for key in (rows if keep_others else keys)], dtype=layout))
            draft.replace(path)
        except OSError as error:
            log.warning("Vectors could not be saved, so the next start will be slow too: %s", error)
    return np.stack([rows[key] for key in keys])
