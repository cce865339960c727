"""The source files that a module depends on, found by following its imports without running them."""

import ast
import importlib.util
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.machinery import PathFinder
from pathlib import Path

from graphduel.bench.environment import LIBRARIES, library_version
from graphduel.core.digest import digest

PACKAGE = "graphduel"


@dataclass
class Sources:
    files: dict[Path, dict[str, bytes]] = field(default_factory=dict)
    """For each folder that modules are imported from, the content of files by their path in it."""
    libraries: dict[str, str] = field(default_factory=dict)
    """The versions of installed packages that are imported, beyond graphduel's own dependencies."""

    @property
    def fingerprint(self) -> str:
        return digest(sorted(item for files in self.files.values() for item in files.items()), self.libraries)

    def of_user(self) -> dict[Path, dict[str, bytes]]:
        """The files that a worker elsewhere may lack."""
        loose = {
            root: {name: text for name, text in files.items() if not name.startswith(f"{PACKAGE}/")}
            for root, files in self.files.items()
            if not _is_installed(root)
        }
        return {root: files for root, files in loose.items() if files}


def collect(modules: Iterable[str], script: Path | None = None, own: str = PACKAGE) -> Sources:
    """Follow the imports of modules and of a script, through all but installed packages other than `own`."""
    found, seen = Sources(), {PACKAGE}
    beside = [script.parent] if script else []
    waiting = list(modules)

    def read(root: Path, path: Path) -> None:
        relative, text = path.relative_to(root), path.read_bytes()
        found.files.setdefault(root, {})[relative.as_posix()] = text
        waiting.extend(_imports(text, relative.parent.parts))

    if script:
        read(script.parent, script)
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in seen or top in sys.stdlib_module_names or top in LIBRARIES or not top:
            continue
        seen.add(name)
        root = _root(top, beside)
        if root is None:
            continue
        if _is_installed(root) and top not in (PACKAGE, own):
            found.libraries[top] = library_version(top)
            continue
        waiting.append(name.rpartition(".")[0])
        stem = root.joinpath(*name.split("."))
        for path in filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))):
            read(root, path)
    return found


def _root(top: str, beside: Sequence[Path]) -> Path | None:
    """The folder that a top-level module is imported from."""
    if top == PACKAGE:
        return Path(__file__).parents[3]
    try:
        near, usual = PathFinder.find_spec(top, list(map(str, beside))), importlib.util.find_spec(top)
    except ValueError:  # loaded by hand, so no import can reach it
        return None
    # A plain folder counts as a package only where no real one has its name.
    spec = near if near and (near.origin or not usual) else usual
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).parent if place else None


def _is_installed(root: Path) -> bool:
    return root.name in ("site-packages", "dist-packages")


@lru_cache(maxsize=1024)
def _imports(text: bytes, package: tuple[str, ...]) -> tuple[str, ...]:
    """Every module that a source may import, in functions too. `from a import b` may mean the module `a.b`."""
    try:
        statements: list[ast.AST] = [ast.parse(text)]
    except SyntaxError:  # the run that imports it will say so
        return ()
    names: list[str] = []
    for node in statements:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) + 1 - node.level] if node.level else ()
            base = [*parents, *filter(None, [node.module])]
            names += [".".join([*base, alias.name]) for alias in node.names] + [".".join(base)]
        else:
            statements += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
    return tuple(names)
