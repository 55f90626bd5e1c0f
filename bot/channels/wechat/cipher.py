"""The signatures and the encryption of safe mode. Replies go through the API, so nothing is ever encrypted here."""

import base64
import hashlib
import hmac
import time
from collections.abc import Mapping
from dataclasses import dataclass

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from pydantic import SecretStr

from bot.channels.wechat.errors import bad_callback

MAX_AGE_S = 600
_PADDED_TO_BITS = 256
_RANDOM_BYTES, _LENGTH_BYTES = 16, 4


@dataclass(frozen=True)
class SafeMode:
    token: SecretStr
    aes_key: SecretStr
    # The AppID or the CorpID, with which every plaintext ends.
    receiver_id: str

    def verify(self, query: Mapping[str, str], name: str, *covered: str) -> None:
        """Checks the signature that the query holds under `name`, and its age."""
        timestamp = query.get("timestamp", "")
        signed = (self.token.get_secret_value(), timestamp, query.get("nonce", ""), *covered)
        expected = hashlib.sha1(b"".join(sorted(map(_bytes, signed)))).hexdigest()
        if not hmac.compare_digest(expected.encode(), _bytes(query.get(name, ""))):
            raise bad_callback("channel.wechat.wrong_token")
        if not timestamp.isdecimal() or abs(time.time() - float(timestamp)) > MAX_AGE_S:
            raise bad_callback("channel.wechat.wrong_clock")

    def open(self, query: Mapping[str, str], ciphertext: str) -> bytes:
        self.verify(query, "msg_signature", ciphertext)
        return self.decrypt(ciphertext)

    def decrypt(self, ciphertext: str) -> bytes:
        key = base64.b64decode(f"{self.aes_key.get_secret_value()}=")
        decryptor = Cipher(algorithms.AES(key), modes.CBC(key[:16])).decryptor()
        unpadder = padding.PKCS7(_PADDED_TO_BITS).unpadder()
        try:
            padded = decryptor.update(base64.b64decode(ciphertext)) + decryptor.finalize()
            plain = (unpadder.update(padded) + unpadder.finalize())[_RANDOM_BYTES:]
        except ValueError:
            raise bad_callback("channel.wechat.wrong_aes_key") from None
        end = _LENGTH_BYTES + int.from_bytes(plain[:_LENGTH_BYTES])
        if end > len(plain):
            raise bad_callback("channel.wechat.wrong_aes_key")
        if plain[end:] != self.receiver_id.encode():
            raise bad_callback("channel.wechat.other_account")
        return plain[_LENGTH_BYTES:end]


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
