"""Node tables, targets and splits as people have them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse, stats

from graphduel.core.errors import UsageError
from graphduel.datasets.io.convert import as_dataset
from graphduel.datasets.io.options import ReadOptions

N = 60
RING = "source,target\n" + "".join(f"{node},{(node + 1) % N}\n" for node in range(N))
RNG = np.random.default_rng(0)
AMOUNTS = RNG.uniform(500, 3000, N).round(2)
DAYS = pd.Series(pd.date_range("2020-01-05", periods=N, freq="11D"))


def table(separator=",", **columns):
    return pd.DataFrame({"node": range(N), **columns}).to_csv(index=False, sep=separator)


def cycle(*values):
    return [values[node % len(values)] for node in range(N)]


def dense(dataset):
    return dataset.features.toarray() if sparse.issparse(dataset.features) else dataset.features


def test_every_kind_of_column_keeps_its_type_and_is_named(read):
    dataset = read(
        RING,
        features=table(
            age=cycle(30, 41, "", 25),
            plan=cycle("Gold", "none", "gold", "basic", ""),
            active=cycle("yes", "No"),
            joined=DAYS,
            account=RNG.permutation(10**4)[:N] * 977 + 10**7,
            bio=[f"I am the user with number {node}" for node in range(N)],
            email=[f"u{node}@example.org" for node in range(N)],
            branch_id=cycle(7, 300, 12),
            postcode=cycle("01001", "90210"),
            fax=cycle(""),
        ),
    )
    assert dataset.columns.taken_as == {
        "age": "number, 15 missing",
        "plan": "category with 3 values, 12 missing",
        "active": "yes or no",
        "joined": "date",
        "branch_id": "category with 3 values",
        "postcode": "category with 2 values",
    }
    assert list(dataset.columns.left_out) == ["account", "bio", "email", "fax"]
    assert list(dataset.table.plan.cat.categories) == ["Gold", "basic", "none"]
    assert (dataset.table.joined == DAYS).all()
    assert np.bincount(dataset.columns.owners).tolist() == [2, 4, 1, 1, 3, 2]
    assert np.isfinite(dense(dataset)).all()


@pytest.mark.parametrize(
    "spell",
    [
        "{:,.2f}".format,
        "${:,.2f}".format,
        lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,")),
        lambda x: f"{x:,.2f} €".translate(str.maketrans(",.", " ,")),
        lambda x: f"{x:,.2f}".replace(",", "'"),
    ],
)
def test_thousands_marks_are_read_in_features_labels_and_weights(read, spell):
    written = list(map(spell, AMOUNTS))
    edges = pd.DataFrame({"source": range(N), "target": range(1, N + 1), "weight": written})
    dataset = read(RING, labels=table(";", y=written), features=table(";", x=written))
    assert dataset.table.x.tolist() == dataset.values.tolist() == AMOUNTS.tolist()
    assert read(edges.to_csv(index=False)).graph.weights().tolist() == AMOUNTS.tolist()


@pytest.mark.parametrize(
    ("cells", "phrase"),
    [
        (cycle("1,250", "980"), "decimal comma or a thousands mark"),
        (cycle("01/02/2020", "03/04/2021"), "day or the month"),
    ],
)
def test_what_could_mean_two_things_is_refused(refusal, cells, phrase):
    assert phrase in refusal(RING, features=table(x=cells))


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%b %d, %Y", "%Y/%m/%d", "%Y-%m-%dT%H:%M:%SZ"]
)
def test_dates_in_any_usual_form(read, form):
    assert (read(RING, features=table(day=DAYS.dt.strftime(form))).table.day == DAYS).all()


def test_a_stray_word_is_named_and_the_column_stays_numbers(read):
    dataset = read(RING, features=table(size=[*cycle(1, 2, 3)[:-1], "three"]))
    assert dataset.table["size"].dtype == float
    assert "'three' taken as missing (first at" in dataset.columns.taken_as["size"]
    assert "line 61" in dataset.columns.taken_as["size"]


def test_a_heavy_tail_is_tamed_and_keeps_its_order(read):
    views = np.exp(3 * RNG.normal(size=N))
    feature = read(RING, features=table(views=views)).features[:, 0]
    assert abs(stats.skew(feature)) < 0.1 < 3 < stats.skew(views)
    assert stats.spearmanr(feature, views).statistic == pytest.approx(1)


def test_amounts_and_times_are_not_taken_for_ids_and_a_named_column_never_is(read, write):
    text = table(
        income=RNG.permutation(N) * 997 + 20_000, created_at=1_600_000_000 + 3607 * np.arange(N), row=range(N)
    )
    assert list(read(RING, features=text).table) == ["income", "created_at"]
    assert list(read(RING, features=text, exclude="Income").table) == ["created_at"]
    named = ReadOptions(features=f"{write('nodes.csv', text)}:row")
    assert list(as_dataset(write("ring.csv", RING), named).table) == ["row"]


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 1000))
def test_neither_the_labels_nor_the_order_of_rows_changes_a_feature(seed):
    rng = np.random.default_rng(seed)
    nodes = pd.DataFrame(
        {"node": range(N), "x": rng.lognormal(0, 3, N), "kind": rng.choice(["a", "B", None], N)}
    )
    edges = pd.DataFrame({"source": range(N - 1), "target": range(1, N)})
    one = as_dataset(edges, ReadOptions(rng.integers(2, size=N), nodes))
    other = as_dataset(edges, ReadOptions(rng.normal(size=N), nodes.sample(frac=1, random_state=seed)))
    assert np.array_equal(dense(one), dense(other))


def test_a_dataframes_own_types_are_kept():
    nodes = pd.DataFrame({"grade": pd.Categorical(cycle(1, 5, 9)), "day": DAYS, "on": cycle(True, False)})
    dataset = as_dataset(
        pd.DataFrame({"source": range(N - 1), "target": range(1, N)}), ReadOptions(features=nodes)
    )
    assert list(dataset.columns.taken_as.values()) == ["category with 3 values", "date", "yes or no"]


@pytest.mark.parametrize(
    ("labels", "kind", "target"),
    [
        (cycle(0, 1, 2), None, "classes"),
        (cycle(*range(1, 31)), None, "classes"),
        (cycle(10, 20, 50), None, "classes"),
        (cycle(0.5, 1.5), None, "classes"),
        (cycle(*(f"0{code}" for code in range(100, 400, 10))), None, "classes"),
        (cycle(0.5, 1.5, 4.0), None, "quantity"),
        (cycle(*range(100, 400, 10)), None, "quantity"),
        (cycle(*range(100, 400, 10)), "classes", "classes"),
        (cycle(1, 2, 3, "", "NA"), "quantity", "quantity"),
    ],
)
def test_labels_are_classes_unless_they_are_plainly_a_quantity(read, labels, kind, target):
    assert read(RING, labels=table(label=labels), target_kind=kind).target == target


@pytest.mark.parametrize("zeros_in", ["edges", "labels"])
def test_ids_that_differ_by_leading_zeros_are_refused(refusal, zeros_in):
    padded, plain = ("01001", "20002", "30003"), ("1001", "20002", "30003")
    ends, ids = (padded, plain) if zeros_in == "edges" else (plain, padded)
    edges = "source,target\n{0},{1}\n{1},{2}\n".format(*ends)
    message = refusal(edges, labels="node,label\n{},a\n{},b\n{},a\n".format(*ids))
    assert all(phrase in message for phrase in ("'01001'", "'1001'", "leading zeros"))


def test_a_join_that_leaves_many_nodes_on_one_side_is_said(read):
    shifted = pd.DataFrame({"node": range(20, N + 20), "x": AMOUNTS}).to_csv(index=False)
    dataset = read(RING, features=shifted)
    assert dataset.notes[0].startswith("20 of the 60 nodes in")
    assert "has no row for 20 of the 80 nodes" in dataset.notes[1]
    assert dataset.table.x.isna().sum() == 20


def test_a_split_column_gives_the_parts_and_is_no_feature(write):
    nodes = write(
        "nodes.csv", table(y=cycle("a", "b"), x=AMOUNTS, use=cycle("Train", "val", "TEST", "train", ""))
    )
    dataset = as_dataset(write("ring.csv", RING), ReadOptions(f"{nodes}:y", str(nodes), split=f"{nodes}:use"))
    split = dataset.public_split
    assert [sorted(set(part % 5)) for part in (split.train, split.validation, split.test)] == [
        [0, 3],
        [1],
        [2],
    ]
    assert list(dataset.table) == ["x"]


@pytest.mark.parametrize(
    ("parts", "phrase"), [(("train", "tset"), "'tset'"), (("train", "val"), "the part 'test'")]
)
def test_a_faulty_split_is_refused(refusal, write, parts, phrase):
    assert phrase in refusal(
        RING, labels=table(y=cycle("a", "b")), split=str(write("s.csv", table(split=cycle(*parts))))
    )


@pytest.mark.parametrize("form", ["mask", "masks", "positions"])
def test_masks_in_an_archive(tmp_path, form):
    parts = {name: np.arange(N) % 3 == at for at, name in enumerate(("train", "val", "test"))}
    arrays = {
        "mask": {f"{name}_mask": mask for name, mask in parts.items()},
        "masks": {f"{name}_masks": np.stack([mask, np.roll(mask, 1)]) for name, mask in parts.items()},
        "positions": {f"{name}_idx": np.flatnonzero(mask) for name, mask in parts.items()},
    }[form]
    file = tmp_path / "graph.npz"
    np.savez(file, edges=np.c_[np.arange(1, N), np.arange(N - 1)], labels=np.arange(N) % 2, **arrays)
    for options in (ReadOptions(), ReadOptions(split=str(file))):
        dataset = as_dataset(file, options)
        assert dataset.public_split.test.tolist() == list(range(2, N, 3))
        assert len(dataset.more_splits) == (form == "masks")
    np.savez(file, edges=np.c_[np.arange(1, N), np.arange(N - 1)], labels=np.arange(N) % 2)
    with pytest.raises(UsageError, match="train_mask"):
        as_dataset(file, ReadOptions(split=str(file)))
