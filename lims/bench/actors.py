from lims.audit.trail import audited
from lims.bench.landing import land
from lims.captures.services.intake import READ_SECONDS, read_for, record
from lims.jobs.actor import finishing, job_actor
from lims.jobs.models import Job, Queue


@job_actor(Queue.QUICK, seconds=READ_SECONDS)
def read_arrival(job: Job) -> None:
    """Read what an agent delivered, and put it where it was meant to go."""
    capture, contents = read_for(job)
    with finishing(job):
        with audited(None, "Read the file") as trail:
            record(trail, capture, contents)
        land(capture.arrival, contents)
