"""Data as a string that a client keeps: a name, a version, a dot, the deflated data, a dot, and a checksum."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import sha256
from typing import NamedTuple

from bocage.core.errors import InvalidField

_CHECKSUM_BYTES = 12


class TokenFormat(NamedTuple):
    """The checksum only tells damage. Anyone can forge a token, so all that one holds must be checked."""

    field: str
    name: str
    version: str
    most_bytes: int
    effort: int
    """zlib's level."""

    def encode(self, data: bytes) -> str:
        deflated = urlsafe_b64encode(zlib.compress(data, self.effort)).decode().rstrip("=")
        body = f"{self.name}{self.version}.{deflated}"
        return f"{body}.{_checksum(body)}"

    def decode(self, text: str) -> bytes:
        """Raises a `ValueError` for a forgery."""
        field, (body, _, checksum) = self.field, text.strip().rpartition(".")
        label, _, payload = body.partition(".")
        if not text.lstrip().startswith(self.name):
            message = f"It is not a {field} that Bocage gave. Send an answer's `{field}` as it came."
            raise InvalidField.named(field, message)
        if checksum != _checksum(body):
            raise InvalidField.named(field, "It is damaged or cut short: its checksum does not match.")
        if label != self.name + self.version:
            raise InvalidField.named(field, "It is in a format that this release cannot read. A newer one made it.")
        try:
            return zlib.decompressobj().decompress(urlsafe_b64decode(payload + "=="), self.most_bytes)
        except zlib.error as error:
            raise ValueError from error


def _checksum(body: str) -> str:
    return urlsafe_b64encode(sha256(body.encode(errors="replace")).digest()[:_CHECKSUM_BYTES]).decode()
