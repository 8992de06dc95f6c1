"""The embedded worker: one queue, one job at a time, on Dramatiq's in-memory broker."""

import logging
import os
import time
from typing import NoReturn

import dramatiq
from django.utils.module_loading import autodiscover_modules
from dramatiq.errors import QueueJoinTimeout

from lims.jobs import services
from lims.jobs.actor import GRACE, broker

SWEEP_SECONDS = 0.1

logger = logging.getLogger(__name__)


def work(queue: str) -> NoReturn:
    autodiscover_modules("actors")
    broker.emit_after("process_boot")  # Starts the thread that enforces time limits.
    dramatiq.Worker(broker, queues={queue}, worker_threads=1).start()
    services.end_leases(queue)
    while True:
        if not sweep(queue):
            time.sleep(SWEEP_SECONDS)


def sweep(queue: str) -> bool:
    """Send the oldest due job and wait for it. False if there was none."""
    job = services.due(queue).first()
    if job is None:
        return False
    actor = broker.get_actor(job.actor)
    actor.send(job.pk)
    try:
        broker.join(queue, timeout=actor.options["time_limit"] + int(GRACE.total_seconds() * 1000))
    except QueueJoinTimeout:
        # A time limit cannot interrupt native code. The supervisor starts a fresh worker.
        logger.error("Job %s outlasted its lease, so its worker is stopping.", job.pk)
        os._exit(1)
    return True
