"""The manual is true: its tables are fresh, its links lead somewhere, and its commands and code run.

`sh` and `python` blocks run in order, in one folder for each page. A block that starts with a file's name in a
comment is saved as that file. Outside the guides, a run that names no
method is only planned. `console` blocks are not run.
"""

import re
import runpy
import shlex
import shutil
from functools import partial
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import graphduel

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")])
GUIDES = [
    "README",
    "docs/running",
    "docs/report",
    "docs/your-graph",
    "docs/plugins",
    "docs/ci",
    "docs/guides",
]
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def test_the_generated_tables_are_fresh():
    refresh = runpy.run_path(ROOT / "docs/tables.py")["with_fresh_tables"]
    assert [page.name for page in PAGES if refresh(text_of(page)) != text_of(page)] == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.fixture
def users_files(tmp_path):
    club = nx.relabel_nodes(nx.karate_club_graph(), "member {}".format)
    for age, (_, attributes) in enumerate(club.nodes(data=True)):
        attributes.update(team=attributes.pop("club"), age=20 + age, income=1000 * (age % 7))
    nodes = pd.DataFrame(dict(club.nodes(data=True))).T.rename_axis("node")
    (tmp_path / "friends").mkdir()
    for folder in (tmp_path, tmp_path / "friends"):
        nx.to_pandas_edgelist(club).to_csv(folder / "edges.csv", index=False)
        nodes.team.to_csv(folder / "labels.csv")
        nodes[["age", "income"]].to_csv(folder / "features.csv")
    nx.write_graphml(club, tmp_path / "club.graphml")
    (tmp_path / "results").mkdir()
    shutil.copy(ROOT / "tests/results/released/format-1.sqlite", tmp_path / "results/results.sqlite")


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guides_commands_and_code_run(guide, call, users_files, no_figures, tmp_path, monkeypatch, request):
    monkeypatch.setattr(graphduel, "run", partial(graphduel.run, jobs=1), raising=False)
    blocks = BLOCK.findall(text_of(ROOT / f"{guide}.md"))
    assert blocks
    namespace = {"__name__": "__main__"}
    for language, code in blocks:
        if named := re.match(r"# (\S+\.\w+)\n", code):
            Path(named[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, namespace)
            for test in (value for name, value in namespace.items() if name.startswith("test_")):
                test(tmp_path / "test")
        else:
            for program, *words in filter(
                None, (shlex.split(line, comments=True) for line in code.splitlines())
            ):
                assert program == "graphduel"
                if words[0] == "run":
                    if "full" in words:
                        request.getfixturevalue("mirror")
                    words += ["--seeds", "2"] if guide == "docs/guides" else []
                    words += ["--jobs", "1"] if {"--algorithm", "--seeds"} & set(words) else ["--dry-run"]
                call(*words)
