"""Turns an analysis into a Dramatiq actor that runs under a job's lease.

@job_actor(Queue.QUICK, seconds=30)
def grade_cell(job: Job) -> None:
    assessment = ...  # Slow work holds no lock.
    with finishing(job):
        ...  # The result and "done" commit together.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import dramatiq
from django.db import transaction
from django.utils import timezone
from dramatiq.brokers.stub import StubBroker
from dramatiq.middleware import TimeLimit, TimeLimitExceeded

from lims.jobs import services
from lims.jobs.models import Job, Queue
from lims.lab.models import Lab
from lims.refusals import Refused

GRACE = timedelta(seconds=10)
"""How far a lease outlasts its time limit, so that a job that ran out of time can still say so."""

logger = logging.getLogger(__name__)

# No Retries middleware: the job row counts attempts.
broker = StubBroker(middleware=[TimeLimit()], fail_fast_default=False)
for _queue in Queue.values:
    broker.declare_queue(_queue)


class JobActor:
    def __init__(self, work: Callable[[Job], None], queue: Queue, seconds: int) -> None:
        self.work, self.queue, self.seconds = work, queue, seconds
        self.name = work.__name__
        dramatiq.actor(
            actor_name=self.name, queue_name=queue.value, broker=broker, time_limit=seconds * 1000
        )(self.run)

    def enqueue(self, title: str, subject: str, seal: int | None = None, **parameters: Any) -> Job:
        """Call inside the write that makes the job necessary. The sweep sends it once that commits."""
        return Job.objects.create(
            actor=self.name,
            queue=self.queue,
            parameters=parameters,
            title=title,
            subject=subject,
            seal=seal,
            attempt_limit=services.ATTEMPTS,
            due_at=timezone.now(),
        )

    def run(self, pk: int) -> None:
        job = services.claim(pk, timedelta(seconds=self.seconds) + GRACE)
        if job is None:
            return
        try:
            with timezone.override(Lab.objects.get().time_zone):
                self.work(job)
        except services.LeaseLost:
            logger.warning("Job %s was taken over during attempt %s.", pk, job.attempts)
        except Refused as refusal:
            services.fail(job, str(refusal), final=True)
        except TimeLimitExceeded:
            services.fail(job, f"It took more than {self.seconds} s.", final=False)
        except Exception as error:
            logger.exception("Job %s failed.", pk)
            services.fail(job, f"{type(error).__name__}: {error}", final=False)


def job_actor(queue: Queue, *, seconds: int) -> Callable[[Callable[[Job], None]], JobActor]:
    return lambda work: JobActor(work, queue, seconds)


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    with transaction.atomic():
        services.finish(job)
        yield
