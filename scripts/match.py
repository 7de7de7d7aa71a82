#!/usr/bin/env python3
"""Plays uttt against another program, and prints its score with a 95% interval.

Each random opening is played twice, with the colours swapped. Against a program that takes no
opening, games start from the empty board and differ only through the two programs' timing.
"""

import argparse
import json
import math
import random
import shlex
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from engines import PROTOCOLS, Ugi, algebraic
from suite import RELEASE_BINARY, run


@dataclass
class Game:
    moves: list[str]
    # For uttt.
    score: float = 0.0
    # For uttt, then for its opponent.
    seconds: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))


class Match:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.protocol = PROTOCOLS[arguments.protocol]

    def legal_moves(self, moves: list[str]) -> list[str]:
        position = " ".join(moves) or "start"
        options = ["--divide", "--no-hash", "--threads", "1", "--format", "json"]
        rules = self.arguments.rules
        rows = json.loads(
            run(self.arguments.uttt, "perft", "1", position, "--rules", rules, *options).output
        )
        squares = [
            [ord(letter) - ord("a") for letter in row["move"]] for row in rows if row["move"]
        ]
        return [
            algebraic(board // 3 * 3 + cell // 3, board % 3 * 3 + cell % 3)
            for board, cell in squares
        ]

    def opening(self, pair: int) -> list[str]:
        rng = random.Random(f"{self.arguments.seed} {pair}")
        moves: list[str] = []
        while self.protocol.takes_openings and len(moves) < self.arguments.opening_plies:
            moves.append(rng.choice(self.legal_moves(moves)))
        return moves

    def play(self, number: int) -> Game:
        """uttt is X in the even games."""
        game, rules = Game(self.opening(number // 2)), self.arguments.rules
        ours = Ugi(shlex.join([str(self.arguments.uttt), "ugi"]), rules)
        with closing(ours), closing(self.protocol(self.arguments.opponent, rules)) as theirs:
            while legal := self.legal_moves(game.moves):
                turn = (len(game.moves) + number) % 2
                engine, start = [ours, theirs][turn], time.perf_counter()
                move = engine.move(game.moves, legal, self.arguments.movetime)
                game.seconds[turn].append(time.perf_counter() - start)
                if move not in legal:
                    raise SystemExit(
                        f"{engine.command} played {move} after: {' '.join(game.moves)}"
                    )
                game.moves.append(move)
            ours.set_position(game.moves)
            ours.send("query result")
            x_score = {"p1win": 1.0, "draw": 0.5, "p2win": 0.0}[ours.receive("response")[1]]
        game.score = 1 - x_score if number % 2 else x_score
        print({1.0: "+", 0.5: "=", 0.0: "-"}[game.score], end="", file=sys.stderr, flush=True)
        return game


def summary(games: list[Game]) -> str:
    # The two games of an opening are not independent, so the pair is the unit.
    pairs = [
        (one.score + other.score) / 2 for one, other in zip(games[::2], games[1::2], strict=True)
    ]
    margin = 1.96 * statistics.stdev(pairs) / math.sqrt(len(pairs))
    score, counts = statistics.mean(pairs), Counter(game.score for game in games)
    times = [
        1000 * statistics.mean(s for game in games for s in game.seconds[side]) for side in (0, 1)
    ]
    return (
        f"uttt scored {score:.1%} (95% interval {max(0, score - margin):.1%} to {min(1, score + margin):.1%}): "
        f"{counts[1.0]} wins, {counts[0.5]} draws, {counts[0.0]} losses\n"
        f"As X {statistics.mean(game.score for game in games[::2]):.1%}, "
        f"as O {statistics.mean(game.score for game in games[1::2]):.1%}; "
        f"{len({tuple(game.moves) for game in games})} different games; "
        f"a move took uttt {times[0]:.1f} ms and its opponent {times[1]:.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent", help="the command that starts the other program")
    parser.add_argument("--protocol", choices=PROTOCOLS, default="ugi")
    parser.add_argument("--uttt", type=Path, default=RELEASE_BINARY)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--games", type=int, default=200, help="an even number, from 4")
    parser.add_argument("--movetime", type=int, default=30, help="milliseconds")
    parser.add_argument("--opening-plies", type=int, choices=range(17), default=4, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--concurrency", type=int, default=1, help="games at a time")
    parser.add_argument("--record", type=Path, help="a file for the games' moves, one game a line")
    arguments = parser.parse_args()
    if arguments.games < 4 or arguments.games % 2 or arguments.concurrency < 1:
        parser.error("--games must be even and at least 4, and --concurrency at least 1")

    pool = ThreadPoolExecutor(arguments.concurrency)
    try:
        games = list(pool.map(Match(arguments).play, range(arguments.games)))
    finally:
        pool.shutdown(cancel_futures=True)
        print(file=sys.stderr)
    if arguments.record:
        arguments.record.write_text("".join(" ".join(game.moves) + "\n" for game in games))
    print(summary(games))


if __name__ == "__main__":
    main()
