"""Why a run is skipped, where that is known without a split."""

from graphduel.algorithms.costs import Cost
from graphduel.bench.allocation import MEMORY_SHARE, memory_bytes
from graphduel.bench.planning.experiments import Choice, Experiment
from graphduel.bench.planning.job import Limits
from graphduel.core.errors import Skip
from graphduel.datasets.dataset import Dataset
from graphduel.results.records import DatasetInfo
from graphduel.tasks.declare import Task

WORTH_TRYING = Cost(seconds=60, megabytes=1024)
"""A run that costs less is tried, whatever the limits."""
DOUBT = 3
"""A cost is an estimate, so a run is tried unless it is past a limit by this factor."""
ANYWAY = "name it with --algorithm to run it anyway"


def unsuited(task: Choice[Task], dataset: Dataset) -> str:
    """Why the task does not apply. A plugin's code runs only in a worker, and so is asked there."""
    try:
        if task.component.requires and not task.entry.is_plugin:
            task.component.requires(dataset, task.settings)
    except Skip as reason:
        return str(reason)
    return ""


def skip_reason(experiment: Experiment, info: DatasetInfo, edges: int) -> str:
    algorithm, board = experiment.algorithm.component, experiment.board
    if info.n_first and not board.bipartite:
        return "two kinds of node call for recommendation; name this task with --task to run it anyway"
    if (algorithm.inputs.get("features") or algorithm.inputs.get("table")) and not info.features:
        return "needs features, and the graph has none"
    if algorithm.max_edges is not None and edges > algorithm.max_edges:
        return f"the graph has {edges:,} edges, above this method's limit of {algorithm.max_edges:,}"
    if algorithm.name in board.only_with_features and not info.features:
        return f"without features it would repeat another method; {ANYWAY}"
    if edges > (most := board.max_edges.get(algorithm.name, edges)):
        return f"it is slow above {most:,} edges; {ANYWAY}"
    return ""


def too_costly(experiment: Experiment, cost: Cost, limits: Limits) -> str:
    """The costs are those of the reference machine, so that a busy moment changes no board."""
    gigabytes = limits.gigabytes or MEMORY_SHARE * memory_bytes() / 2**30
    if cost.seconds > experiment.board.max_seconds.get(experiment.algorithm.component.name, cost.seconds):
        return f"it would take about {cost.seconds:,.0f} s for each seed; {ANYWAY}"
    if cost.megabytes > max(WORTH_TRYING.megabytes, DOUBT * 1024 * gigabytes):
        return f"it would need about {cost.megabytes / 1024:,.0f} GB, and --memory allows {gigabytes:.3g}"
    if cost.seconds > max(WORTH_TRYING.seconds, DOUBT * limits.seconds * limits.threads):
        return f"it would take about {cost.seconds:,.0f} s for each seed, and --timeout allows {limits.seconds:g}"
    return ""
