"""Secrets that Kefu makes for itself, kept in files that only their owner can read."""

import secrets
from pathlib import Path

from filelock import FileLock


def kept_secret(data: Path, name: str, size: int = 32) -> str:
    path = data / "secrets" / name
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(path.parent / ".lock"):
        path.touch(mode=0o600)
        if not path.stat().st_size:
            path.write_text(secrets.token_urlsafe(size), encoding="utf-8")
        return path.read_text(encoding="utf-8").strip()
