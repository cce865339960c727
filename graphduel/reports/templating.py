"""Fills the templates. Each format has one escape, which every value passes through."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from graphduel.reports import wording
from graphduel.reports.duels import Duel
from graphduel.reports.figures import style
from graphduel.reports.figures.studio import Panel
from graphduel.reports.table import spell_settings
from graphduel.reports.tuning import tunings

# An underscore between letters or digits is plain text in CommonMark.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|$~&#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = {char: rf"\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "−": "$-$",
    "×": r"$\times$",
    "–": "--",
}


def markdown_text(value: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(str(value).splitlines()))


def latex_text(value: object) -> str:
    return " ".join(str(value).splitlines()).translate(str.maketrans(_LATEX))


def fill(template: str, **values: Any) -> str:
    return _environment(template.rpartition(".")[2]).get_template(template).render(values)


@cache
def _environment(suffix: str) -> jinja2.Environment:
    escape = {"md": markdown_text, "tex": latex_text}.get(suffix)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("graphduel.reports"),
        autoescape=escape is None,
        finalize=_unless_safe(escape) if escape else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"say": wording, "style": style, "tunings": tunings, "scale": _scale}
    environment.filters |= {
        "settings": spell_settings,
        "inline": _inline,
        "fenced": _fenced,
        "breakable": _breakable,
    }
    return environment


def _unless_safe(escape: Callable[[object], str]) -> Callable[[object], str]:
    return lambda value: value if isinstance(value, Markup) else escape(value)


def _inline(panel: Panel) -> Markup:
    """Matplotlib escapes the text in its SVG. The ids of its groups would repeat from panel to panel."""
    svg = panel.content.decode()
    return Markup(re.sub(r'<g id="[^"]*"', "<g", re.sub(r">\s*\n\s*<", "><", svg[svg.index("<svg") :])))


def _fenced(code: str) -> Markup:
    """A Markdown code block whose fence is longer than any run of backticks inside."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return Markup(f"{fence}sh\n{code}\n{fence}")


def _breakable(name: str) -> Markup:
    """A name that may wrap after the colon and the commas of its settings."""
    return Markup("<wbr>").join(re.split(r"(?<=[:,])(?=.)", name))


def _scale(duels: list[Duel]) -> float:
    """The margin at the edge of the small plots: shared, and not stretched far by one wide interval."""
    reach = max((abs(duel.gap.mean) + min(duel.gap.half_width or 0, 0.05) for duel in duels), default=0)
    return max(1.1 * reach, 0.05)
