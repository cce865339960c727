"""Does unchanged code pass the gate when rounding differs? python benchmarks/gate_noise.py

Runs the ci suite twenty times, under other thread counts and x86 vector instruction sets.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import graphduel
from graphduel.bench.gate.baseline import read_baseline, summarise
from graphduel.results.store import Store

BASELINE = Path(__file__).parents[1] / "tests" / "baseline.json"
PROCESSORS = {
    "SSE4": {
        "ATEN_CPU_CAPABILITY": "default",
        "MKL_CBWR": "COMPATIBLE",
        "OPENBLAS_CORETYPE": "Nehalem",
        "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4",
        "NUMBA_CPU_NAME": "generic",
    },
    "AVX2": {
        "ATEN_CPU_CAPABILITY": "avx2",
        "OPENBLAS_CORETYPE": "Haswell",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4",
    },
    "AVX": {"ATEN_CPU_CAPABILITY": "default", "OPENBLAS_CORETYPE": "Sandybridge"},
    "generic Numba": {"NUMBA_CPU_NAME": "generic", "MKL_CBWR": "COMPATIBLE"},
    "native": {},
}


def largest_move(out):
    """Of any ranking metric on any seed."""
    with Store.open(Path(out)) as store:
        now = summarise(store.results(), {}, None)
    return max(
        (abs(before - after), names[2])
        for names, row in read_baseline(BASELINE).rows.items()
        for metric in row.ranked_by
        for before, after in zip(row.scores[metric], now.rows[names].scores[metric], strict=True)
    )


if __name__ == "__main__":
    failures = 0
    for threads, (processor, switches) in itertools.product((1, 2, 3, 4), PROCESSORS.items()):
        # Idle threads sleep, so that more threads than cores is not ruinous.
        environment = os.environ | switches | {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}
        with tempfile.TemporaryDirectory() as out:
            words = ["run", "ci", "--threads", str(threads), "--jobs", "1", "--out", out]
            subprocess.run(
                [sys.executable, "-m", "graphduel", *words], env=environment, capture_output=True, check=True
            )
            try:
                verdict = graphduel.check(out, BASELINE).splitlines()[-1]
            except AssertionError as failure:
                verdict, failures = str(failure), failures + 1
            move, algorithm = largest_move(out)
        print(f"{processor}, {threads} threads: largest move {move:.4f} ({algorithm}). {verdict}", flush=True)
    sys.exit(bool(failures))
