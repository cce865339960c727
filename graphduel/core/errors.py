"""The two ways in which graphduel says no."""

import difflib
from collections.abc import Iterable


class UsageError(Exception):
    """A wrong call or unreadable input. The command line shows the message alone and exits with 2."""


class Skip(Exception):
    """Raised by a task or an algorithm that does not apply. The run is `skipped`, with this reason."""


def unknown(what: str, name: object, valid: Iterable[str]) -> UsageError:
    """The error for a name that does not exist, with the nearest ones that do."""
    choices = sorted(set(valid))
    nearest = difflib.get_close_matches(str(name).lower(), choices, n=3)
    if nearest:
        hint = f"Did you mean {' or '.join(nearest)}?"
    else:
        hint = f"Choose from: {', '.join(choices)}." if choices else "There are none."
    return UsageError(f"Unknown {what} '{name}'. {hint}")
