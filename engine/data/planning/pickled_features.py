"""The benchmarks' feature files: dictionaries pickled into .npy, read without running anything in them."""

import pickle
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from engine.data.planning.folder import checked_features
from engine.errors import InputError

KEY = "frames_features"
_ARRAY_PARTS = {
    ("numpy", "ndarray"),
    ("numpy", "dtype"),
    *((f"numpy.{core}.multiarray", name) for core in ("core", "_core") for name in ("_reconstruct", "scalar")),
    ("_codecs", "encode"),
}


class _Call:
    """Records a call that the pickle asks for. NumPy's own constructors would trust crafted object arrays."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type[_Call]:
        if (module, name) not in _ARRAY_PARTS:
            raise pickle.UnpicklingError(f"it asks to run {module}.{name}, which plain arrays do not need")
        return _Call


def read_pickled_features(path: Path) -> np.ndarray:
    """Float32 [seconds, D], from a dictionary's ``frames_features`` or from a plain array."""
    try:
        with path.open("rb") as file:
            rows = _read(file)
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise InputError(f"{path} cannot be read as features: {error}.") from error
    return checked_features(rows, path)


def _read(file: BinaryIO) -> np.ndarray:
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    if not read_header(file)[2].hasobject:
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)
    (dictionary,) = _Unpickler(file, encoding="latin1").load().state[-1]
    if KEY not in dictionary:
        raise ValueError(f'it has no "{KEY}"')
    *_, shape, dtype, fortran_order, content = dictionary[KEY].state
    # Pickle protocol 2 carries bytes as Latin-1 text.
    if isinstance(content, _Call):
        content = content.arguments[0]
    if isinstance(content, str):
        content = content.encode("latin1")
    byte_order, kind = dtype.state[1], dtype.arguments[0]
    return np.frombuffer(content, f"{byte_order}{kind}").reshape(shape, order="F" if fortran_order else "C")
