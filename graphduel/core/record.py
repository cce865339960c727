"""What an algorithm tells the report besides its answer."""

from typing import Any

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.clock import clock

MAX_ENTRIES = 100
MAX_TEXT = 500


class Record:
    """What an algorithm that names `record` can tell the report. Recording is not timed.

    Parameters
    ----------
    sample : array, optional
        The nodes whose vectors are kept. Without it, none are.

    Examples
    --------
    >>> record = Record()
    >>> record.value("epochs", 120)
    """

    def __init__(self, sample: Array | None = None) -> None:
        self.sample = sample
        self.notes: list[str] = []
        self.values: dict[str, float] = {}
        self.embeddings: dict[int | None, Array] = {}
        """By epoch. The final one has None."""
        self.stand_in_for_features = ""
        self.sampled_measures: list[str] = []

    def note(self, text: str) -> None:
        """A sentence to show beside the result."""
        note = str(text)[:MAX_TEXT]
        if note not in self.notes and len(self.notes) < MAX_ENTRIES:
            self.notes.append(note)

    def value(self, name: str, x: float) -> None:
        """A number to show beside the result, such as the epochs that training took."""
        if name in self.values or len(self.values) < MAX_ENTRIES:
            self.values[str(name)[:MAX_TEXT]] = float(x)

    def embedding(self, z: Any, epoch: int | None = None) -> None:
        """Node vectors to draw: the final ones, or those at an epoch of training."""
        if self.sample is None or len(self.embeddings) >= MAX_ENTRIES:
            return
        with clock.paused():
            vectors = np.asarray(z.detach().cpu() if hasattr(z, "detach") else z)
            kept = vectors.reshape(len(vectors), -1)[self.sample].astype(np.float32)
            self.embeddings[None if epoch is None else int(epoch)] = kept

    def stand_in(self, what: str) -> None:
        """Say what took the place of missing node features. It is shown under "given"."""
        self.stand_in_for_features = str(what)[:MAX_TEXT]

    def sampled(self, what: str) -> None:
        """Say which measure was estimated from a sample. It becomes a caveat."""
        if what not in self.sampled_measures:
            self.sampled_measures.append(str(what)[:MAX_TEXT])

    def include(self, other: "Record") -> None:
        """Add what a shared step recorded."""
        for note in other.notes:
            self.note(note)
        for what in other.sampled_measures:
            self.sampled(what)
        self.values |= other.values
        self.embeddings |= other.embeddings
        self.stand_in_for_features = other.stand_in_for_features or self.stand_in_for_features
