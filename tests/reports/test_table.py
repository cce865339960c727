import csv
import io

import pandas as pd
from hypothesis import given, settings, strategies as st

from graphduel.reports.table import results_frame, safe_csv


def rows(frame):
    return list(csv.DictReader(io.StringIO(safe_csv(frame), newline="")))


def test_a_row_for_each_run_and_metric_and_one_for_a_run_without_scores(sheet):
    sheet.add("gg:layers=3", "neural", {"ari": [-0.25], "nmi": [0.5]}, stand_in="ids", given=["graph", "k"])
    frame = results_frame(sheet.lose("slow", "timeout", "Over 9 s.", seeds=[0]).results)
    assert (
        ",".join(frame.columns[:11])
        == "task,dataset,algorithm,family,given,seed,status,metric,value,seconds,message"
    )
    assert [(row["metric"], row["value"], row["status"]) for row in rows(frame)] == [
        ("ari", "-0.25", "ok"),
        ("nmi", "0.5", "ok"),
        ("", "", "timeout"),
    ]
    first = rows(frame)[0]
    assert (first["given"], first["settings"], first["memory_bytes"]) == (
        "graph+stand-in(ids)+k",
        "layers=3.0",
        "2000000",
    )


def test_the_frame_keeps_names_as_typed_and_the_file_defuses_them(sheet):
    frame = results_frame(sheet.lose("=1+1", message="@SUM(A1)", dataset="-x", seeds=[0]).results)
    assert frame.algorithm.tolist() == ["=1+1"]
    assert [rows(frame)[0][name] for name in ("algorithm", "dataset", "message")] == [
        "'=1+1",
        "'-x",
        "'@SUM(A1)",
    ]


def test_text_that_is_a_plain_number_stays():
    frame = pd.DataFrame({"node": ["-5", "+1.5", "-5+A1", None], "score": [-1.0, 2, 3, 4]})
    assert [row["node"] for row in rows(frame)] == ["-5", "+1.5", "'-5+A1", ""]


@settings(derandomize=True, deadline=None)
@given(st.text('=+-@\t\r\n ,"a', min_size=1, max_size=6))
def test_no_text_becomes_a_formula_or_another_row(text):
    (row,) = rows(pd.DataFrame({"name": [text], "n": [1]}))
    assert row["name"] in (text, f"'{text}")
    assert not row["name"].lstrip().startswith(("=", "+", "-", "@"))


def test_no_runs_give_a_header(sheet):
    assert safe_csv(results_frame(sheet.results)).count("\n") == 1
