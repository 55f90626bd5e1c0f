"""Signatures on the requests that Kefu sends to a shop."""

import hashlib
import hmac
import time
from collections.abc import Mapping

TOLERANCE_S = 300


def signed_headers(secret: str, method: str, target: str, key: str, body: bytes) -> dict[str, str]:
    """`target` is the path and query as sent, and `key` the idempotency key, if any."""
    timestamp = str(int(time.time()))
    return {"Kefu-Timestamp": timestamp, "Kefu-Signature": _signature(secret, timestamp, method, target, key, body)}


def is_signed(secret: str, method: str, target: str, headers: Mapping[str, str], body: bytes) -> bool:
    timestamp = headers.get("Kefu-Timestamp", "")
    if not (timestamp.isdecimal() and abs(time.time() - float(timestamp)) <= TOLERANCE_S):
        return False
    expected = _signature(secret, timestamp, method, target, headers.get("Idempotency-Key", ""), body)
    return hmac.compare_digest(expected.encode(), headers.get("Kefu-Signature", "").encode(errors="replace"))


def _signature(secret: str, timestamp: str, method: str, target: str, key: str, body: bytes) -> str:
    signed = f"{timestamp}\n{method}\n{target}\n{key}\n".encode(errors="replace") + body
    return "v1=" + hmac.new(secret.encode(), signed, hashlib.sha256).hexdigest()
