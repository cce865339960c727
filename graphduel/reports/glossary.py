"""The field's words for tasks, metrics and settings, which `templates/glossary.toml` holds."""

import tomllib
from pathlib import Path

_WORDS = tomllib.loads((Path(__file__).parent / "templates/glossary.toml").read_text(encoding="utf-8"))

TASKS: dict[str, str] = _WORDS["tasks"]
METRICS: dict[str, list[str]] = _WORDS["metrics"]
TRAITS: dict[str, list[str]] = _WORDS["traits"]
TERMS: dict[str, str] = _WORDS["terms"]
SETTINGS: dict[str, str] = _WORDS["settings"]
PROTOCOLS: dict[str, str] = _WORDS["protocols"]
