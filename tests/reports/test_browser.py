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
    page.uncheck("input[value=classical]")
    assert methods(page) == ["coin", network, plugin]
    page.select_option("select", "graph + labels")
    assert methods(page) == [plugin]
    assert page.locator("#board-1 .group:visible").count() == 1


def test_a_caveat_leads_to_its_row_through_folds_and_filters_and_back(page, hostile):
    page.click("button:text-is('Close all')")
    page.uncheck("input[value=classical]")
    page.click(".chip:has-text('Some runs failed')")
    page.click(".caveat[open] .points a")
    row = page.locator("tr.target")
    sync_api.expect(row).to_be_in_viewport()
    assert hostile[4] in row.inner_text()
    row.locator(".mark").click()
    sync_api.expect(page.locator(".caveat.target")).to_be_in_viewport()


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
    ink = page.locator("figure.time svg text", has_text="coin").first.evaluate(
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
