from django.db import models


class Queue(models.TextChoices):
    QUICK = "quick"
    TRAINING = "training"


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    """One run of an analysis. Its bookkeeping is not audited; what it writes is."""

    actor = models.CharField(max_length=60)
    queue = models.CharField(max_length=20, choices=Queue)
    parameters = models.JSONField()
    title = models.CharField(max_length=300)
    subject = models.CharField(
        max_length=80, db_index=True, help_text="The key of the record that it works for."
    )
    seal = models.BigIntegerField(
        null=True, help_text="The panel that must close before assessors see the log."
    )
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveIntegerField(default=0)
    attempt_limit = models.PositiveIntegerField()
    due_at = models.DateTimeField(
        help_text="When it may next be claimed. While it runs, the end of its lease."
    )
    finished_at = models.DateTimeField(null=True)
    log = models.TextField(default="")

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "due_at"])]

    def __str__(self) -> str:
        return self.title

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED
