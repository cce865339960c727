"""Writes the gate's summaries where the user says, which may be a link, a pipe or a file that a CI has prepared."""

import re
from collections.abc import Mapping
from pathlib import Path

from graphduel.bench.folder import explaining_disk
from graphduel.core.settings import require

OURS = re.compile(rb'\s*(\Z|## graphduel gate: |<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="graphduel")')


def write_summaries(files: Mapping[Path, bytes]) -> None:
    """In place. A file must be empty, or hold an earlier summary."""
    for path in files:
        if not _is_stream(path) and path.is_file():
            with explaining_disk(path), path.open("rb") as file:
                is_ours = bool(OURS.match(file.read(200)))
            require(
                is_ours,
                f"{path} holds something that the gate did not write. Move it, or write somewhere else.",
            )
    for path, content in files.items():
        with explaining_disk(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab" if _is_stream(path) else "wb") as file:
                file.write(content)


def _is_stream(path: Path) -> bool:
    """Such a name stands for an open file, whatever that was redirected to."""
    return bool(re.match(r"/dev/(std|fd/)|/proc/self/fd/", str(path)))
