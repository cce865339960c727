"""The page in headless Chromium. Every test also fails on a console message or a request."""

import shutil

import pytest

from graphduel.reports.files import notebook_html, render

sync_api = pytest.importorskip("playwright.sync_api", reason="needs Playwright, from the extra `dev`")

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture(scope="module")
def address(showcase, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "leaderboard.html"
    path.write_bytes(render(showcase.results, showcase.cache)["leaderboard.html"])
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    tab, noise = browser.new_page(), []
    tab.on("console", lambda message: noise.append(message.text))
    tab.on("pageerror", lambda error: noise.append(error))
    tab.on("request", lambda request: request.url.startswith((address, "data:")) or noise.append(request.url))
    tab.goto(address)
    yield tab
    tab.close()
    assert noise == []


def methods(page):
    return page.locator("#board-1 .row:visible .method").evaluate_all(
        "rows => rows.map(row => row.dataset.v)"
    )


def test_sorting_stays_within_groups_and_filters_combine(page, hostile):
    _, _, rival, network, failed, plugin = hostile
    assert methods(page) == [rival, network, "coin", plugin, failed]
    page.click("#board-1 th button:text-is('NMI')")
    assert methods(page) == [network, rival, "coin", plugin, failed]
    page.click("#board-1 th button:text-is('NMI')")
    assert methods(page) == ["coin", rival, network, plugin, failed]
    page.check("input[value=neural]")
    assert methods(page) == [network, plugin]
    page.check("input[value=baseline]")
    assert methods(page) == ["coin", network, plugin]
    page.select_option("select", "graph + labels")
    assert methods(page) == [plugin]
    assert page.locator("#board-1 .group:visible").count() == 1


def test_a_caveat_leads_to_its_row_through_folds_and_filters_and_back(page, hostile):
    page.click("button:text-is('Close all')")
    page.check("input[value=neural]")
    page.click(".chip:has-text('Some runs failed')")
    page.click(".caveat[open] .points a")
    row = page.locator("tr.target")
    sync_api.expect(row).to_be_in_viewport()
    assert hostile[4] in row.inner_text()
    row.locator(".mark").click()
    sync_api.expect(page.locator(".caveat li.target .command")).to_be_in_viewport()


def test_names_are_text_and_every_link_has_one_target(page, hostile):
    page.dblclick("#unfold")
    text = page.inner_text("main")
    assert [name for name in hostile if name not in text] == []
    assert page.locator("script").count() == 1
    links = page.locator("a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    assert (
        page.evaluate("links => links.filter(link => document.querySelectorAll(link).length != 1)", links)
        == []
    )


def test_on_a_phone_in_the_dark_the_page_fits_and_figures_stay_legible(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.dblclick("#unfold")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    sizes = (
        "texts => texts.map(text => parseFloat(text.style.fontSize) * text.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(page.locator("svg text").evaluate_all(sizes)) > 8
    ink = page.locator("figure.time svg text", has_text="baseline").first.evaluate(
        "text => getComputedStyle(text).fill"
    )
    assert ink == page.evaluate("getComputedStyle(document.body).color") == "rgb(230, 232, 235)"


def test_printing_unfolds_the_boards_and_then_folds_them_again(page):
    page.click("button:text-is('Close all')")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".dataset:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".dataset[open]").count() == 0


def test_links_work_inside_a_notebooks_frame(page, showcase):
    page.goto("about:blank")
    page.set_content(notebook_html(showcase.results, showcase.cache))
    frame = page.frame_locator("iframe")
    frame.locator(".chip").first.click()
    sync_api.expect(frame.locator(".caveat[open]")).to_have_count(1)


def test_a_line_over_several_graphs_leads_to_each_graphs_verdict(page):
    page.locator("header .side a").first.click()
    graphs = page.locator("header .graphs[open] li")
    assert graphs.count() == 5
    graphs.last.locator("a").click()
    sync_api.expect(page.locator(".dataset.target > summary > b")).to_have_text("d")


def test_back_returns_to_the_link_that_was_followed(page, address):
    page.goto("about:blank")
    page.goto(f"{address}#boards")
    link = page.locator(".dataset[open] .mark[href]").last
    link.scroll_into_view_if_needed()
    before = link.bounding_box()["y"]
    link.click()
    sync_api.expect(link).not_to_be_in_viewport()
    page.go_back()
    sync_api.expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(before, abs=2)


def test_the_keyboard_goes_on_from_a_links_target(page):
    for link, target in ((".chip", ".caveat.target"), ("nav a[href='#repeat']", "#repeat")):
        page.locator(link).first.press("Enter")
        page.keyboard.press("Tab")
        assert page.locator(f"{target} :focus").count() == 1


def test_sorting_by_rank_restores_the_first_order(page):
    page.locator("#board-1 .row .rank").evaluate_all("cells => cells.forEach(cell => cell.dataset.v = 1)")
    first = methods(page)
    page.click("#board-1 th button:text-is('Time')")
    assert methods(page) != first
    page.click("#board-1 th button:text-is('#')")
    assert methods(page) == first


def test_after_leaving_the_page_the_rows_agree_with_the_filter(page):
    page.check("input[value=neural]")
    filtered = methods(page)
    page.goto("about:blank")
    page.go_back()
    sync_api.expect(page.locator("input[value=neural]")).to_be_checked()
    sync_api.expect(page.locator("#board-1 .row:visible")).to_have_count(len(filtered))


def test_on_a_phone_a_method_opens_in_view_and_the_sides_are_named(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.click("#board-1 th button:text-is('Time')")
    page.locator("#board-1 .method summary").first.click()
    sync_api.expect(page.locator("#board-1 .method [open] dd").first).to_be_in_viewport(ratio=0.9)
    assert "neural" in page.locator(".side.right").first.evaluate(
        "side => getComputedStyle(side, '::before').content"
    )


def test_a_command_is_copied_without_its_button(page):
    command = page.locator("#repeat .command").first
    page.evaluate("document.addEventListener('copy', () => (window.copied = String(getSelection())))")
    command.locator("button").click()
    assert page.evaluate("window.copied").strip() == command.locator("code").inner_text()


def test_a_graph_opens_across_tasks_and_a_method_across_graphs(page, hostile):
    page.click("#graph-1 > summary")
    assert page.locator("#graph-1 .answer:visible").count() == 5
    page.locator("#board-1 .method summary").first.click()
    page.locator("#board-1 .method [open] a").click()
    assert hostile[2] in page.locator("#methods .target > summary").inner_text()
    assert page.locator("#methods .target .row:visible").count() == 8
