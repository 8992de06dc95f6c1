import logging
import multiprocessing
import os
import signal
import time
from multiprocessing.connection import wait
from threading import Thread

import django

RESTART_SECONDS = 1

logger = logging.getLogger(__name__)


def supervise(queue: str) -> None:
    """Keep one worker process on this queue for as long as this process lives."""

    def keep_alive() -> None:
        while True:
            worker = multiprocessing.get_context("spawn").Process(target=_work, args=[queue], daemon=True)
            worker.start()
            wait([worker.sentinel])
            time.sleep(RESTART_SECONDS)
            logger.error("The %s worker stopped with code %s. Starting another.", queue, worker.exitcode)

    Thread(target=keep_alive, daemon=True).start()


def _work(queue: str) -> None:
    signal.signal(
        signal.SIGINT, signal.SIG_IGN
    )  # Ctrl-C reaches the whole group, and is the server's to handle.
    Thread(target=_stop_with_the_server, daemon=True).start()
    django.setup()
    from lims.jobs.worker import work

    work(queue)


def _stop_with_the_server() -> None:
    """Even if it was killed outright. A job that is cut off is claimed again at the next start."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
