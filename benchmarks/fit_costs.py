"""Fit graphduel/algorithms/costs.csv to the runs in some folders: python benchmarks/fit_costs.py DIR..."""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

from graphduel.algorithms.costs import TABLE, TERMS, evaluate, sizes_of
from graphduel.results.store import Store
from graphduel.verdicts.boards import boards_of

FLOORS = {"seconds": 0.02, "megabytes": 30}
"""Differences below these are noise."""
USUAL, PULLS = np.array([1.0, 0.5, np.log(0.02), np.log(0.002), 1.0]), np.array([0.7, 0.7, 0.15, 0.15, 1.0])
"""Where the graphs do not tell a power, or the logarithm of a factor, it stays near the usual one."""


def measurements(folders):
    found = defaultdict(dict)
    for folder in folders:
        with Store.open(Path(folder)) as store:
            for board in boards_of(store.results()):
                for row in board.scored:
                    if row.algorithm == row.info.name and not row.info.plugin:
                        costs = {"seconds": row.seconds, "megabytes": (row.memory or 0) / 2**20}
                        names = board.task_info.name, row.algorithm, row.family
                        found[names][board.data.hashes[0]] = sizes_of(board.data), costs
    return found


def fit(sizes, costs, floor):
    """Least squares on the logarithms. Large costs weigh more, since they are what a user waits for."""
    weights = (1 + costs / floor) ** 0.15

    def law(parameters):
        return np.concatenate(
            [np.exp(parameters[:2]), parameters[2:4], np.exp(parameters[4:6]), parameters[6:]]
        )

    def errors(parameters):
        misses = np.log((evaluate(law(parameters), sizes) + floor) / (costs + floor))
        return np.concatenate([weights * misses, PULLS * (parameters[2:] - USUAL)])

    start = [np.log(floor), np.log(costs.mean() + floor), *USUAL]
    return law(
        least_squares(errors, start, bounds=([-9, -9, 0.3, -0.3, -12, -12, 0.5], [9, 15, 3, 3, 1, 0, 2])).x
    )


if __name__ == "__main__":
    rows, ratios = [], defaultdict(list)
    for (task, algorithm, family), graphs in sorted(measurements(sys.argv[1:]).items()):
        row, sizes = (
            {"task": task, "algorithm": algorithm, "family": family},
            [at for at, _ in graphs.values()],
        )
        for unit, floor in FLOORS.items():
            costs = np.array([each[unit] for _, each in graphs.values()])
            law = fit(np.array(sizes), costs, floor)
            row |= {
                f"{unit}_{term}": float(f"{value:.3g}")
                for term, value in zip(TERMS, law.round(6), strict=True)
            }
            ratios[unit] += list((evaluate(law, np.array(sizes)) / costs.clip(floor))[costs > 10 * floor])
        rows.append(row)
    pd.DataFrame(rows).to_csv(TABLE, index=False, lineterminator="\n")
    for unit, each in ratios.items():
        print(f"{unit}: {np.mean(np.abs(np.log2(each)) <= 1):.0%} of {len(each)} larger costs are within 2×")
