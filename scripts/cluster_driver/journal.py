"""The log of a batch: a header, then a line of JSON for each finished job."""

import base64
import fcntl
import json
from collections.abc import Iterator
from pathlib import Path

from .pool import Failure, Result

FORMAT = {"format": "uttt-batch-log", "version": 1}


class Journal:
    def __init__(self, path: Path, fingerprint: str) -> None:
        self.file = path.open("a+b")
        try:
            fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise Failure(f"another run is using {path}") from error
        # For the rows of each job, where its line starts.
        self.places: dict[range, int] = {}
        header = json.dumps({**FORMAT, "fingerprint": fingerprint}).encode() + b"\n"
        self.file.seek(0)
        first = self.file.readline()
        if not header.startswith(first):
            raise Failure(
                f"{path} is not the log of this input with these options; remove it, or name another with --log",
                status=2,
            )
        self.file.write(header[len(first) :])
        self.file.seek(len(header))
        end = len(header)
        for line in self.file:
            try:
                entry = json.loads(line[: line.index(b"\n")])
                self.places[range(entry["start"], entry["stop"])] = end
            except (ValueError, KeyError, TypeError):
                # A driver that is killed may leave half a line. Its job is done again.
                if not line.endswith(b"\n"):
                    self.file.truncate(end)
                    break
            end += len(line)

    def add(self, rows: range, result: Result) -> None:
        cache = base64.b64encode(result.cache).decode()
        entry = {
            "start": rows.start,
            "stop": rows.stop,
            "seconds": round(result.seconds, 4),
            "output": result.output,
            "rows": result.rows,
            "unproved": result.unproved,
            "cache": cache,
        }
        self.places[rows] = self.file.seek(0, 2)
        self.file.write(json.dumps(entry).encode() + b"\n")
        self.file.flush()

    def results(self) -> Iterator[Result]:
        """In the order of the input."""
        for rows in sorted(self.places, key=lambda rows: rows.start):
            self.file.seek(self.places[rows])
            entry = json.loads(self.file.readline())
            yield Result(
                entry["output"],
                entry.get("rows", 0),
                entry["unproved"],
                base64.b64decode(entry["cache"]),
                entry["seconds"],
            )
