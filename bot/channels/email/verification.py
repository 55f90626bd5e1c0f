"""Whether a mail is really from the address in its From header, which anybody can write."""

import re
from email.message import Message
from fnmatch import fnmatchcase

# Comments and quoted strings repeat what the sender chose, so nothing in them counts.
_NOT_RESULTS = re.compile(r'"(?:[^"\\]|\\.)*"|\((?:[^()\\]|\\.)*\)')
_PROPERTY = re.compile(r"(?<!\S)([\w.]+)\s*=\s*(\S+)")


def is_verified(message: Message, sender: str, trusted_server: str | None) -> bool:
    """Only the topmost Authentication-Results counts: the receiving server writes above what the sender wrote."""
    header, removed = message.get("Authentication-Results", "").lower()[:4000], 1
    while removed:
        header, removed = _NOT_RESULTS.subn(" ", header)
    server, *clauses = header.split(";")
    if not trusted_server or not clauses or not fnmatchcase(server.strip().partition(" ")[0], trusted_server.lower()):
        return False
    domain = sender.rpartition("@")[2]
    results = [pairs for clause in clauses if (pairs := _PROPERTY.findall(clause))]
    dmarc = [dict(pairs) for pairs in results if pairs[0][0] == "dmarc"]
    if any(result["dmarc"] == "fail" for result in dmarc):
        return False
    if dmarc and all(result["dmarc"] == "pass" and result.get("header.from", domain) == domain for result in dmarc):
        return True
    signatures = [dict(pairs) for pairs in results if pairs[0] == ("dkim", "pass")]
    signers = [signed.get("header.d", signed.get("header.i", "")).rpartition("@")[2] for signed in signatures]
    return any("." in signer and f".{domain}".endswith(f".{signer}") for signer in signers)
