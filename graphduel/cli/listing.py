"""The registries as tables, for `graphduel list` and for the manual."""

from collections.abc import Callable

from graphduel.bench.planning.suite import builtin_suite_names, load_suite
from graphduel.bench.plugins.registry import Registry
from graphduel.core.component import Component
from graphduel.core.settings import spell
from graphduel.datasets.public.entries import entries

Rows = list[dict[str, str]]
SHOWN_INPUTS = (
    "graph",
    "arcs",
    "events",
    "interactions",
    "features",
    "table",
    "labels",
    "values",
    "k",
    "truth",
)


def task_rows(registry: Registry) -> Rows:
    tasks = [entry.component for entry in registry.tasks.all()]
    return [
        {
            "Task": task.name,
            "What": task.summary,
            "Metrics": ", ".join(metric.name for metric in task.metrics),
            "Settings": _settings(task),
        }
        for task in tasks
    ]


def algorithm_rows(registry: Registry) -> Rows:
    """An input in brackets is optional."""
    forms = [entry.component for entry in registry.algorithms.all()]
    return [
        {
            "Algorithm": form.name,
            "Family": form.family,
            "Kind": form.kind,
            "Takes": ", ".join(
                name if form.inputs[name] else f"({name})" for name in SHOWN_INPUTS if name in form.inputs
            ),
            "Weights": "yes" if form.weighted else "no",
            "Edge limit": "" if form.max_edges is None else f"{form.max_edges:,}",
            "What": form.summary,
            "Settings": _settings(form),
        }
        for form in forms
    ]


def dataset_rows(registry: Registry) -> Rows:
    rows = []
    for entry in registry.datasets.all():
        source, public = entry.component, entries().get(entry.component.name)
        origins = {
            "plugin": entry.is_plugin,
            "generated": "seed" in source.inputs,
            "public": public,
            "built in": True,
        }
        origin = next(name for name, holds in origins.items() if holds)
        counts = {
            noun: getattr(public, noun.lower(), 0) for noun in ("Nodes", "Edges", "Classes", "Features")
        }
        row = {"Dataset": source.name, "Origin": origin} | {
            noun: f"{count:,}" if count else "" for noun, count in counts.items()
        }
        rows.append(row | {"What": source.summary, "Settings": _settings(source)})
    return rows


def suite_rows(registry: Registry) -> Rows:
    suites = map(load_suite, builtin_suite_names())
    return [{"Suite": suite.name, "Seeds": str(suite.seeds), "What": suite.description} for suite in suites]


TABLES: dict[str, Callable[[Registry], Rows]] = {
    "tasks": task_rows,
    "algorithms": algorithm_rows,
    "datasets": dataset_rows,
    "suites": suite_rows,
}


def _settings(component: Component) -> str:
    return ", ".join(f"{name}={spell(setting.default)}" for name, setting in component.settings.items())
