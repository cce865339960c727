"""Pickled matrices in published files, read through a list of the few names that they may use."""

import pickle
from collections import defaultdict
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from graphduel.core.errors import UsageError


class _PickledMatrix:
    """Receives the attributes of a SciPy matrix of 2016."""

    data: Any
    indices: Any
    indptr: Any
    _shape: tuple[int, int]

    def rebuilt(self) -> sparse.csr_array:
        return sparse.csr_array((self.data, self.indices, self.indptr), shape=self._shape)


_ALLOWED = {
    "scipy.sparse.csr.csr_matrix": _PickledMatrix,
    "numpy.core.multiarray._reconstruct": np.empty(0).__reduce__()[0],
    "numpy.ndarray": np.ndarray,
    "numpy.dtype": np.dtype,
    "collections.defaultdict": defaultdict,
    "__builtin__.list": list,
}


class _AllowListUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in _ALLOWED:
            raise UsageError(f"A published file may not use {module}.{name}.")
        return _ALLOWED[f"{module}.{name}"]


def unpickle(path: Path) -> Any:
    with path.open("rb") as file:
        return _AllowListUnpickler(file, encoding="latin1").load()


def unpickle_array(file: IO[bytes]) -> Any:
    """The one object that NumPy has wrapped in an `.npy` file."""
    with file:
        np.lib.format.read_magic(file)
        np.lib.format.read_array_header_1_0(file)
        return _AllowListUnpickler(file).load().item()
