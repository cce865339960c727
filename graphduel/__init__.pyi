from .algorithms.declare import (
    algorithm as algorithm,
    classifier as classifier,
    embedding as embedding,
    link_scorer as link_scorer,
    partition as partition,
    recommender as recommender,
    regressor as regressor,
)
from .algorithms.neural.models.user_network import network as network
from .bench.api import Leaderboard as Leaderboard, run as run
from .bench.gate.check import check as check
from .core.errors import Skip as Skip, UsageError as UsageError
from .core.record import Record as Record
from .core.sharing import shared as shared
from .datasets.dataset import Dataset as Dataset
from .datasets.declare import dataset as dataset
from .datasets.edge_table import EdgeTable as EdgeTable
from .datasets.graph import Graph as Graph
from .results.records import Facts as Facts, Metric as Metric
from .tasks.answers import Kind as Kind
from .tasks.declare import Head as Head, Problem as Problem, Scores as Scores, task as task
from .tasks.inputs import Input as Input, Missing as Missing
from .tasks.scoring.jackknife import jackknife as jackknife
