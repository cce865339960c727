"""Where graphduel prints."""

import codecs
import io
import os
import sys
import unicodedata

from rich.console import Console

PLAIN_SIGNS = {"−": "-", "–": "-", "±": "+/-", "×": "x", "≥": ">=", "≤": "<=", "→": "->", "’": "'"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader such as `head` has seen enough. The work goes on, since its result is the report."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def console(stderr: bool = False, quiet: bool = False) -> Console:
    """Users' text is never read as markup, and lines are left for the terminal to wrap."""
    made = _Console(stderr=stderr, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True)
    if not made.is_terminal and not made.is_jupyter:
        made.width = 160
    return made


def spell_out_what_streams_lack() -> None:
    """A code page such as cp1252 has no minus sign, and a question mark in its place would hide a loss."""
    codecs.register_error("graphduel", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="graphduel")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    sign = error.object[error.start]
    bare = unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode()
    return PLAIN_SIGNS.get(sign) or bare or sign.encode("ascii", "backslashreplace").decode(), error.start + 1
