"""`graphduel plugin new`: a file that runs as it is."""

import keyword
import re
from pathlib import Path
from string import Template

from graphduel.bench.folder import write_whole
from graphduel.bench.plugins.registry import Registry
from graphduel.core.errors import unknown
from graphduel.core.settings import require
from graphduel.tasks.answers import STANDARD_KINDS

TEMPLATES = Path(__file__).with_name("templates")
KINDS = (*STANDARD_KINDS, "network")


def write_starter(name: str, kind: str) -> Path:
    """`name` may start with a folder and end in `.py`."""
    kind, typed = kind.replace("-", "_"), Path(name.removesuffix(".py"))
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    function = typed.name.replace("-", "_")
    is_name = bool(re.fullmatch(r"[^\W\d_]\w*", function)) and not keyword.iskeyword(function)
    require(
        is_name,
        f"'{typed.name}' cannot name a function. Start with a letter, then use letters, digits and hyphens.",
    )
    algorithm, path = function.replace("_", "-"), typed.with_name(f"{function}.py")
    require(algorithm not in Registry().algorithms, f"There is already an algorithm named {algorithm}.")
    require(not path.exists(), f"{path} already exists.")
    template = Template((TEMPLATES / f"{kind}.py.txt").read_text(encoding="utf-8"))
    write_whole({path: template.substitute(name=algorithm, function=function, file=path.name).encode()})
    return path
