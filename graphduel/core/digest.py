"""Hashes of content, equal across processes and machines."""

import dataclasses
import hashlib
from typing import Any

import numpy as np
from scipy import sparse


def digest(*values: Any) -> str:
    """A hash of arrays, sparse matrices, DataFrames, dataclasses, containers and plain values.

    An object with a `fingerprint` is hashed by that, so that large data is read once.
    """
    state = hashlib.sha256()
    _feed(state, values)
    return state.hexdigest()[:32]


def _feed(state: Any, value: Any) -> None:
    if value is None or isinstance(value, str | int | float | np.generic):
        state.update(f"{value!r};".encode())
    elif isinstance(value, bytes):
        state.update(b"%d:%b" % (len(value), value))
    elif isinstance(value, list | tuple):
        state.update(b"[%d" % len(value))
        for item in value:
            _feed(state, item)
    elif isinstance(value, dict):
        _feed(state, sorted(value.items(), key=lambda item: str(item[0])))
    elif isinstance(value, np.ndarray) and value.dtype.kind in "OT":
        _feed(state, repr(value.tolist()))
    elif isinstance(value, np.ndarray):
        _feed(state, (value.dtype.str, value.shape))
        state.update(np.ascontiguousarray(value).data)
    elif sparse.issparse(value):
        rows = value.tocsr()
        _feed(state, (rows.shape, rows.indptr, rows.indices, rows.data))
    elif hasattr(value, "iloc"):
        from pandas.util import hash_pandas_object

        _feed(state, (repr(list(value.dtypes.items())), hash_pandas_object(value).to_numpy()))
    elif hasattr(value, "fingerprint"):
        _feed(state, value.fingerprint)
    elif dataclasses.is_dataclass(value):
        _feed(state, [getattr(value, field.name) for field in dataclasses.fields(value)])
    else:
        import cloudpickle

        _feed(state, cloudpickle.dumps(value))
