"""A file from the mirror, the cache or the internet, checked by its hash before anyone reads it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from graphduel.core.errors import UsageError


@dataclass(frozen=True)
class RemoteFile:
    path: str
    """Its place inside the cache, and inside a mirror."""
    url: str
    sha256: str
    licence: str

    def fetch(self, dataset: str) -> Path:
        """A local copy with the right hash. With a mirror, nothing is downloaded."""
        mirror = os.environ.get("GRAPHDUEL_MIRROR")
        folder = mirror or os.environ.get("GRAPHDUEL_CACHE") or platformdirs.user_cache_dir("graphduel")
        copy = Path(folder).expanduser() / self.path
        if self._is_intact(copy):
            return copy
        if mirror:
            fault = "has the wrong sha256" if copy.exists() else "is missing"
            raise self._error(dataset, f"the copy in GRAPHDUEL_MIRROR {fault}", copy)
        try:
            self._download(copy)
        except ValueError:
            raise self._error(dataset, "the download has the wrong sha256", copy) from None
        except OSError as error:
            raise self._error(dataset, f"the download failed ({_cause(error)})", copy) from None
        return copy

    def _is_intact(self, copy: Path) -> bool:
        return copy.is_file() and hashlib.sha256(copy.read_bytes()).hexdigest() == self.sha256

    def _download(self, copy: Path) -> None:
        import filelock
        import pooch

        copy.parent.mkdir(parents=True, exist_ok=True)
        # Pooch skips a file that has arrived meanwhile, and moves one into place only if its hash is right.
        with filelock.FileLock(f"{copy}.lock"):
            pooch.retrieve(self.url, f"sha256:{self.sha256}", fname=copy.name, path=copy.parent)

    def _error(self, dataset: str, reason: str, copy: Path) -> UsageError:
        return UsageError(f"Cannot get the dataset '{dataset}': {reason}. Put a copy of {self.url} at {copy}")


def _cause(error: OSError) -> str:
    response = getattr(error, "response", None)
    return f"HTTP {response.status_code}" if response is not None else error.strerror or type(error).__name__
