"""The largest input that graphduel accepts. Each limit is checked before the memory is spent."""

from dataclasses import dataclass

from graphduel.core.errors import UsageError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, count: float, owner: object) -> None:
        if count > self.most:
            raise UsageError(
                f"{owner} has too many {self.unit}: {round(count):,}. The limit is {self.most:,}."
            )


NODES = Limit(20_000_000, "nodes")
EDGES = Limit(200_000_000, "edges")
FEATURE_CELLS = Limit(1_000_000_000, "feature cells")
FEATURE_COLUMNS = Limit(10_000_000, "feature columns")
