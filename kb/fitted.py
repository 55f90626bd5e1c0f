"""Fitted arrays, kept in the cache folder so that only the first start pays for them."""

import logging
import uuid
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

log = logging.getLogger(__name__)


def load_or_fit(path: Path, fit: Callable[[], dict[str, Any]], kept: int) -> dict[str, Any]:
    """A missing or damaged file is fitted again. Its folder keeps the `kept` files that were used last."""
    try:
        with path.open("rb") as file, np.load(file) as saved:
            arrays = dict(saved)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        arrays = fit()
        _save(arrays, path, kept)
    else:
        with suppress(OSError):
            path.touch()
    return arrays


def _save(arrays: dict[str, Any], path: Path, kept: int) -> None:
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            np.savez(file, **arrays)
        draft.replace(path)
        for old in sorted(path.parent.glob("*.npz"), key=lambda saved: saved.stat().st_mtime)[:-kept]:
            old.unlink(missing_ok=True)
    except OSError as error:
        log.warning(
            "The model of %s could not be saved, so the next start will be slow too: %s", path.parent.name, error
        )
