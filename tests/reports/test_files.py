import re
import subprocess
import sys
from html import unescape
from xml.etree import ElementTree

import cloudpickle
import pytest
from hypothesis import given, settings, strategies as st
from markdown_it import MarkdownIt

from graphduel.reports import files
from graphduel.reports.escaping import latex_text, markdown_text
from graphduel.reports.figures import renderer as renderer
from graphduel.reports.files import notebook_html
from graphduel.reports.report import Report
from graphduel.results.records import Published

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def texts(results, cache, **options):
    return {name: content.decode() for name, content in files.render(results, cache, **options).items()}


def rows(markdown):
    return re.findall(r"<td[^>]*>(.*?)</td>", GITHUB.render(markdown))


@pytest.fixture(scope="module")
def written(showcase):
    return texts(showcase.results, showcase.cache)


def test_every_kind_of_figure_is_drawn_with_a_caption(written):
    page = written["leaderboard.html"]
    assert set(re.findall(r'<figure class="([^"]+)', page)) == {
        *["time", "methods", "datasets", "heat", "ranks", "partitions", "embedding", "training", "tuning"],
        *[
            "roles",
            "connectivity",
            "confusion",
            "precision",
            "predictions",
            "parts",
            "role-labels",
            "profiles",
            "sweep",
            "trait",
            "published",
        ],
    }
    assert len(re.findall("<figcaption>[^<]{40}", page)) == page.count("<figure ")


def test_names_show_as_typed_in_figures(written, hostile):
    drawings = re.findall("<svg.*?</svg>", written["leaderboard.html"], re.DOTALL)
    lettering = [text.text for svg in drawings for text in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert set(hostile) <= set(lettering)


def test_names_show_as_typed_in_the_markdown(written, hostile):
    shown = [unescape(re.sub(" <sup>.*", "", row)) for row in rows(written["leaderboard.md"])]
    assert {hostile[0], hostile[2], hostile[3], f"{hostile[5]} (plugin)"} <= set(shown)
    assert "<i>" not in GITHUB.render(written["leaderboard.md"])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("a1 _*`\\|$<>&;[]()!#~@-", min_size=1, max_size=8).filter(lambda name: name == name.strip()))
def test_any_name_survives_a_markdown_table(name):
    (row,) = rows(f"| h |\n|---|\n| {markdown_text(name)} |\n")
    assert "<" not in row
    assert unescape(row) == name


def test_the_markdown_carries_verdicts_boards_caveats_tuning_and_published_figures(written):
    for words in (
        "**Classical is ahead**",
        "Some runs failed",
        "(published 0.654)",
        "0.000 ± 0",
        "(batch of 5)",
    ):
        assert words in written["leaderboard.md"]
    assert (
        "4 trials and 12 s for each seed. On validation: AUC 0.800 → 0.900 (+0.100)"
        in written["leaderboard.md"]
    )
    assert "chose lr=0.0246" in written["leaderboard.md"]


def test_an_unchanged_report_is_written_again_without_drawing(showcase, written, monkeypatch):
    for name in ("_project", "_lay_out"):
        monkeypatch.delattr(renderer, name)
    monkeypatch.setattr(renderer, "_draw", lambda *_: pytest.fail("it drew"))
    assert (
        texts(showcase.results, showcase.cache)
        == texts(showcase.results, showcase.cache, figures=False)
        == written
    )


def test_without_figures_no_heavy_library_is_imported(showcase):
    script = """
import pickle, sys
from graphduel.reports import files, terminal
page = files.render(pickle.load(sys.stdin.buffer), files.FigureCache({}.get), figures=False)["leaderboard.html"]
print(b"not drawn yet" in page, *{"matplotlib", "seaborn", "sklearn"} & set(sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], input=cloudpickle.dumps(showcase.results), capture_output=True
    )
    assert done.stdout.split() == [b"True"], done.stderr


@pytest.mark.parametrize(
    ("build", "title"),
    [
        (lambda sheet: sheet, "No run has finished."),
        (lambda sheet: sheet.lose("a").lose("b", "timeout"), "No run gave a score."),
        (lambda sheet: sheet.add("a", scores=[0.5]), "a scores 0.500 ARI on g."),
        (lambda sheet: sheet.add("a", scores=[float("nan")]), "Scores, but no duel."),
    ],
)
def test_runs_with_little_to_show_still_get_every_file(sheet, build, title):
    results = build(sheet).results
    assert f"<h1>{title}</h1>" in texts(results, sheet.cache)["leaderboard.html"]
    assert files.latex(results, sheet.cache)["latex/leaderboard.tex"].startswith(b"%")
    assert list(files.figure_files(results, sheet.cache)) == ["figures/figure-captions.md"]


SCORES = st.lists(st.sampled_from([0.0, 0.5, 0.51, -3.0, 1e12, float("nan")]), min_size=3, max_size=3)
ROWS = st.dictionaries(
    st.tuples(
        st.sampled_from(["community", "link"]),
        st.sampled_from(["g", "h:r=1", "h:r=2"]),
        st.sampled_from("abcde"),
    ),
    st.fixed_dictionaries(
        {
            "scores": st.dictionaries(
                st.sampled_from(["ari", "modularity", "auc", "mrr", "odd"]), SCORES, min_size=1
            ),
            "seeds": st.sampled_from([[0], [1, 2], [0, 1, 2]]),
            "status": st.sampled_from(["ok"] * 6 + ["skipped", "timeout"]),
            "given": st.sampled_from(
                [["graph"], ["graph"], ["features"], ["graph", "labels"], ["truth"], []]
            ),
            "seconds": st.sampled_from([0.0, 2.0, None]),
        }
    ),
    min_size=4,
    max_size=25,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(ROWS)
def test_any_mixture_of_outcomes_gets_a_report_with_every_row(new_sheet, rows):
    sheet, families = new_sheet(), dict(zip("abcde", ["classical", "neural"] * 2 + ["baseline"], strict=True))
    for (task, dataset, algorithm), outcome in rows.items():
        sheet.add(algorithm, families[algorithm], task=task, dataset=dataset, **outcome)
    written = texts(sheet.results, sheet.cache, figures=False)
    assert written["leaderboard.html"].count(' id="row-') == len(rows)
    assert not re.search(r"\b(nan|inf|None)\b", written["leaderboard.md"])


def test_an_interrupted_run_says_how_much_is_left(sheet):
    sheet.add("a", scores=0.5).unfinished = 7
    written = texts(sheet.results, sheet.cache)
    assert all("7 of 12 runs to go" in written[name] for name in ("leaderboard.html", "leaderboard.md"))


def test_a_published_mean_over_datasets_stands_beside_the_same_mean(sheet):
    sheet.add("a", scores=0.2, dataset="x").add("a", scores=0.6, dataset="y")
    sheet.published += [
        Published("community", graphs, "a", "ari", 0.45, "A paper") for graphs in ("x+y", "x+y+z")
    ]
    (reproduction,) = Report(sheet.results).reproductions
    assert [match.difference for match in reproduction.matches] == [pytest.approx(-0.05)]
    assert reproduction.summary == "0 of 1 within 0.03 of the published figure, 1 lower here"


def test_latex_has_whole_rows_and_escaped_names(showcase):
    document = files.latex(showcase.results, showcase.cache)["latex/leaderboard.tex"].decode()
    assert latex_text("$y_1$ & 5% \\") == r"\$y\_1\$ \& 5\% \textbackslash{}"
    tables = re.findall(r"\\begin\{tabular\}\{(\w+)\}(.*?)\\end\{tabular\}", document, re.DOTALL)
    assert len(tables) == 1 + len(Report(showcase.results).boards)
    for columns, body in tables:
        rows = [row for row in body.splitlines() if row.endswith(r"\\") and "multicolumn" not in row]
        assert {len(re.findall(r"(?<!\\)&", row)) for row in rows} == {len(columns) - 1}


def test_figure_files_have_plain_names_whatever_the_task_is_called(sheet):
    sheet.metrics["../A b"] = {"gain": 1}
    sheet.add("a", scores=5.0, task="../A b").add("b", "neural", 7.0, task="../A b")
    exported = files.figure_files(sheet.results, sheet.cache)
    assert list(exported) == [
        f"figures/figure-{name}" for name in ("01-a-b-time.svg", "01-a-b-time.pdf", "captions.md")
    ]
    assert exported["figures/figure-01-a-b-time.pdf"].startswith(b"%PDF")


def test_a_notebook_gets_the_page_inside_one_frame(showcase, written):
    (page,) = re.fullmatch(
        r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>\n', notebook_html(showcase.results, showcase.cache)
    ).groups()
    assert unescape(page) == written["leaderboard.html"]


@pytest.mark.parametrize("axis", ["task", "dataset", "algorithm"])
def test_the_work_grows_linearly_with_the_plan(new_sheet, axis):
    def calls(size):
        sheet, count = new_sheet(), [0]
        for index in range(size):
            step = {"task": "community", "dataset": "g", "algorithm": "a"}
            step[axis] += f":step={index}"
            sheet.add(
                step["algorithm"],
                "classical",
                [index / size, 0.5],
                task=step["task"],
                dataset=step["dataset"],
            )
            sheet.add(
                f"n{step['algorithm']}", "neural", [0.4, 0.5], task=step["task"], dataset=step["dataset"]
            )
        results = sheet.results
        sys.setprofile(lambda *_: count.append(count.pop() + 1))
        try:
            files.render(results, sheet.cache, figures=False)
        finally:
            sys.setprofile(None)
        return count[0]

    calls(2)
    assert calls(180) < 3.3 * calls(60)
