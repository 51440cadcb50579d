"""Training, validation and test splits. Adding data never moves an example that already has a split."""

from engine.errors import InputError

SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def named_split(name: str) -> str:
    """ "train", "val" or "test", from any usual spelling."""
    if (spelling := name.strip().casefold()) not in SPLITS:
        raise InputError(f"the split {name!r} should be train, val or test")
    return SPLITS[spelling]
