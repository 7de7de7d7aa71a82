"""The review's page, in headless Chromium."""

import csv
import io
import os
import shutil

import pytest
from conftest import SAVED_GAME, uttt
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "game.html"
    options = ["--nodes", 1_000_000, "--threads", 1, "--no-cache", "--format", "csv"]
    rows = uttt("review", SAVED_GAME, "--html", path, *options)
    return path, list(csv.DictReader(io.StringIO(rows)))


@pytest.fixture(scope="module")
def browser():
    chromium = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    assert chromium, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture(params=[(1280, 800), (360, 740)], ids=["desktop", "phone"])
def page(browser, review, request):
    width, height = request.param
    context = browser.new_context(
        viewport={"width": width, "height": height},
        offline=True,
        permissions=["clipboard-read", "clipboard-write"],
    )
    page, errors, requests = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(review[0].as_uri())
    yield page
    assert (errors, requests) == ([], [review[0].as_uri()])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    context.close()


def test_keys_step_through_every_position(page, review):
    for row in review[1]:
        assert page.input_value("#position") == row["position"]
        assert page.get_attribute(".cell.played", "data-move") == row["move"]
        page.keyboard.press("ArrowRight")
    expect(page.locator("#state")).to_contain_text("finished")
    page.keyboard.press("Home")
    assert page.locator(".cell .guess").count() == 81


def test_clicks_step_and_copy(page, review):
    rows = review[1]
    page.click(f".cell[data-move={rows[0]['move']}]")
    page.click("#next")
    assert page.input_value("#position") == rows[2]["position"]
    page.locator("#game button").nth(30).click()
    page.click("#back")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == rows[29]["position"]
    page.click(
        "#graph", position={"x": page.locator("#graph").bounding_box()["width"] - 4, "y": 40}
    )
    expect(page.locator("#state")).to_contain_text("finished")
    assert page.locator("#graph .shade").count() == 1


def test_a_blunder_shows_proofs_by_shape_and_a_line_to_play_through(page, review):
    style = "cell => [getComputedStyle(cell).borderStyle, getComputedStyle(cell).borderRadius]"
    guess = page.locator(".cell .guess").first.evaluate(style)
    blunder = next(row for row in reversed(review[1]) if row["verdict"] == "blunder")
    page.locator("#game button").nth(int(blunder["ply"])).click()
    expect(page.locator("#comment")).to_contain_text(f"'s {blunder['move']} is a blunder")
    proof = page.locator(".cell.played .proved")
    assert proof.inner_text() == blunder["result_after"][0].upper()
    assert all(one != other for one, other in zip(guess, proof.evaluate(style), strict=True))
    page.get_by_text("Show how it is punished").click()
    for _ in blunder["line"].split():
        page.keyboard.press("ArrowRight")
    end = uttt("show", blunder["position"], "--moves", blunder["line"], "--to", "native")
    cells = page.locator(".cell").evaluate_all(
        "cells => cells.map(cell => cell.textContent || '.')"
    )
    assert "".join(cells) == end.strip().split(";")[2].replace("/", "")
    page.keyboard.press("Escape")
    assert page.input_value("#position") == blunder["position"]
