"""What algorithms return, checked and brought into one form for each kind."""

from collections.abc import Callable, Iterator, Mapping, Set, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, Recommender, Scorer


class BadAnswer(Exception):
    """An answer that breaks the contract. The run fails; it is never scored."""


@dataclass(frozen=True)
class Kind:
    """A kind of answer that a task takes. `graphduel.algorithm(kind=name)` declares a method that gives it.

    Parameters
    ----------
    name : str
    check : callable
        Takes what an algorithm returned and the number of nodes. It gives the answer in one form, or raises.
    is_array : bool, default False
        Whether that form is an array, which can be computed once for all the boards that ask for it.
    """

    name: str
    check: Callable[[Any, int], object]
    is_array: bool = False


def as_groups(answer: Any, n_nodes: int) -> Array:
    """Groups `0..g-1`, from a group for each node, a dict of those, or a list of node sets."""
    answer = getattr(answer, "membership", answer)
    if isinstance(answer, Iterator | Set | ValuesView):
        answer = list(answer)
    if isinstance(answer, list | tuple) and answer and _is_node_set(answer[0]):
        answer = _group_of_each(answer)
    return np.unique(_per_node(answer, n_nodes, "a group"), return_inverse=True)[1]


def as_classes(answer: Any, n_nodes: int) -> Array:
    return likeliest(as_classes_or_probabilities(answer, n_nodes))


def as_classes_or_probabilities(answer: Any, n_nodes: int) -> Array:
    """A class for each node, or a row that adds up to one."""
    answer = _array(_in_node_order(answer, n_nodes))
    if answer.ndim == 2 and len(answer) == n_nodes and answer.shape[1] > 1:
        rows = _numbers(answer, "The array of probabilities").astype(np.float64)
        if not np.isfinite(rows).all() or rows.min() < 0:
            raise BadAnswer("Probabilities must be finite and not negative. Pass logits through a softmax.")
        rows = np.where(rows.any(axis=1, keepdims=True), rows, 1)
        return rows / rows.sum(axis=1, keepdims=True)
    classes = _per_node(answer, n_nodes, "a class")
    if classes.dtype.kind not in "biuf":
        raise BadAnswer(f"Classes must be integers, not values like {classes[0]!r}.")
    return classes.astype(np.int64)


def likeliest(answer: Array) -> Array:
    """Classes, from classes or probabilities."""
    return answer.argmax(axis=1) if answer.ndim == 2 else answer


def as_quantities(answer: Any, n_nodes: int) -> Array:
    values = _numbers(_in_node_order(answer, n_nodes), "The answer").astype(np.float64)
    if values.shape not in ((n_nodes,), (n_nodes, 1)):
        raise BadAnswer(f"Expected a number for each of the {n_nodes} nodes, and got shape {values.shape}.")
    if np.isinf(values).any():
        raise BadAnswer("The answer holds infinite values.")
    return values.ravel()


def as_vectors(answer: Any, n_nodes: int) -> Array:
    vectors = _numbers(_in_node_order(answer, n_nodes), "The embedding")
    if vectors.ndim != 2 or len(vectors) != n_nodes or not vectors.size:
        raise BadAnswer(f"An embedding must have shape ({n_nodes}, d), not {vectors.shape}.")
    if np.isinf(vectors).any():
        raise BadAnswer("The embedding holds infinite values.")
    return vectors


def as_scorer(answer: Any, n_nodes: int) -> Scorer:
    if not callable(answer):
        raise BadAnswer(f"A link scorer must return a function of pairs, not {type(answer).__name__}.")

    def scorer(pairs: Array) -> Array:
        scores = _numbers(answer(pairs.copy()), "The list of scores")
        if scores.shape != (len(pairs),):
            raise BadAnswer(
                f"Scores for {len(pairs)} pairs must have shape ({len(pairs)},), not {scores.shape}."
            )
        return scores

    return scorer


def as_recommender(answer: Any, n_nodes: int) -> Recommender:
    if not callable(answer):
        raise BadAnswer(f"A recommender must return a function of users, not {type(answer).__name__}.")
    return lambda users: _numbers(answer(users.copy()), "The block of scores")


PARTITION = Kind("partition", as_groups, is_array=True)
CLASSIFIER = Kind("classifier", as_classes, is_array=True)
PROBABILISTIC_CLASSIFIER = Kind("classifier", as_classes_or_probabilities, is_array=True)
"""For a task that keeps a classifier's probabilities."""
REGRESSOR = Kind("regressor", as_quantities, is_array=True)
LINK_SCORER = Kind("link_scorer", as_scorer)
RECOMMENDER = Kind("recommender", as_recommender)
EMBEDDING = Kind("embedding", as_vectors, is_array=True)
STANDARD_KINDS = {
    kind.name: kind for kind in (PARTITION, CLASSIFIER, REGRESSOR, LINK_SCORER, RECOMMENDER, EMBEDDING)
}


def _is_node_set(item: Any) -> bool:
    return isinstance(item, Set | list | tuple | range) or getattr(item, "ndim", 0) == 1


def _group_of_each(node_sets: Any) -> dict[Any, int]:
    groups: dict[Any, int] = {}
    for group, nodes in enumerate(node_sets):
        for node in nodes.tolist() if hasattr(nodes, "tolist") else nodes:
            if node in groups:
                raise BadAnswer(f"Read as a list of node sets, the answer holds node {node} twice.")
            groups[node] = group
    return groups


def _in_node_order(answer: Any, n_nodes: int) -> Any:
    if not isinstance(answer, Mapping):
        return answer
    missing = next((node for node in range(n_nodes) if node not in answer), None)
    if missing is not None:
        raise BadAnswer(
            f"The answer leaves out node {missing}. Nodes are 0..{n_nodes - 1}, isolated ones included."
        )
    if len(answer) > n_nodes:
        raise BadAnswer(f"The answer names {len(answer)} nodes, and the graph has {n_nodes}.")
    return [answer[node] for node in range(n_nodes)]


def _per_node(answer: Any, n_nodes: int, what: str) -> Array:
    values = _array(_in_node_order(answer, n_nodes))
    if values.shape != (n_nodes,):
        raise BadAnswer(f"Expected {what} for each of the {n_nodes} nodes, and got shape {values.shape}.")
    if values.dtype.kind == "O" and any(value is None or value != value for value in values):
        raise BadAnswer("The answer holds None or NaN.")
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise BadAnswer("The answer holds NaN or infinite values.")
    if values.dtype.kind == "f" and (values % 1).any():
        raise BadAnswer(
            f"Expected {what} for each node, and got fractions such as {values[values % 1 != 0][0]:.3g}."
        )
    return values


def _numbers(answer: Any, what: str) -> Array:
    values = _array(answer)
    if values.dtype.kind not in "biuf":
        raise BadAnswer(f"{what} must hold real numbers, not {values.dtype}.")
    if np.isnan(values).any():
        raise BadAnswer(f"{what} holds NaN.")
    return values if values.dtype == np.float32 else values.astype(np.float64)


def _array(answer: Any) -> Array:
    if answer is None:
        raise BadAnswer("The function returned None.")
    if hasattr(answer, "detach"):
        answer = answer.detach().cpu()
    if sparse.issparse(answer):
        answer = answer.toarray()
    try:
        return np.asarray(list(answer) if isinstance(answer, Iterator) else answer)
    except ValueError as error:
        raise BadAnswer(f"The answer is not an array: {error}") from error
