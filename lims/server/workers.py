"""The processes that a server keeps beside itself: a worker for each queue, and a bench agent."""

import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from pathlib import Path
from threading import Thread
from typing import Any

import django

RESTART_SECONDS = 1

logger = logging.getLogger(__name__)


def start_workers() -> None:
    from lims.jobs.models import Queue

    for queue in Queue.values:
        _supervise(f"{queue} worker", _work, queue)


def start_agent(file: Path, server: str, certificate: Path | None) -> None:
    """It runs whenever its file exists, and starts again when that is saved."""
    _supervise("bench agent", _serve_instruments, file, server, certificate, wanted=file.exists)


def _supervise(
    name: str, work: Callable[..., None], *arguments: Any, wanted: Callable[[], bool] = lambda: True
) -> None:
    def keep_alive() -> None:
        while True:
            if not wanted():
                time.sleep(RESTART_SECONDS)
                continue
            child = multiprocessing.get_context("spawn").Process(
                target=_child, args=[work, *arguments], daemon=True
            )
            child.start()
            wait([child.sentinel])
            time.sleep(RESTART_SECONDS)
            if child.exitcode:
                logger.error("The %s stopped with code %s. Starting another.", name, child.exitcode)

    Thread(target=keep_alive, daemon=True).start()


def _child(work: Callable[..., None], *arguments: Any) -> None:
    signal.signal(
        signal.SIGINT, signal.SIG_IGN
    )  # Ctrl-C reaches the whole group, and is the server's to handle.
    if server := multiprocessing.parent_process():
        _exit_after(
            server.join
        )  # Even if it is killed outright. Work that is cut off is taken up at the next start.
    work(*arguments)


def _work(queue: str) -> None:
    django.setup()
    from lims.jobs.worker import work

    work(queue)


def _serve_instruments(file: Path, server: str, certificate: Path | None) -> None:
    from instruments import agent

    def version() -> float | None:
        return file.stat().st_mtime if file.exists() else None

    def await_a_change(read: float | None = version()) -> None:
        while version() == read:
            time.sleep(RESTART_SECONDS)

    watcher = _exit_after(await_a_change)
    try:
        agent.run(file, server=server, certificate=certificate)
    except (OSError, ValueError) as error:
        logger.error("The bench agent is waiting for its file to be put right. %s", error)
        watcher.join()


def _exit_after(event: Callable[[], None]) -> Thread:
    def watch() -> None:
        event()
        os._exit(0)

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    return watcher
