"""A task and its settings, in words."""

from contextlib import suppress

import jinja2

from graphduel.core.settings import parse
from graphduel.reports import glossary, wording
from graphduel.reports.table import spell_settings
from graphduel.verdicts.boards import Board

_TEMPLATES = jinja2.Environment(undefined=jinja2.StrictUndefined)
_TEMPLATES.globals["say"] = wording
_SETTINGS, _PROTOCOLS = (
    {name: _TEMPLATES.from_string(source) for name, source in sources.items()}
    for sources in (glossary.SETTINGS, glossary.PROTOCOLS)
)


def variant(board: Board) -> str:
    """The settings that were typed: `with 5% of the labels`. Those of a plugin's task stay as they are."""
    info, (_, _, typed) = board.task_info, board.task.partition(":")
    if not typed or info.name not in glossary.TASKS:
        return typed
    return ", ".join(
        _SETTINGS[name].render(value=info.settings[name])
        if name in _SETTINGS and info.settings[name] is not None
        else f"{name}={text}"
        for name, text in parse(board.task)[0].settings
    )


def task_title(board: Board) -> str:
    name, settings = wording.task_name(board.task_info.name), variant(board)
    return f"{name} ({settings})" if settings else name


def task_in_sentence(board: Board) -> str:
    title = task_title(board)
    return title[0].lower() + title[1:] if board.task_info.name in glossary.TASKS else title


def board_title(board: Board) -> str:
    return f"{task_title(board)} on {board.dataset}"


def protocol(board: Board) -> str:
    info = board.task_info
    # A plugin's task of the same name, or one from an earlier release, may have other settings.
    with suppress(KeyError, jinja2.UndefinedError):
        return " ".join(_PROTOCOLS[info.name].render(info.settings).split())
    return f"Its settings are {spell_settings(info.settings, ', ')}." if info.settings else ""
