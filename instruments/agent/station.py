"""One instrument at work, in three threads, so that a slow device or a long upload holds up nothing."""

import logging
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread

from pydantic import ValidationError

from instruments.adapter import Adapter
from instruments.agent.attendant import Attendant
from instruments.agent.client import Client, Report, Unconfirmed
from instruments.agent.spool import Capture, Spool
from instruments.agent.stamps import Stamps

FIRST_RETRY = 0.25
LONGEST_POLL_RETRY = 5.0
LONGEST_UPLOAD_RETRY = 60.0
TURNED_AWAY_RETRY = 15.0
SHORTEST_WAIT, LONGEST_WAIT = 0.02, 30.0

_DAMAGED = "A capture was damaged in the spool, and must be measured again."

log = logging.getLogger(__name__)


class Station:
    def __init__(self, name: str, adapter: Adapter, place: Path, client: Client) -> None:
        self._name, self._adapter, self._client = name, adapter, client
        self._title = place.name
        self._spool = Spool(place)
        self._attendant = Attendant(adapter, self._spool, Stamps(place / "stamps.json"), self._on_news)
        self._stopping, self._poll_now, self._send_now = Event(), Event(), Event()
        self._accepted = False
        self._poll_retry = self._upload_retry = 0.0
        self._upload_trouble = self._last_logged = ""
        self._threads = [
            Thread(target=work, name=self._title, daemon=True)
            for work in (self._attend, self._keep_polling, self._keep_sending)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        for event in (self._stopping, self._poll_now, self._send_now, self._attendant.wake):
            event.set()

    def join(self) -> None:
        """Wait a moment for each thread. Nothing is lost if one is cut off."""
        for thread in filter(Thread.is_alive, self._threads):
            thread.join(1)
        self._client.close()

    def _attend(self) -> None:
        self._repeat(self._attendant.turn, self._attendant.wake)
        self._attendant.close()

    def _keep_polling(self) -> None:
        self._repeat(self._poll, self._poll_now)

    def _keep_sending(self) -> None:
        self._repeat(self._send, self._send_now)

    def _repeat(self, turn: Callable[[], float], wake: Event) -> None:
        while True:
            wake.clear()
            if self._stopping.is_set():
                return
            try:
                rest = turn()
            except Exception:
                if not self._stopping.is_set():
                    log.exception("%s: the agent failed, and carries on.", self._title)
                rest = LONGEST_POLL_RETRY
            wake.wait(rest)

    def _on_news(self) -> None:
        """Cut a rest short, unless it is a back-off."""
        if not self._poll_retry:
            self._poll_now.set()
        if not self._upload_retry:
            self._send_now.set()

    def _poll(self) -> float:
        if not self._attendant.started:  # Or the server would take "not ready yet" for a fault, and disarm.
            return SHORTEST_WAIT
        report = self._report()  # First, so that it never says idle ahead of the last command's outcome.
        self._tell_outcomes()
        try:
            orders = self._client.poll(report)
        except Unconfirmed as trouble:
            self._accepted = False
            self._log(logging.WARNING, str(trouble))
            turned_away = trouble.status in (401, 409)
            self._poll_retry = (
                TURNED_AWAY_RETRY if turned_away else _longer(self._poll_retry, LONGEST_POLL_RETRY)
            )
            return self._poll_retry
        self._attendant.receive(orders)
        if not self._accepted:
            self._accepted, self._poll_retry = True, 0.0
            self._log(logging.INFO, f"Connected as {orders.instrument!r}.")
            self._send_now.set()
        return min(max(orders.wait, SHORTEST_WAIT), LONGEST_WAIT)

    def _report(self) -> Report:
        idle, health = self._attendant.idle, self._attendant.health
        return Report(
            adapter=self._name,
            kind=self._adapter.kind,
            simulated=self._adapter.simulated,
            armable=self._adapter.armable,
            ready=health.ready,
            message=" ".join(filter(None, [health.message, self._upload_trouble, self._refusals()])),
            spooled=len(self._spool),
            steps=self._attendant.steps,
            idle=idle,
        )

    def _refusals(self) -> str:
        if not (causes := self._spool.refusals()):
            return ""
        latest = causes[-1].read_text("utf-8", errors="replace")
        return f"{latest} Refused files are kept in {self._spool.refused} ({len(causes)} now)."

    def _tell_outcomes(self) -> None:
        outcomes = self._attendant.outcomes
        while outcomes:
            try:
                self._client.tell(outcomes[0])
            except Unconfirmed as trouble:
                if trouble.status is None or trouble.status >= 500:
                    return
            outcomes.popleft()

    def _send(self) -> float:
        # Until a poll is accepted, the token may be another instrument's.
        if not self._accepted or (capture := self._spool.oldest()) is None:
            return LONGEST_WAIT
        try:
            self._deliver(capture)
        except (Unconfirmed, OSError) as trouble:
            self._upload_trouble = f"A capture is waiting to be sent again. {trouble}"
            self._upload_retry = _longer(self._upload_retry, LONGEST_UPLOAD_RETRY)
        else:
            self._upload_trouble, self._upload_retry = "", 0.0
            self._on_news()  # The server may have armed the next cell.
        return self._upload_retry

    def _deliver(self, capture: Capture) -> None:
        try:
            label = capture.label()
            self._client.upload(label, capture.content)
        except (FileNotFoundError, ValidationError):
            self._refuse(capture, _DAMAGED)
        except ValueError as error:
            self._refuse(capture, f"{label.name} cannot be sent: {error}.")
        except Unconfirmed as trouble:
            if trouble.status in (400, 413):
                self._refuse(capture, f"{label.name} was refused: {trouble}")
            elif trouble.status and not capture.is_intact():  # It would hold up the rest for ever.
                self._refuse(capture, _DAMAGED)
            else:
                raise
        else:
            self._spool.confirm(capture)
            log.info("%s: Sent %s.", self._title, label.name)

    def _refuse(self, capture: Capture, cause: str) -> None:
        self._spool.refuse(capture, cause)
        log.warning("%s: %s", self._title, cause)

    def _log(self, level: int, message: str) -> None:
        if message != self._last_logged:
            self._last_logged = message
            log.log(level, "%s: %s", self._title, message)


def _longer(retry: float, longest: float) -> float:
    return min(2 * retry or FIRST_RETRY, longest)
