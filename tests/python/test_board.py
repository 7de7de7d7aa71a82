"""The analysis board in headless Chromium, with the server as its engine and with WebAssembly."""

import re
from pathlib import Path

import pytest
from conftest import ROOT, table, uttt
from pages import (
    DRAWN,
    LOST_GAME,
    SIZES,
    address_of,
    after,
    cell,
    choose,
    copied,
    gives_values_away,
    is_on_screen,
    paste,
    play,
    press,
    says,
    shows,
    start_match,
)
from playwright.sync_api import expect


def test_values_are_the_proofs_of_analyze(board, visit):
    page = visit(f"{board}#start={DRAWN}")
    rows = table("analyze", DRAWN, "--no-cache")
    for row in rows:
        expect(cell(page, row["move"]).locator(".proved")).to_have_text(row["result"][0].upper())
    play(page, rows[-1]["move"])
    says(page, re.compile("is a blunder: it throws away the draw.* would have held the draw"))


def test_the_headline_and_the_cells_take_the_same_side(board, visit):
    page = visit(board + address_of(["ee"]))
    expect(page.locator(".cell .guess")).to_have_count(8)
    headline, best = page.evaluate(
        "[...document.querySelectorAll('.headline, .choice .guess')].map(it => it.innerText)"
    )[:2]
    assert f"O scores {best}%" in headline


@pytest.mark.parametrize("size", SIZES)
def test_variations_live_in_the_address(board, visit, size):
    page = visit(board, SIZES[size], color_scheme="dark")
    expect(page.locator(".cell .guess")).to_have_count(81)
    play(page, "ee", "ea", "ac")
    page.click("#back")
    page.click("#back")
    expect(page.locator(".choice .guess")).to_have_count(8)
    # Not by its row: scrolling to one takes the pointer off the list, which lets the rows move.
    play(page, "eb")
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
    page.click("#undo")
    shows(page, after("start", "ee ea"))
    page.keyboard.press("Control+y")
    assert page.url.endswith("moves=ee-eb&at=ee")
    page.keyboard.press("v")
    page.reload()
    expect(page.locator("#comment")).to_contain_text("Values are hidden")


def test_rows_keep_their_places_until_the_pointer_leaves_their_list(serve, visit):
    page = visit(f"{serve('--time', '1h').address}#values=hidden&start={DRAWN}")
    is_last_answer = False

    def turn_the_last_answer_round(route):
        answer = route.fetch().json()
        if "analysis" in answer:
            answer["analysis"]["choices"].sort(key=lambda it: it["move"], reverse=is_last_answer)
            answer["isFinished"] = is_last_answer
        route.fulfill(json=answer)

    page.route("**/api", turn_the_last_answer_round)
    page.keyboard.press("v")
    says(page, "best first", "#choices-title")
    rows = page.locator(".choice .move")
    moves = rows.all_inner_texts()
    rows.first.hover()
    is_last_answer = True
    expect(page.locator("#engine")).to_have_attribute("data-state", "resting")
    rows.nth(1).hover()
    assert rows.all_inner_texts() == moves
    page.hover("#choices-title")
    expect(rows).to_have_text(moves[::-1])
    rows.first.click()
    shows(page, after(DRAWN, moves[-1]))


def test_a_bad_address_is_explained(board, visit):
    address = board
    page = visit(address + "#moves=ee-ea-cd")
    expect(page.locator("#notice")).to_contain_text("not legal")
    shows(page, after("start", "ee ea"))
    page.goto(address + "#rules=chess")
    expect(page.locator("#notice")).to_contain_text("cannot be opened")


def test_pasted_text_is_opened_mended_and_saved(board, visit):
    page = visit(board)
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


def test_a_position_can_be_set_up(board, visit):
    page = visit(board)
    page.click("#start-editor")
    for move in ["ee", "ac"]:
        cell(page, move).click()
    expect(page.locator("#comment")).to_contain_text("X has 2 marks and O has 0")
    choose(page, "Save a certificate")
    says(page, "First finish the set-up", "#notice")
    cell(page, "ea").click(click_count=2)
    for name in ["O", "c"]:
        press(page, name)
    press(page, "Analyse")
    shows(page, after("start", "ee ea ac"))


def test_switching_the_rules_tells_what_was_and_loses_nothing(board, visit):
    page = visit(board + address_of(LOST_GAME))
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


def test_a_game_that_other_rules_end_sooner_shows_that_end(board, visit):
    moves = [
        "bb",
        "bd",
        "dg",
        "gc",
        "ci",
        "ii",
        "ib",
        "bi",
        "ia",
        "ah",
        "hc",
        "ch",
        "hh",
        "hf",
        "fi",
        "ig",
        "ge",
        "ec",
        "cf",
        "fh",
        "hd",
        "dh",
        "ha",
        "ae",
        "eb",
        "bf",
        "fb",
        "bc",
        "cb",
        "ce",
        "eh",
        "hi",
        "ih",
        "hg",
        "gf",
        "fe",
        "ed",
        "db",
        "fc",
        "cd",
        "dc",
        "ca",
        "ai",
        "if",
        "ff",
        "gh",
        "he",
        "ee",
        "eg",
        "gi",
        "ic",
        "cc",
        "cg",
        "gb",
        "dd",
        "de",
        "ef",
        "gd",
        "ea",
        "aa",
        "ag",
        "gg",
        "hb",
        "ad",
        "af",
        "ac",
        "ab",
    ]
    page = visit(board + address_of(moves))
    page.select_option("#rules", "tied-both")
    says(page, "X won", "#state")
    expect(page.locator("#game .step")).to_have_count(53)
    page.select_option("#rules", "standard")
    shows(page, after("start", " ".join(moves)))
    assert "X wins" not in page.inner_text("#notice")
    page.click("#back")
    expect(page.locator("#notice")).to_be_hidden()
    page.select_option("#rules", "tied-both")
    says(page, "X won", "#state")
    page.fill("#note", "So soon")
    page.select_option("#rules", "standard")
    page.click("#start-studies")
    expect(page.locator("#studies small")).to_have_text(
        [re.compile("^53 moves"), re.compile("^67 moves")]
    )


def test_the_computer_answers_and_takes_back(board, visit):
    page = visit(board)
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
    page.locator(".cell.playable").last.click()
    expect(page.locator(".pair .step")).to_have_count(5)
    expect(page.locator(".pair .step").last).to_have_class(re.compile("current"))
    assert page.locator(".variation .step").count() == 2


def test_a_finished_match_can_be_reviewed_and_played_again(board, visit):
    page = visit(board + address_of(LOST_GAME[:-1]))
    start_match(page, "O")
    cell(page, LOST_GAME[-1]).click()
    says(page, "You won")
    press(page, "Review this game")
    says(page, "O won", "#summary")
    press(page, "Play again")
    page.click("#play-go")
    says(page, "It is your move")
    expect(page.locator("#review")).to_be_hidden()
    page.go_back()
    says(page, "O won", "#summary")


def test_a_game_is_reviewed_and_its_mistakes_retried(board, visit):
    page = visit(board + address_of(LOST_GAME))
    for key in ["ArrowLeft"] * 3:
        page.keyboard.press(key)
    press(page, "Show de")
    page.click("#start-review")
    expect(page.locator("#summary")).to_contain_text("move 27 for X, dg, which decided the game")
    assert page.locator("#graph .shade").count() > 5
    assert page.locator(".pair .step").count() == len(LOST_GAME)
    page.click("#values")
    page.get_by_text("Retry X's mistakes").click()
    expect(page.locator("#comment")).to_contain_text("Mistake 1 of")
    while "dg" not in page.inner_text("#comment"):
        press(page, "Skip")
    cell(page, "de").click()
    expect(page.locator("#comment")).to_contain_text("Solved. de wins")
    assert page.locator(".cell.played").count() == 0
    page.click("#start-play")
    assert page.input_value("#play-side") == "X"


def test_puzzles_come_from_the_engine_and_the_game(board, visit):
    page = visit(board + address_of(LOST_GAME))
    for source in ["New puzzles", "From this game"]:
        page.click("#start-puzzles")
        press(page, source)
        says(page, re.compile(r"Puzzle 1.*Only one move does.*This is move \d+ of a game"))
        assert not gives_values_away(page)
        page.go_back()
        says(page, "Game over", "#state")


def test_the_published_lines_show_at_once_in_any_mirror_image(board, visit):
    published = (ROOT / "data" / "findings" / "openings.csv").read_text().splitlines()
    main_line = published[8].split(",")[1]
    page = visit(board)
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


def test_a_certificate_is_saved_and_checked(board, visit):
    page = visit(board + address_of(LOST_GAME[:-4]))
    with page.expect_download() as download:
        choose(page, "Save a certificate")
    text = download.value.path().read_text()
    assert table("verify", download.value.path())[0]["result"] == "win"
    paste(page, text.replace("result win", "result loss"))
    says(page, "The certificate is refused", "#readings")
    page.set_input_files("#file", download.value.path())
    says(page, re.compile("The certificate is valid.*X wins"), "#notice")


def test_a_beginner_learns_the_rules(board, visit):
    page = visit(board, SIZES["phone"], has_touch=True)
    for name in ["Learn", "Play", "Analyse a game", "Puzzles"]:
        assert is_on_screen(page, f"#comment button:text-is('{name}')")
    press(page, "Learn")
    lessons = [
        ("any cell", "ec", "O to move in board c"),
        ("three in a line", "ec", "The board is yours"),
        ("closed board", "ii", "free move is strong"),
        ("Take the third", "cc", "X won"),
        ("last cell", "ci", "O to move"),
        ("same position", "ci", "X won"),
        ("dashed circle", "ac", "Moves are named"),
    ]
    for task, move, outcome in lessons:
        says(page, task)
        cell(page, move).tap()
        says(page, outcome)
        press(page, "Next")
    expect(cell(page, "de").locator(".proved")).to_have_text("W")
    play(page, "dg")
    press(page, "Try again")
    play(page, "de")
    press(page, "Play a game")
    expect(page.locator("#play-dialog")).to_be_visible()


def test_a_strategy_is_built_scored_and_played(board, visit):
    page = visit(board, size=(360, 740))
    page.click("#start-play")
    page.click("#play-strategy")
    page.select_option("#strategy-choice", "same-cell")
    page.click("#strategy-add")
    press(page, "Earlier: Play the cell that matches the board")
    press(page, "Remove: Win the game")
    says(page, "same-cell,take-board", "#strategy-scores")
    [match] = table("match", "same-cell,take-board", "random", "-n", 10_000, "--opening-plies", 0)
    says(page, f"random{float(match['score']):.1%}", "#strategy-scores")
    page.click("#strategy-x")
    says(page, "It is your move")
    cell(page, "ea").click()
    expect(page.locator("#game .step").last).to_contain_text("aa")


def test_the_failures_of_a_grade_open_on_the_board(serve, visit):
    uttt("grade", "random", "--failures", "failures.csv")
    second = Path("failures.csv").read_text().splitlines()[2].split(",")
    page = visit(serve("failures.csv", "--game", 2).address)
    expect(page.locator("#game .step").last).to_contain_text(second[2])


def test_the_proof_wins_its_game_and_its_certificate_opens(board, visit):
    page = visit(board)
    page.click("#start-play")
    page.click("#play-proof")
    for plies in range(1, 44, 2):
        expect(page.locator("#game .step")).to_have_count(plies)
        expect(page.locator("#comment")).to_contain_text(
            re.compile("It is your move|The computer won")
        )
        if "computer won" in page.inner_text("#comment"):
            break
        page.locator(".cell.playable").first.click()
    says(page, "The computer won")
    choose(page, "Open")
    page.set_input_files("#file", ROOT / "data" / "open-43.gz")
    expect(page.locator("body")).to_contain_text("The certificate is valid")
