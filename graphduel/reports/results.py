"""What a store holds about one plan: all that a report is made from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from graphduel.core.arrays import Array

Status = Literal["ok", "skipped", "failed", "timeout", "memory"]


@dataclass(frozen=True)
class Outcome:
    """What came of one run."""

    status: Status
    message: str = ""
    """Why it is not `ok`, in a line."""
    log: str = ""
    """A failure's traceback, or the last of a crashed worker's output."""
    metrics: dict[str, float] = field(default_factory=dict)
    """An undefined metric is absent."""
    seconds: float | None = None
    memory: int | None = None
    """Bytes by which the worker's resident memory rose at its peak, imports aside."""
    given: list[str] = field(default_factory=list)
    """What it really received, of: graph, features, labels, k, truth. Labels used by a head count."""
    stand_in: str = ""
    """What took the place of missing features."""
    notes: list[str] = field(default_factory=list)
    values: dict[str, float] = field(default_factory=dict)
    """Numbers that the algorithm recorded, such as `epochs`."""
    sampled: list[str] = field(default_factory=list)
    """Measures that the algorithm or the task estimated from a sample."""
    facts: dict[str, Any] = field(default_factory=dict)
    """What the task knows about the run. Each may be absent:

    ranked_by           the metrics that rank this board, a verdict each; empty if nothing ranks it
    test_items          how many nodes or positive pairs were scored
    scored_on_training  the share of the scored nodes whose labels methods could be given
    majority_share      the largest class's share of the scored nodes
    classes_left_out    classes too small to split, and so not scored
    largest_share       the share of all nodes in the answer's largest group
    degenerate          true if the answer is to be shown but not ranked
    k_chosen_by         the metric that also chose the number of groups
    tied_share          the share of ranked positives that tie with one of their negatives
    links_left_out      how many held-out edges were not scored
    negatives           how many negatives each positive was ranked against
    """
    machine: str = ""
    """The hardware that it was timed on."""
    batch: int = 1
    """How many seeds were trained at once. `seconds` is an equal share of their time."""
    tuning: dict[str, Any] | None = None
    """Present if the run was tuned:

    objectives  the metrics that trials were scored by, on validation data or without labels
    trials      [{"settings": {...}, "scores": [one for each objective] or None, "seconds": x}], defaults first
    chosen      the index of the winning trial
    front       the indices on the Pareto front, if there are several objectives
    seconds     the time of all trials
    """


@dataclass(frozen=True)
class Dependencies:
    """What a plugin's run read, beyond the source that its key covers."""

    files: dict[str, str]
    """The hash of each."""
    context: str
    """A hash of the folders that those files were looked for in. Empty if all of them are installed."""


@dataclass(frozen=True)
class Run:
    """One cell of the plan under one seed. The three names are as typed, settings included."""

    task: str
    dataset: str
    algorithm: str
    seed: int
    family: str
    kind: str
    """The form that ran: partition, classifier, link_scorer or embedding."""
    settings: dict[str, Any]
    """Every setting of the algorithm before tuning, defaults included."""
    key: str
    outcome: Outcome
    dependencies: Dependencies | None = None

    @property
    def given(self) -> str:
        """The "given" column: `graph+features+labels`, `graph+stand-in(one-hot ids)+k`."""
        parts = list(self.outcome.given)
        if self.outcome.stand_in:
            parts.insert(1, f"stand-in({self.outcome.stand_in})")
        return "+".join(parts)


@dataclass(frozen=True)
class TaskInfo:
    name: str
    """Without settings."""
    summary: str
    settings: dict[str, Any]
    """Every setting, defaults included."""
    metrics: dict[str, int]
    """In order, each with its direction: 1 if higher is better, -1 if lower is, 0 if neither."""


@dataclass(frozen=True)
class DatasetInfo:
    """A generated dataset is described by its first seed's graph."""

    name: str
    """Without settings."""
    settings: dict[str, Any]
    argument: str
    """The options that name it on the command line; empty for an object passed in Python."""
    title: str
    description: str
    nodes: int
    edges: int
    classes: int
    labelled: int
    features: int
    weighted: bool
    class_names: list[str]
    credit: list[str]
    licence: str
    cleaning: dict[str, int]
    labels_are_roles: bool
    labels_from_algorithm: bool
    varies: bool
    """Whether each seed has its own graph."""
    hashes: list[str]
    """Of its content: one, or one for each seed."""


@dataclass(frozen=True)
class AlgorithmInfo:
    name: str
    """Without settings."""
    summary: str
    source: str
    plugin: bool
    """Whether the user brought it."""
    tunable: bool


@dataclass(frozen=True)
class Published:
    """A figure from a publication, to stand beside the cell with the same names."""

    task: str
    dataset: str
    algorithm: str
    metric: str
    """A metric, or `seconds`."""
    value: float
    source: str
    standard_error: float | None = None


@dataclass(frozen=True)
class Provenance:
    command: str
    """Ready to paste into a shell."""
    suite: str
    seeds: int
    tune: int
    """Trials for each run; 0 without tuning."""
    device: str
    started: str
    """ISO 8601, in UTC."""
    versions: dict[str, str]
    hardware: str
    plugins: list[str]
    """The files given with --plugin."""
    code: list[str] = field(default_factory=list)
    """A hash of the source of each task and algorithm that ran. Format 1 kept none."""
    plugin_sources: dict[str, str] = field(default_factory=dict)
    """The hash of each file of the plugins, by its path."""


@dataclass(frozen=True)
class Results:
    runs: list[Run]
    """The finished runs, in the plan's order."""
    unfinished: int
    """Planned runs that have no outcome, because the run was interrupted."""
    tasks: dict[str, TaskInfo]
    datasets: dict[str, DatasetInfo]
    algorithms: dict[str, AlgorithmInfo]
    published: list[Published]
    provenance: Provenance
    run_arrays: Callable[[Run], dict[str, Array]]
    """Kept for the first seed. Arrays over nodes cover the dataset's `sample`. Each may be absent:

    assignment         each node's group, class or role
    embedding          node vectors; `embedding@200` holds those at epoch 200
    role_sizes         the number of nodes in each role
    role_connectivity  roles × roles: the number of edge ends
    role_labels        roles × classes: the number of nodes
    profile:NAME       a structural measure of each node, such as `profile:degree`
    """
    dataset_arrays: Callable[[str], dict[str, Array]]
    """By the dataset's name as typed:

    sample  at most 2,000 nodes, in ascending order
    labels  their classes, if it has labels
    edges   (m, 2), if the graph is small enough to draw
    """
    remember: Callable[[str, Callable[[], Array]], Array]
    """`remember(key, compute)` keeps a projection, layout or drawing in the store, and computes it only once."""
