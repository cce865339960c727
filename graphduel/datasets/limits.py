"""The largest input that graphduel accepts. Each limit is checked before the memory is spent."""

from dataclasses import dataclass

from graphduel.core.errors import UsageError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, count: float, owner: object, *, so_far: bool = False) -> None:
        if count > self.most:
            amount = f"at least {round(count):,}" if so_far else f"{round(count):,}"
            raise UsageError(f"{owner} has too many {self.unit}: {amount}. The limit is {self.most:,}.")


NODES = Limit(20_000_000, "nodes")
EDGES = Limit(100_000_000, "edges")
FEATURE_CELLS = Limit(1_000_000_000, "feature cells")
COLUMNS = Limit(100_000, "columns")
SPARSE_COLUMNS = Limit(10_000_000, "feature columns")
BYTES = Limit(8_000_000_000, "bytes")
MARKUP_BYTES = Limit(500_000_000, "bytes for its format")
"""Graph files and workbooks, which take many times their size to parse."""

FREELY_UNPACKED = 256_000_000
_MOST_COMPRESSION = 200


def check_unpacked(size: int, packed_size: int, owner: object) -> None:
    """Refuse a compressed file that grows past the limit, or more than any real data does."""
    most = min(BYTES.most, max(FREELY_UNPACKED, _MOST_COMPRESSION * packed_size))
    if size > most:
        raise UsageError(
            f"{owner} unpacks to more than {most:,} bytes, the limit for a compressed file of its size."
        )
