from rich.console import Console

from graphduel.reports.terminal import summary


def printed(sheet):
    console = Console(width=120)
    with console.capture() as capture:
        console.print(summary(sheet.results))
    return [" ".join(line.split()) for line in capture.get().splitlines()]


def test_a_small_run_shows_every_row_and_reads_no_name_as_markup(sheet):
    sheet.add("[bold]a[/]", scores=[0.5] * 5, dataset="[/x]").add("b", "neural", [0.25] * 5, dataset="[/x]")
    lines = printed(sheet.lose("c", message="Bad [red]index[/red]", dataset="[/x]"))
    assert "1 [bold]a[/] graph 0.500 ± 0 5 1.0 s" in lines
    title, verdict, advice, caveat, export = lines[-5:]
    assert title == "Community detection on [/x]. No. A classical method is better."
    assert verdict.startswith("Classical wins: [bold]a[/] beats b by 0.250 ARI (")
    assert advice.startswith("Use [bold]a[/]. It scores 0.500 ARI in 1.0 s.")
    assert caveat.startswith("Caveat: Some runs failed or hit a limit. c: failed.")
    assert export == "To get its answer: board.export('community')"
    assert "The scores include the adjusted Rand index (ARI)." in lines
    assert "Failed: c (community detection on [/x]): Bad [red]index[/red]." in lines


def test_a_large_run_shows_each_boards_verdict_and_merges_skips(sheet):
    for index in range(15):
        sheet.add("a", scores=0.2, dataset=f"g{index}").lose(
            "big", "skipped", "too large", dataset=f"g{index}"
        )
        sheet.add("b", "neural", 0.7, dataset=f"g{index}", given=["graph", "labels"])
    sheet.unfinished = 3
    lines = printed(sheet)
    assert "g14 ARI 0.200 a 0.700 b neural* 5" in lines
    assert [line for line in lines if "too large" in line] == [
        "Skipped: big (community detection on g0, g1, g2 and 12 more): too large."
    ]
    assert "3 runs to go" in lines[-1]


def test_it_ends_with_an_answer_under_every_ranking_metric(sheet):
    sheet.add("a", "classical", {"auc": 0.9, "mrr": 0.2}, task="link")
    text = " ".join(printed(sheet.add("b", "neural", {"auc": 0.8, "mrr": 0.4}, task="link")))
    assert (
        "Link prediction on g. It depends on the metric. By AUC: Classical wins: a beats b by 0.100 AUC"
        in text
    )
    assert "By MRR: Neural wins: b beats a by 0.200 MRR" in text
