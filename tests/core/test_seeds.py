import random

import numpy as np
from scipy import sparse

from graphduel.core.digest import digest
from graphduel.core.seeds import seeded, stream


def test_generator_split_and_algorithm_draw_from_different_streams():
    firsts = {stream(3, "split").random(), stream(3, "generator").random(), np.random.default_rng(3).random()}
    assert len(firsts) == 3
    assert stream(3, "split").random() in firsts


def test_an_inner_block_leaves_the_outer_generators_alone():
    with seeded(1):
        plain = random.random(), np.random.random()
    with seeded(1):
        with seeded(2):
            inner = random.random(), np.random.random()
        assert (random.random(), np.random.random()) == plain != inner


def test_a_digest_tells_apart_what_differs_and_nothing_else():
    array = np.arange(6)
    different = [
        array,
        array.reshape(2, 3),
        array.astype(float),
        list(array),
        ["ab", "c"],
        ["a", "bc"],
        1,
        "1",
        None,
    ]
    assert len(set(map(digest, different))) == len(different)
    assert digest({"a": 1, "b": array[::2]}) == digest({"b": np.array([0, 2, 4]), "a": 1})
    assert digest(sparse.csr_array(np.eye(3))) == digest(sparse.csc_array(np.eye(3)))
