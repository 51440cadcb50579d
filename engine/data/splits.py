"""What every kind of data shares about its training, validation and test splits."""

import hashlib

from engine.errors import InputError

_SPELLINGS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def named_split(name: str) -> str:
    """One of "train", "val" and "test", from any usual spelling."""
    if (spelling := name.strip().casefold()) not in _SPELLINGS:
        raise InputError(f"the split {name!r} should be train, val or test")
    return _SPELLINGS[spelling]


def shuffle_key(name: str) -> bytes:
    """Random-looking, but the same on every machine and whatever else is in the data."""
    return hashlib.sha256(name.encode(errors="surrogatepass")).digest()
