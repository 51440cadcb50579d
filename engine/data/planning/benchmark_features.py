"""The benchmarks' feature files, read without running anything in them.

Their authors index ``np.load(path, allow_pickle=True)`` by key. Whatever its name says, such a file can be a bare
pickle, an npz archive or a structured array. Dictionaries and plain arrays from ``np.save`` are read too.
"""

import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from engine.data.planning.folder import checked_features
from engine.errors import InputError

KEY = "frames_features"
_NUMPY_FUNCTIONS = ("multiarray._reconstruct", "multiarray.scalar", "numeric._frombuffer")
_EXPECTED_CALLS = {
    *("numpy.ndarray", "numpy.dtype", "_codecs.encode", "__builtin__.bytes"),
    *(f"numpy.{core}.{function}" for core in ("core", "_core") for function in _NUMPY_FUNCTIONS),
}


class _Call:
    """Records a call that the pickle asks for, and does not make it. NumPy's constructors trust their arguments."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if f"{module}.{name}" not in _EXPECTED_CALLS:
            raise pickle.UnpicklingError(f"it asks to run {module}.{name}, which plain arrays do not need")
        return _Call


def read_benchmark_features(path: Path) -> np.ndarray:
    """Float32 [seconds, D]."""
    try:
        with path.open("rb") as file:
            rows = _read(file)
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise InputError(f"{path} cannot be read as features: {error}.") from error
    # A structured array of one record has an axis for that record.
    return checked_features(rows[0] if rows.ndim == 3 and len(rows) == 1 else rows, path)


def _read(file: BinaryIO) -> np.ndarray:
    npy, start = np.lib.format, file.read(len(np.lib.format.MAGIC_PREFIX))
    file.seek(0)
    if start.startswith(b"PK"):
        with np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            return np.asarray(_features_in(arrays))
    if start != npy.MAGIC_PREFIX:
        return _rebuild(_features_in(_unpickle(file)))
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    dtype = read_header(file)[2]
    if dtype.hasobject:
        (record,) = _unpickle(file).state[-1]
        return _rebuild(_features_in(dict(zip(dtype.names, record, strict=True)) if dtype.names else record))
    file.seek(0)
    array = npy.read_array(file, allow_pickle=False)
    return np.asarray(_features_in({name: array[name] for name in dtype.names})) if dtype.names else array


def _unpickle(file: BinaryIO) -> Any:
    return _Unpickler(file, encoding="latin1").load()


def _features_in(record: Any) -> Any:
    if isinstance(record, _Call) or KEY not in record:
        raise ValueError(f'it has no "{KEY}"')
    return record[KEY]


def _rebuild(array: _Call) -> np.ndarray:
    """The array of numbers that a recorded call would have made."""
    if array.state is None:  # Protocol 5.
        content, dtype, shape, order = array.arguments
    else:
        *_, shape, dtype, is_fortran, content = array.state
        order = "F" if is_fortran else "C"
    # Protocol 2 carries bytes as Latin-1 text.
    if isinstance(content, _Call):
        content = content.arguments[0]
    if isinstance(content, str):
        content = content.encode("latin1")
    byte_order, kind = dtype.state[1], dtype.arguments[0]
    return np.frombuffer(content, f"{byte_order}{kind}").reshape(shape, order=order)
