"""Matrix Market, MATLAB and NumPy files. Sizes are checked before data is read, and nothing is unpickled."""

import io
import math
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat, mminfo, mmread, whosmat

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.opening import format_of, read_bytes, reading

ARRAY_FORMATS = (".mtx", ".npy", ".npz", ".mat")
_CSR_PARTS = ("data", "indices", "indptr", "shape")


def read_arrays(path: Path, entry_limit: limits.Limit) -> dict[str, Any]:
    """The dense and sparse arrays in a file, by name. A file of one array gives it the name "matrix"."""
    with reading(path):
        if format_of(path) == ".npz":
            return _read_archive(path)
        data = read_bytes(path)
        if format_of(path) == ".mat":
            return _read_matlab(data, path)
        if format_of(path) == ".npy":
            _declared_bytes(io.BytesIO(data), path)
            return {"matrix": np.load(io.BytesIO(data), allow_pickle=False)}
        n_rows, _, n_entries, *_ = mminfo(io.BytesIO(data))
        limits.NODES.check(n_rows, path)
        entry_limit.check(n_entries, path)
        return {"matrix": mmread(io.BytesIO(data), spmatrix=False)}


def _read_matlab(data: bytes, path: Path) -> dict[str, Any]:
    if data.startswith(b"MATLAB 7.3"):
        raise UsageError(f"{path} has MATLAB's format 7.3, which is not supported. Save it with -v7.")
    for _, shape, kind in whosmat(io.BytesIO(data)):
        limits.NODES.check(max(shape, default=0) if kind in ("sparse", "logical") else 0, path)
        limits.BYTES.check(0 if kind in ("sparse", "logical") else 8 * math.prod(shape), path)
    arrays: dict[str, Any] = {}
    for name, value in loadmat(io.BytesIO(data), simplify_cells=True, spmatrix=False).items():
        # SuiteSparse keeps its matrix in a struct.
        arrays |= value if isinstance(value, dict) else {name: value}
    return {name: _checked(value) for name, value in arrays.items() if getattr(value, "ndim", 0)}


def _read_archive(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        sizes = {}
        for member in archive.namelist():
            if member.endswith(".npy"):
                with archive.open(member) as file:
                    sizes[member.removesuffix(".npy")] = _declared_bytes(file, path)
    limits.check_unpacked(sum(size or 0 for size in sizes.values()), path.stat().st_size, path)
    with np.load(path, allow_pickle=False) as archive:
        arrays = {name: archive[name] for name, size in sizes.items() if size is not None}
    if {"format", "shape", "data"} <= set(arrays):
        limits.NODES.check(arrays["shape"].max(), path)
        return {"matrix": _checked(sparse.load_npz(path))}
    for name in [name.removesuffix("_indptr") for name in arrays if name.endswith("_indptr")]:
        data, indices, indptr, shape = (arrays.pop(f"{name}_{part}") for part in _CSR_PARTS)
        arrays[name] = _checked(sparse.csr_array((data, indices, indptr), shape=tuple(shape)))
    return arrays | {name: PickledArray(path, name) for name, size in sizes.items() if size is None}


class PickledArray:
    """Stands for an array of Python objects. It is an error only if the array is needed."""

    def __init__(self, path: Path, name: str) -> None:
        self._message = (
            f"{path}: '{name}' holds pickled objects, which are never loaded. Save numbers or text."
        )

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise UsageError(self._message)


def _declared_bytes(file: IO[bytes], path: Path) -> int | None:
    """The size that an array's header states, or None if it holds objects."""
    header = np.lib.format
    read = header.read_array_header_1_0 if header.read_magic(file) == (1, 0) else header.read_array_header_2_0
    shape, _, dtype = read(file)
    size = math.prod(shape) * max(dtype.itemsize, 1)
    limits.BYTES.check(size, path)
    return None if dtype.hasobject else size


def _checked(matrix: Any) -> Any:
    """SciPy trusts the indices of a compressed matrix, and crashes on wrong ones."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix
