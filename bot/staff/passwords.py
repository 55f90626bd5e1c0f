"""Password hashing. Both functions block for tens of milliseconds."""

from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

# OWASP's argon2id profile: the library's default takes 64 MB a login.
_hasher = PasswordHasher(time_cost=2, memory_cost=19_456, parallelism=1)


def hash_password(password: str) -> str:
    return _hasher.hash(password)


def password_matches(stored: str | None, password: str) -> bool:
    """An unknown name costs as much time as a known one, so that timing does not tell them apart."""
    try:
        return _hasher.verify(stored or _decoy(), password) and stored is not None
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    return hash_password("no such account")
