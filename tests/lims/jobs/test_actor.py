from datetime import timedelta

import pytest
from django.utils import timezone

from lims.captures import grading
from lims.jobs import services
from lims.jobs.models import Job
from lims.review.services import accept_agreeing
from lims.testing.models import Reading
from tests.lims.staff import api, run_jobs

LEASE = timedelta(minutes=1)


@pytest.fixture
def job(lab, test):
    lab.assign(test)
    return Job.objects.earliest("pk")


def time_passes():
    Job.objects.update(due_at=timezone.now())


def test_a_message_delivered_twice_does_the_work_once(job):
    for _ in range(2):
        grading.grade_cell.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts, Reading.objects.count()) == ("done", 1, 1)


def test_a_job_under_lease_cannot_be_claimed_again(job):
    assert services.claim(job.pk, LEASE).attempts == 1
    assert services.claim(job.pk, LEASE) is None


def test_an_attempt_that_lost_its_lease_cannot_commit(job):
    slow = services.claim(job.pk, LEASE)
    time_passes()
    grading.grade_cell.run(job.pk)

    with pytest.raises(services.LeaseLost):
        grading.grade_cell.work(slow)
    assert Reading.objects.count() == 1


def test_a_job_is_not_done_if_its_result_could_not_be_written(job, monkeypatch):
    monkeypatch.setattr(grading, "add_reading", lambda *_, **__: 1 / 0)
    grading.grade_cell.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.log) == ("queued", "Attempt 1 failed: ZeroDivisionError: division by zero\n")


def test_a_job_fails_after_three_attempts_is_not_waved_through_review_and_can_be_retried(
    lab, test, job, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr(grading, "assess", lambda *_: 1 / 0)
        for _ in range(5):
            run_jobs()
            time_passes()
    assert set(Job.objects.values_list("state", "attempts")) == {("failed", 3)}
    lab.submit(test)
    lab.grade(test)
    assert accept_agreeing(lab.reviewer, test) == 0

    assert api(lab.reviewer).post(f"/api/v1/tests/{test.pk}/retry/").status_code == 200
    run_jobs()
    assert accept_agreeing(lab.reviewer, test) == 4
