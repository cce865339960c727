"""Where graphduel prints."""

from rich.console import Console


def console(stderr: bool = False, quiet: bool = False) -> Console:
    """Users' text is never read as markup, and lines are left for the terminal to wrap."""
    made = Console(stderr=stderr, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True)
    if not made.is_terminal and not made.is_jupyter:
        made.width = 160
    return made
