"""Fills the templates. Each format has one escape, which every value passes through."""

import re
from collections.abc import Callable
from functools import cache

import jinja2
from markupsafe import Markup

from graphduel.reports import glossary, protocols, sentences, summaries, tuning, wording
from graphduel.reports.columns import column_sentences
from graphduel.reports.escaping import latex_text, markdown_text
from graphduel.reports.figures import style
from graphduel.reports.figures.renderer import Panel
from graphduel.reports.table import spell_settings
from graphduel.verdicts.headlines import Headline


def fill(template: str, **values: object) -> str:
    return _environment(template.rpartition(".")[2]).get_template(template).render(values)


@cache
def text_template(source: str) -> jinja2.Template:
    """For a sentence that another template will escape."""
    return _environment("txt").from_string(source)


@cache
def _environment(suffix: str) -> jinja2.Environment:
    escape = {"md": markdown_text, "tex": latex_text}.get(suffix)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("graphduel.reports"),
        autoescape=suffix == "html",
        finalize=_unless_safe(escape) if escape else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {
        "say": wording,
        "glossary": glossary,
        "protocols": protocols,
        "style": style,
        "summaries": summaries,
        "tell": sentences,
        "tuning": tuning,
        "scale": _scale,
        "column_sentences": column_sentences,
    }
    environment.filters |= {
        "with_score": wording.with_score,
        "settings": spell_settings,
        "inline": _inline,
        "fenced": _fenced,
        "breakable": _breakable,
        "with_code": _with_code,
        "full_metric_name": wording.full_metric_name,
        "capitalised": wording.capitalised,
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


def _with_code(docstring: str) -> Markup:
    """What stands between backticks is set as code. All of it stays text."""
    parts = re.split(r"`([^`]+)`", docstring)
    return Markup().join(
        Markup("<code>%s</code>") % part if at % 2 else part for at, part in enumerate(parts)
    )


def _scale(lines: list[Headline]) -> float:
    """The margin at the edge of the small plots: shared, and not stretched far by one wide interval."""
    gaps = [line.gap for line in lines]
    reach = max((abs(gap.mean) + min((gap.high - gap.low) / 2, 0.05) for gap in gaps), default=0)
    return max(1.1 * reach, 0.05)
