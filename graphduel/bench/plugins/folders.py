"""Users' modules, importable only while their code runs, so that two plugins may each have a `utils.py`."""

import importlib
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from graphduel.bench.plugins.sources import PACKAGE
from graphduel.core.component import Component, declared

ALIAS = """from pathlib import Path as _Path
__file__ = {path!r}
exec(compile(_Path(__file__).read_bytes(), __file__, "exec"))
"""


class Folders:
    def __init__(self, roots: Sequence[Path], aliases: Path | None = None) -> None:
        """In the folder `aliases`, a process that a script spawns finds that script under the name that we gave it."""
        self.roots = list(roots)
        self.modules: dict[str, ModuleType] = {}
        self._aliases = aliases
        self._scripts: dict[Path, list[Component]] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        if not self.roots:
            yield
            return
        before, path, no_bytecode = set(sys.modules), list(sys.path), sys.dont_write_bytecode
        sys.path[:0] = map(str, filter(None, [*self.roots, self._aliases]))
        sys.modules.update({name: module for name, module in self.modules.items() if name not in before})
        # Bytecode is matched to its source by the second and the size, so it can hide a quick edit.
        sys.dont_write_bytecode = True
        importlib.invalidate_caches()
        try:
            yield
        finally:
            for name in [name for name in set(sys.modules) - before if self._holds(name)]:
                self.modules[name] = sys.modules.pop(name)
            sys.path[:], sys.dont_write_bytecode = path, no_bytecode

    def run_script(self, path: Path) -> list[Component]:
        """What a file declares. Call it while active."""
        if path not in self._scripts:
            name = f"{PACKAGE}_plugin_{path.stem.replace('.', '_')}"
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec is not None
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            if self._aliases:
                self._aliases.mkdir(parents=True, exist_ok=True)
                (self._aliases / f"{name}.py").write_text(ALIAS.format(path=str(path)), encoding="utf-8")
                importlib.invalidate_caches()
            first = len(declared)
            exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
            ours = f"{PACKAGE}."
            self._scripts[path] = [
                new for new in declared[first:] if not new.function.__module__.startswith(ours)
            ]
        return self._scripts[path]

    def _holds(self, name: str) -> bool:
        top = name.partition(".")[0]
        namespace = getattr(sys.modules.get(top), "__dict__", {})
        places = namespace.get("__path__") or [namespace.get("__file__") or ""]
        return top != PACKAGE and any(Path(place).parent in self.roots for place in places)
