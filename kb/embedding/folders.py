"""Where converted models and their saved vectors are kept."""

import hashlib
import os
import re
from pathlib import Path

from platformdirs import user_cache_path

# Raise this when a converted folder's layout changes: old folders are then left alone.
_LAYOUT = 1


def model_folder(name: str) -> Path:
    root = Path(os.environ.get("KEFU_CACHE_DIR") or user_cache_path("kefu", appauthor=False))
    readable = re.sub(r"[^A-Za-z0-9.]+", "-", name)[-60:].strip("-.")
    return root / "models" / f"{readable}-{hashlib.sha256(f'{_LAYOUT}:{name}'.encode()).hexdigest()[:8]}"
