"""The libraries and the machine that a result depends on."""

import platform
from functools import cache
from importlib import metadata

from graphduel.bench.allocation import cores, memory_bytes

LIBRARIES = {
    "community": "python-louvain",
    "igraph": "igraph",
    "networkx": "networkx",
    "numba": "numba",
    "numpy": "numpy",
    "optuna": "optuna",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "torch": "torch",
    "torch_geometric": "torch-geometric",
}
"""The distribution of each module that built-in methods compute with."""


@cache
def versions() -> dict[str, str]:
    names = ["graphduel", *sorted(LIBRARIES.values())]
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}


@cache
def library_version(module: str) -> str:
    """Of whatever installed a top-level module."""
    return " ".join(metadata.version(name) for name in sorted(_distributions().get(module, [])))


_distributions = cache(metadata.packages_distributions)


@cache
def hardware() -> str:
    from llvmlite.binding import get_host_cpu_name

    memory = memory_bytes() / 2**30
    return (
        f"{platform.system()} {platform.machine()} ({get_host_cpu_name()}), {cores()} cores, {memory:.0f} GB"
    )
