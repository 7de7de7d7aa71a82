"""What the tests of the pages share."""

from conftest import uttt

SIZES = {
    "desktop": (1280, 800),
    "tablet": (768, 1024),
    "phone": (360, 740),
    "landscape": (740, 360),
}


def cell(page, move):
    return page.locator(f".cell[data-move={move}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def copied(position, rules="standard"):
    """What the page offers for copying."""
    return f'"{position}" --rules {rules}'


def after(position, moves, rules="standard"):
    return uttt("show", position, "--moves", moves, "--rules", rules, "--to", "native").strip()


def is_on_screen(page, selector):
    box, screen = page.locator(selector).bounding_box(), page.viewport_size
    return (
        min(box["x"], box["y"]) >= 0
        and box["x"] + box["width"] <= screen["width"]
        and box["y"] + box["height"] <= screen["height"]
    )


def gives_values_away(page):
    """Whether anything that is drawn, or told to a screen reader, judges a move."""
    parts = page.locator("#stage, #study").evaluate_all(
        """parts => parts.flatMap(part => [part, ...part.querySelectorAll("*")])
            .filter(element => element.checkVisibility())
            .map(element => [element.innerText, element.title, element.ariaLabel].join(" "))"""
    )
    words = ["??", "?!", "%", "proved", "blunder", "dubious", "x wins", "o wins"]
    has_word = any(word in " ".join(parts).lower() for word in words)
    return has_word or page.locator("#board :is(.value, .stroke:not(.final), .order)").count() > 0
