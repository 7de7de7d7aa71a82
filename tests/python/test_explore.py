"""`uttt explore`: the real server, and its page in headless Chromium."""

import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import ROOT, SAVED_GAME, UTTT, table, uttt, wait_until
from pages import SIZES, after, cell, copied, gives_values_away, is_on_screen, press
from playwright.sync_api import expect

DRAWN = (
    "O;.X.O..@.O;X....XX.O/......XXX/...X.XX.X/.O..OX.O./...XOO..X/"
    "O.OOXXXO./.OO..O.../..O.XO.X./OOOX....."
)


@pytest.fixture
def serve():
    servers = []

    def start(*arguments):
        command = [UTTT, "explore", "--no-browser", "--port", "0", *map(str, arguments)]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        servers.append(server)
        server.address = server.stdout.readline().strip()
        return server

    yield start
    for server in servers:
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 130


def shows(page, position, rules="standard"):
    expect(page.locator("#position")).to_have_value(copied(position, rules))


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")


def is_resting(server):
    def ticks():
        fields = Path(f"/proc/{server.pid}/stat").read_text().split()
        return int(fields[13]) + int(fields[14])

    before = ticks()
    time.sleep(1)
    return ticks() - before <= 1


def test_values_become_the_proofs_of_analyze_and_are_cached(serve, visit):
    server = serve(DRAWN)
    page = visit(server.address)
    rows = table("analyze", DRAWN, "--no-cache")
    expect(page.locator(".cell .proved")).to_have_count(len(rows))
    for row in rows:
        assert cell(page, row["move"]).locator(".proved").inner_text() == row["result"][0].upper()
    cell(page, rows[-1]["move"]).click()
    expect(page.locator("#comment")).to_contain_text("is a blunder: it throws away the draw")
    expect(page.locator("#comment .reason")).to_contain_text("X answers")
    server.send_signal(signal.SIGINT)
    server.wait(60)
    assert table("solve", DRAWN)[0]["nodes"] == "0"


@pytest.mark.parametrize("size", SIZES)
def test_variations_live_in_the_address(serve, visit, size):
    page = visit(serve("--time", "100ms").address, SIZES[size], color_scheme="dark")
    expect(page.locator(".cell .guess")).to_have_count(81)
    for move in ["ee", "ea", "ac"]:
        cell(page, move).click()
        expect(page.locator(".cell.last")).to_have_attribute("data-move", move)
    page.click("#back")
    page.click("#back")
    page.click(".choice[data-move=eb]")
    shows(page, after("start", "ee eb"))
    assert is_on_screen(page, "#board")
    assert page.url.endswith("#rules=standard&moves=ee-ea-ac,ee-eb&at=ee-eb")
    page.reload()
    shows(page, after("start", "ee eb"))
    page.click("#promote")
    assert page.url.endswith("moves=ee-eb,ee-ea-ac")
    page.keyboard.press("ArrowDown")
    page.click("#delete")
    assert page.url.endswith("moves=ee-eb&at=ee")
    page.go_back()
    shows(page, after("start", "ee ea"))
    page.keyboard.press("v")
    page.reload()
    expect(page.locator("#comment")).to_contain_text("Values are hidden")


def test_a_bad_address_is_explained(serve, visit):
    address = serve("--time", "100ms").address
    page = visit(address + "#moves=ee-ea-cd")
    expect(page.locator("#notice")).to_contain_text("not legal")
    shows(page, after("start", "ee ea"))
    page.goto(address + "#rules=chess")
    expect(page.locator("#notice")).to_contain_text("cannot be opened")


def test_pasted_text_is_opened_mended_and_saved(serve, visit):
    page = visit(serve("--time", "100ms").address)
    paste(page, copied(DRAWN, "most-boards"))
    shows(page, DRAWN, "most-boards")
    expect(page.locator("#notice")).to_be_hidden()

    name = "<img src=x> & #1"
    paste(page, f'[Rules "standard"]\n[X "{name}"]\n1. e5 d6 2. c9')
    shows(page, after("start", "ee ea ac"))
    page.reload()
    expect(page.locator("#players")).to_have_text(f"{name} – O")
    with page.expect_download() as download:
        page.click("#save")
    text = uttt("review", download.value.path(), "--depth", 1)
    assert name in text and "unfinished after 3 plies" in text
    page.go_back()
    shows(page, DRAWN, "most-boards")

    paste(page, "ee ea ac ce eb be ef fe ii")
    expect(page.locator("#readings")).to_contain_text("move 5 for X")
    press(page, "Open the game up to there")
    shows(page, after("start", "ee ea ac ce eb be ef fe", "most-boards"), "most-boards")

    page.click("#start-open")
    page.set_input_files("#file", ROOT / "tests/answers/pasted/filled-boards.txt")
    expect(page.locator("#readings .wrong")).to_be_visible()
    page.click("#open-dialog summary")
    page.select_option("#read-board", "e")
    page.select_option("#read-toMove", "O")
    page.click("#open-go")
    expect(page.locator("#state")).to_contain_text("O to move in board e")


def test_a_position_can_be_set_up(serve, visit):
    page = visit(serve("--time", "100ms").address)
    page.click("#start-editor")
    for move in ["ee", "ac"]:
        cell(page, move).click()
    expect(page.locator("#comment")).to_contain_text("X has 2 marks and O has 0")
    cell(page, "ea").click(click_count=2)
    for name in ["O", "c"]:
        press(page, name)
    press(page, "Analyse")
    shows(page, after("start", "ee ea ac"))


def test_switching_the_rules_tells_what_was_and_loses_nothing(serve, visit):
    page = visit(serve(SAVED_GAME).address)
    whole = page.url
    for _ in range(4):
        page.keyboard.press("ArrowLeft")
    position = page.input_value("#position").split('"')[1]
    expect(page.locator("#comment")).to_contain_text("Proved X wins")
    page.select_option("#rules", "tied-both")
    shows(page, position, "tied-both")
    expect(page.locator("#notice")).to_contain_text("Under standard, X wins")
    page.select_option("#rules", "open")
    expect(page.locator("#notice")).to_contain_text("only the position is kept")
    page.select_option("#rules", "standard")
    shows(page, position)
    assert page.url.startswith(whole + "&at=")
    for key in ["Home", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    page.select_option("#rules", "open")
    expect(page.locator("#notice")).to_contain_text("Lines end where")
    page.click("#back")
    page.select_option("#rules", "standard")
    expect(page).to_have_url(whole + "&at=ee")


def test_the_computer_answers_and_takes_back(serve, visit):
    page = visit(serve().address)
    page.click("#start-play")
    page.select_option("#play-side", "O")
    page.select_option("#play-level", "1")
    page.click("#play-go")
    for plies in [1, 3]:
        expect(page.locator("#game .step")).to_have_count(plies)
        expect(page.locator("#comment")).to_contain_text("It is your move")
        assert not gives_values_away(page)
        before = page.input_value("#position")
        page.locator(".cell.playable").first.click()
    expect(page.locator("#game .step")).to_have_count(5)
    press(page, "Take back")
    expect(page.locator("#position")).to_have_value(before)


def test_a_game_is_reviewed_and_its_mistakes_retried(serve, visit):
    page = visit(serve(SAVED_GAME).address)
    page.click("#start-review")
    expect(page.locator("#summary")).to_contain_text("move 27 for X, dg, which decided the game")
    assert page.locator("#graph .shade").count() > 5
    page.get_by_text("Retry X's mistakes").click()
    expect(page.locator("#comment")).to_contain_text("Mistake 1 of")
    while "dg" not in page.inner_text("#comment"):
        press(page, "Skip")
    cell(page, "de").click()
    expect(page.locator("#comment")).to_contain_text("Solved. de wins")


def test_puzzles_come_from_a_file_the_engine_and_the_game(serve, visit):
    uttt("puzzles", "--count", 2, "--nodes", 30_000, "--output", "puzzles.csv")
    first, second = table("solve", "--input", "puzzles.csv")
    page = visit(serve("--puzzles", "puzzles.csv").address)
    shows(page, first["position"])
    press(page, "Skip")
    shows(page, second["position"])
    cell(page, second["best_move"]).click()
    expect(page.locator("#comment .right")).to_contain_text(second["best_move"])

    paste(page, SAVED_GAME.read_text())
    expect(page.locator("#state")).to_contain_text("Game over")
    for source in ["New puzzles", "From this game"]:
        page.click("#start-puzzles")
        press(page, source)
        expect(page.locator("#comment")).to_contain_text(re.compile("Puzzle 1.*Only one move does"))
        assert not gives_values_away(page)
        page.go_back()
        expect(page.locator("#state")).to_contain_text("Game over")


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="it needs /proc")
def test_an_idle_or_closed_page_uses_no_processor(serve, visit):
    server = serve(SAVED_GAME, "--time", "300ms")
    page = visit(server.address)
    page.keyboard.press("Home")
    expect(page.get_by_text("Search on")).to_be_visible()
    assert is_resting(server)
    press(page, "Search on")
    page.click("#start-review")
    expect(page.locator("#graph")).to_be_visible()
    assert not is_resting(server)
    page.close()
    # Left to itself, the search would go on for a minute and the review for twenty seconds.
    wait_until(lambda: is_resting(server), seconds=12)


def test_the_published_lines_show_at_once_in_any_mirror_image(serve, visit):
    published = (ROOT / "data" / "findings" / "openings.csv").read_text().splitlines()
    main_line = published[8].split(",")[1]
    page = visit(serve("--time", "0").address)
    first = page.locator(".book-line").first
    expect(first.locator("span")).to_have_text(main_line)
    expect(first.locator(".guess")).to_have_count(1)
    first.click()
    page.keyboard.press("End")
    shows(page, table("show", main_line)[0]["position"])
    paste(page, "ee ei")
    expect(first.locator("span")).to_have_text(re.compile(r"^ii i.( ..){4}$"))
    paste(page, DRAWN)
    expect(page.locator("#book")).to_be_hidden()
