"""Which of a folder's files are finished with.

Nothing is ever struck out: a share that is not mounted looks like an empty folder, and must not be sent
all over again when it returns.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from time import time_ns
from uuid import uuid4

from instruments.adapter import Fault
from instruments.drivers.folder.listing import Mark

_TABLES = """
CREATE TABLE IF NOT EXISTS watch (id TEXT, since_ns INTEGER, begun INTEGER);
CREATE TABLE IF NOT EXISTS taken (
    name BLOB PRIMARY KEY, size INTEGER, modified_ns INTEGER, files INTEGER, key TEXT
);
"""


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.marks: dict[str, Mark] = {}
        self.keys: dict[str, str] = {}
        with self._transaction() as database:
            database.executescript(_TABLES)
            watch = database.execute("SELECT * FROM watch").fetchone()
            self.new = watch is None
            if self.new:
                watch = uuid4().hex, time_ns(), False
                database.execute("INSERT INTO watch VALUES (?, ?, ?)", watch)
            self.id, self._since_ns, self.begun = watch
            for name, *mark, key in database.execute("SELECT * FROM taken"):
                self.marks[os.fsdecode(name)], self.keys[os.fsdecode(name)] = Mark(*mark), key

    def begin(self, marks: Mapping[str, Mark], *, late: bool) -> None:
        """Leave alone what is there. If the folder was missing at first, that is only what is older."""
        self.take(
            {name: mark for name, mark in marks.items() if not late or mark.modified_ns < self._since_ns}
        )

    def take(self, marks: Mapping[str, Mark], key: str = "") -> None:
        rows = ((os.fsencode(name), *mark, key) for name, mark in marks.items())
        with self._transaction() as database:
            database.executemany("REPLACE INTO taken VALUES (?, ?, ?, ?, ?)", rows)
            database.execute("UPDATE watch SET begun = 1")
        self.marks |= marks
        self.keys |= dict.fromkeys(marks, key)
        self.begun = True

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise Fault(
                f"The list of files already sent, {self._path}, cannot be used ({error}).",
                "Check that its disk has room. If it is damaged, delete it to watch the folder afresh.",
            ) from error
