"""A job's life. Each step is one conditional update, so any number of workers may race for it."""

from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone

from lims.audit.trail import audited
from lims.jobs.models import UNFINISHED, Job, State
from lims.lab.models import Role, User
from lims.refusals import Conflict

ATTEMPTS = 3
BACK_OFF = timedelta(seconds=2)


class LeaseLost(Exception):
    """Another attempt has taken the job over, so this one's result must not be written."""


def due(queue: str) -> QuerySet[Job]:
    """Jobs that wait, and jobs whose worker has let its lease run out."""
    return Job.objects.filter(state__in=UNFINISHED, queue=queue, due_at__lte=timezone.now()).order_by("pk")


def claim(pk: int, lease: timedelta) -> Job | None:
    job = Job.objects.filter(pk=pk, state__in=UNFINISHED, due_at__lte=timezone.now()).first()
    if job is None:
        return None
    cut_off = (
        f"Attempt {job.attempts} was cut off: its worker stopped.\n" if job.state == State.RUNNING else ""
    )
    if job.attempts >= job.attempt_limit:
        _advance(job, cut_off, state=State.FAILED, finished_at=timezone.now())
    elif _advance(
        job, cut_off, state=State.RUNNING, attempts=F("attempts") + 1, due_at=timezone.now() + lease
    ):
        job.state, job.attempts = State.RUNNING, job.attempts + 1
        return job
    return None


def finish(job: Job) -> None:
    """Call inside the transaction that writes the result."""
    if not _advance(job, f"Attempt {job.attempts} finished.\n", state=State.DONE, finished_at=timezone.now()):
        raise LeaseLost


def fail(job: Job, cause: str, *, final: bool) -> None:
    line, now = f"Attempt {job.attempts} failed: {cause}\n", timezone.now()
    if final or job.attempts >= job.attempt_limit:
        _advance(job, line, state=State.FAILED, finished_at=now)
    else:
        _advance(job, line, state=State.QUEUED, due_at=now + BACK_OFF)


def end_leases(queue: str) -> None:
    """For a queue's only worker as it starts: whatever was running has died, and need not be waited for."""
    Job.objects.filter(state=State.RUNNING, queue=queue).update(due_at=timezone.now())


def retry(by: User, job: Job) -> None:
    with audited(
        by.require(Role.TECHNICIAN, Role.REVIEWER, Role.MANAGER), "Tried a failed job again"
    ) as trail:
        job.refresh_from_db()
        if job.state != State.FAILED:
            raise Conflict(f"Only a failed job can be tried again, and this one is {job.state}.")
        # Attempts keep counting, since the count is what fences off an older one.
        _advance(
            job,
            "",
            state=State.QUEUED,
            due_at=trail.now,
            finished_at=None,
            attempt_limit=job.attempts + ATTEMPTS,
        )
        trail.note(job.subject, job.title)


def _advance(job: Job, line: str, **values: Any) -> bool:
    """Change the row only if it is still as this caller saw it."""
    unchanged = Job.objects.filter(pk=job.pk, state=job.state, attempts=job.attempts)
    return bool(unchanged.update(log=Concat("log", Value(line), output_field=TextField()), **values))
