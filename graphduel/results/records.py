"""What a store holds about one plan: all that verdicts and reports are made from."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from graphduel.core.arrays import Array
from graphduel.core.defaults import AUTO, MARGIN, TIMEOUT_SECONDS

Status = Literal["ok", "skipped", "failed", "timeout", "memory"]
Names = tuple[str, str, str]
"""Task, dataset and algorithm, as typed."""


@dataclass(frozen=True)
class Metric:
    """A score that a task gives.

    Parameters
    ----------
    name : str
    direction : {1, -1, 0}
        1 if higher is better, -1 if lower is, and 0 for a number that only describes the answer.
    fixed_scale : bool, optional
        Whether a gap means the same on any data, as in accuracy and not in an error of prices. If not, the margin is
        a share of the baseline's score. By default, the scale is fixed if no mean score is beyond 1 or -1.
    """

    name: str
    direction: int = 1
    fixed_scale: bool | None = None


@dataclass(frozen=True)
class Facts:
    """What a task knows about a run, for the caveats. Zero stands for what it does not state."""

    test_items: int = 0
    """How many nodes or positive pairs were scored."""
    scored_on_training: float = 0.0
    """The share of the scored nodes whose labels methods could be given."""
    majority_share: float = 0.0
    """The largest class's share of the scored nodes."""
    classes_left_out: int = 0
    """Classes too small to split, and so not scored."""
    links_left_out: int = 0
    """Held-out edges that were not scored."""
    test_links: int = 0
    """Those that were, where `test_items` counts users."""
    largest_share: float = 0.0
    """The share of all nodes in the answer's largest group."""
    degenerate: bool = False
    """Whether the answer is to be shown but not ranked."""
    k_chosen_by: str = ""
    """The metric that also chose the number of groups."""
    tied_share: float = 0.0
    """The share of ranked positives that tie with one of their negatives."""
    negatives: int = 0
    """How many negatives each positive was ranked against."""
    log_unit: float = 0.0
    """If a quantity was scored as log(1 + quantity / unit), that unit."""
    split_by_time: bool = False
    items_recommended: float = 0.0
    """The share of the items that are in some user's list."""

    def __or__(self, other: "Facts") -> "Facts":
        return replace(self, **{name: value for name, value in vars(other).items() if value})


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]
    scores: list[float] | None
    """One for each objective, on validation data or without labels. None if the trial gave none."""
    seconds: float


@dataclass(frozen=True)
class Search:
    """The tuning of one run."""

    objectives: list[str]
    trials: list[Trial]
    """The defaults come first."""
    chosen: int
    front: list[int] = field(default_factory=list)
    """The trials on the Pareto front, if there are several objectives."""

    @property
    def best(self) -> Trial:
        return self.trials[self.chosen]

    @property
    def seconds(self) -> float:
        return sum(trial.seconds for trial in self.trials)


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
    ranked_by: list[str] = field(default_factory=list)
    """The metrics that rank the board, with a verdict each."""
    seconds: float | None = None
    spared_seconds: float = 0.0
    """The part of `seconds` that was charged for shared steps which an earlier run had computed."""
    memory: int | None = None
    """Bytes by which the worker's resident memory rose at its peak, imports aside."""
    given: list[str] = field(default_factory=list)
    """The inputs that it really received. Those that its head used count too."""
    stand_in: str = ""
    """What took the place of missing features."""
    notes: list[str] = field(default_factory=list)
    values: dict[str, float] = field(default_factory=dict)
    """Numbers that the algorithm recorded, such as `epochs`."""
    sampled: list[str] = field(default_factory=list)
    """Measures that the algorithm or the task estimated from a sample."""
    facts: Facts = Facts()
    machine: str = ""
    """The hardware that it was timed on."""
    batch: int = 1
    """How many seeds were trained at once. `seconds` is an equal share of their time."""
    tuning: Search | None = None
    jackknife: dict[str, list[float]] = field(default_factory=dict)
    """Only on a fixed test set: each ranking metric, with each group of the scored items left out in turn."""
    column_scores: dict[str, float] = field(default_factory=dict)
    """Under the first few seeds: the first ranking metric of the node columns that do best alone."""

    @property
    def cost(self) -> float:
        """In seconds, tuning included."""
        return (self.seconds or 0.0) + (self.tuning.seconds if self.tuning else 0.0)


@dataclass(frozen=True)
class AnswerArrays:
    """What figures need of the first seed's answer. Arrays over nodes cover `GraphArrays.sample`."""

    assignment: Array | None = None
    """Each node's group, class or role."""
    embedding: Array | None = None
    snapshots: dict[int, Array] = field(default_factory=dict)
    """The embedding at some epochs of training."""
    role_sizes: Array | None = None
    role_connectivity: Array | None = None
    """Roles × roles: the number of edge ends."""
    role_labels: Array | None = None
    """Roles × classes: the number of nodes."""
    profile: dict[str, Array] = field(default_factory=dict)
    """Structural measures of each node, by name."""
    confusion: Array | None = None
    """True classes × predicted classes: the number of test nodes."""
    class_sizes: Array | None = None
    """Among the test nodes."""
    precision: Array | None = None
    """For the rarest class among the test nodes, at evenly spaced levels of recall up to 1."""
    quantities: Array | None = None
    """For some test nodes, the true quantity and the predicted one."""
    breakdown: dict[str, Array] = field(default_factory=dict)
    """By `metric|what divides the test set|part`, the score on that part."""


@dataclass(frozen=True)
class GraphArrays:
    """What figures need of a dataset."""

    sample: Array
    """At most 2,000 nodes, in ascending order."""
    labels: Array | None = None
    """Their classes."""
    edges: Array | None = None
    """(m, 2), if the graph is small enough to draw."""


@dataclass(frozen=True)
class Dependencies:
    """What a plugin's run read, beyond the source that its key covers."""

    files: dict[str, str]
    """The hash of each."""
    context: str
    """A hash of the folders that those files were looked for in. Empty if those do not matter."""

    def __or__(self, other: "Dependencies") -> "Dependencies":
        return Dependencies(self.files | other.files, self.context or other.context)


@dataclass(frozen=True)
class RunSpec:
    """One task, dataset and algorithm under one seed. The three names are as typed, settings included."""

    task: str
    dataset: str
    algorithm: str
    seed: int
    family: str
    kind: str
    """The form that ran, such as partition or embedding."""
    settings: dict[str, Any]
    """Every setting of the algorithm before tuning, defaults included."""
    key: str

    @property
    def names(self) -> Names:
        return self.task, self.dataset, self.algorithm


@dataclass(frozen=True)
class Run(RunSpec):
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
    metrics: list[Metric]
    recommend_without: list[str] = field(default_factory=list)
    """Inputs that the recommended method must not need."""

    @property
    def directions(self) -> dict[str, int]:
        return {metric.name: metric.direction for metric in self.metrics}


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
    directed: bool = False
    timed: bool = False
    n_first: int = 0
    """With two kinds of node, how many are of the first."""
    has_quantity: bool = False
    feature_cells: int = 0
    """How many numbers the features hold. Sparse ones hold no zeros."""
    homophily: float | None = None
    """How much more alike the labels of neighbours are than chance would make them, up to 1."""
    columns: dict[str, str] = field(default_factory=dict)
    """How each column of a node table was taken."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each of its other columns is no feature."""
    notes: list[str] = field(default_factory=list)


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
    """How many every row has."""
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
    threads: int = 1
    auto_seeds: bool = False
    """Whether later rounds add seeds where a duel is open."""
    margin: float = MARGIN
    budget: float | None = None
    """The minutes that later rounds may take, if that was given."""
    timeout: float = TIMEOUT_SECONDS
    memory: float | None = None

    def command_for(self, tasks: Iterable[str], data: str, algorithms: Iterable[str], out: str = "") -> str:
        """The command that runs these with this run's options. `data` holds the options that name the datasets."""
        options: list[tuple[str, object]] = [("task", task) for task in tasks]
        options += [("algorithm", name) for name in algorithms] + [("plugin", file) for file in self.plugins]
        options += [("seeds", AUTO if self.auto_seeds else self.seeds)]
        defaults = {"margin": MARGIN, "budget": None, "tune": 0, "device": "cpu", "threads": 1}
        defaults |= {"timeout": TIMEOUT_SECONDS, "memory": None}
        options += [(name, getattr(self, name)) for name in defaults if getattr(self, name) != defaults[name]]
        options += [("out", out)] if out else []
        words = (shlex.join([f"--{name}", str(value)]) for name, value in options)
        return " ".join(filter(None, ["graphduel run", self.suite and shlex.quote(self.suite), data, *words]))


@dataclass(frozen=True)
class EarlierPlan:
    """A command whose report another has replaced, and the rows that went with it."""

    command: str
    rows: list[Names]


@dataclass(frozen=True)
class Origin:
    """Where a plan's data came from, so that an export can read it again."""

    has_objects: bool
    """If Python objects were passed, nothing else is kept."""
    folder: str = ""
    suite: str = ""
    datasets: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    """How the user's files were read."""


@dataclass(frozen=True)
class PlanInfo:
    """All that is known of a plan before it runs."""

    tasks: dict[str, TaskInfo]
    datasets: dict[str, DatasetInfo]
    algorithms: dict[str, AlgorithmInfo]
    published: list[Published]
    provenance: Provenance
    origin: Origin


@dataclass(frozen=True)
class Results(PlanInfo):
    runs: list[Run]
    """The finished runs, in the plan's order."""
    unfinished: int
    """Planned runs that have no outcome, because the run was interrupted."""
    answer_arrays: Callable[[Run], AnswerArrays]
    graph_arrays: Callable[[str], GraphArrays]
    """By the dataset's name as typed. Both read from the store, and only while it is open."""
