"""A file from the mirror, the cache or the internet, checked by its hash before anyone reads it."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from graphduel.core.errors import UsageError

TIMEOUT_SECONDS = 30
RETRIES: dict[str, Any] = {
    "total": 5,
    "connect": 1,
    "status_forcelist": (429, 500, 502, 503, 504),
    "backoff_factor": 1,
    "retry_after_max": 60,
    "raise_on_status": False,
}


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
        except (OSError, ValueError) as error:
            raise self._error(dataset, f"the download failed ({_cause(error)})", copy) from None
        if not self._is_intact(copy):
            raise self._error(dataset, "the download has the wrong sha256", copy)
        return copy

    def _is_intact(self, copy: Path) -> bool:
        return copy.is_file() and self._is_right(copy.read_bytes())

    def _is_right(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def _download(self, copy: Path) -> None:
        """Nothing is kept unless its hash is right."""
        import filelock
        import requests
        from urllib3 import Retry

        copy.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{copy}.lock"), requests.Session() as session:
            if self._is_intact(copy):  # another process was quicker
                return
            session.mount(self.url, requests.adapters.HTTPAdapter(max_retries=Retry(**RETRIES)))
            response = session.get(self.url, timeout=TIMEOUT_SECONDS)
            response.raise_for_status()
            if self._is_right(response.content):
                draft = copy.with_name(f"{copy.name}.part")
                draft.write_bytes(response.content)
                draft.replace(copy)

    def _error(self, dataset: str, reason: str, copy: Path) -> UsageError:
        return UsageError(f"Cannot get the dataset '{dataset}': {reason}. Put a copy of {self.url} at {copy}")


def _cause(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP {response.status_code}"
    return getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
