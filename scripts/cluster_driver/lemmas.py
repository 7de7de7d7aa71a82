"""The last stage of `prove --certificate`: the workers prove the lemmas, and the driver files them."""

import os
from pathlib import Path

from .pool import Failure, Pool
from .terminal import Progress


def prepare(folder: Path) -> None:
    """Fails before any search if the folder cannot be had."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(
            f"--certificate: cannot make the folder {folder}: {error.strerror}", 2
        ) from error


def prove(pool: Pool[str], lemmas: list[str], folder: Path, options: list[str]) -> None:
    """Each lemma is a line of `uttt tree certify`, which starts with the name of its file."""
    progress, waiting, done = Progress(), lemmas[::-1], 0
    while waiting or pool.running:
        # Twice the slots, so that no worker waits while a certificate travels.
        while waiting and len(pool.running) < 2 * pool.slots():
            lemma = waiting.pop()
            pool.start(lemma, ["tree", "lemma", lemma, *options])
        if finished := pool.wait():
            write_whole(folder / finished[0].split()[0], finished[1].output)
            done += 1
        progress.show(f"{done:,} of {len(lemmas):,} lemmas proved", is_last=done == len(lemmas))


def write_whole(path: Path, text: str) -> None:
    """A file that ends well counts as done, so none may ever be half written."""
    draft = path.with_name(".draft")
    with draft.open("w", encoding="ascii") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
