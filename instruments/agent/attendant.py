"""The only caller of an adapter: it carries out commands, spools what is measured, and notes the health."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from threading import Event
from time import monotonic, time

from instruments.adapter import Adapter, Fault, Original, Specimen
from instruments.agent.client import Arming, Command, Orders, Outcome
from instruments.agent.spool import Spool
from instruments.agent.stamps import Stamp, Stamps
from instruments.drivers.trigger import MayHaveFired

POLL_EVERY = 0.1
POLL_AFTER_FAULT = 2.0
STATUS_EVERY = 3.0
SHOW_FAULT_FOR = 15.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Health:
    ready: bool
    message: str


class Attendant:
    """One thread calls `turn`. Another may call `receive`, read the attributes and take the outcomes."""

    def __init__(self, adapter: Adapter, spool: Spool, stamps: Stamps, on_news: Callable[[], None]) -> None:
        self.wake = Event()
        self.steps: Mapping[str, str] = {}
        self.outcomes: deque[Outcome] = deque()
        self._adapter, self._spool, self._stamps, self._on_news = adapter, spool, stamps, on_news
        self._status: Health | None = None
        self._shown_fault: tuple[float, Health] | None = None  # and until when
        self._commands: deque[tuple[Command, float]] = deque()  # each with its deadline
        self._arming: Arming | None = None
        self._presented: Specimen | None = None
        self._next_status = self._next_poll = -inf
        self._last_surprise = ""

    @property
    def started(self) -> bool:
        return self._status is not None

    @property
    def idle(self) -> bool:
        return self.started and not self._commands and not self._stamps.awaited

    @property
    def health(self) -> Health:
        shown = self._shown_fault
        if shown and monotonic() < shown[0]:
            return shown[1]
        return self._status or Health(False, "Starting.")

    def receive(self, orders: Orders) -> None:
        now = time()
        self._stamps.hear(orders.arming.id if orders.arming else None, now)
        self._arming = orders.arming
        if (awaited := self._stamps.awaited) and awaited.command == orders.stopped:
            self._stamps.expect(awaited=False)
        if orders.command:
            self._commands.append((orders.command, now + orders.command.seconds))
        self.wake.set()

    def turn(self) -> float:
        """Do what is due, and say how long to rest."""
        before, old_fault = (self.idle, self.health), self._shown_fault
        command = self._commands[0] if self._commands else None
        if command or monotonic() >= self._next_poll:
            self._collect()  # What was measured before a command must not be taken for its answer.
        if command:
            if self._carry_out(*command) and self._shown_fault is old_fault:
                self._shown_fault = None
            self._collect()
        if command or monotonic() >= self._next_status:
            self._ask_status()
        if (awaited := self._stamps.awaited) and time() > awaited.deadline:
            self._give_up(
                f"No file came from the instrument within {awaited.deadline - awaited.at:.0f} s. "
                "Check that it measured, and that its software exports to the watched folder."
            )
        if command:
            self._commands.popleft()
        if (self.idle, self.health) != before:
            self._on_news()
        return POLL_EVERY

    def close(self) -> None:
        try:
            self._adapter.close()
        except Exception:
            log.exception("The adapter failed to close.")

    def _ask_status(self) -> None:
        try:
            with self._as_faults():
                self.steps = {str(step): str(text) for step, text in self._adapter.steps().items()}
                self._status = Health(True, str(self._adapter.status()))
        except Fault as fault:
            self._status = Health(False, str(fault))
        self._next_status = monotonic() + STATUS_EVERY

    def _collect(self) -> None:
        try:
            with self._as_faults():
                self._present_armed()
                for original in self._adapter.poll():
                    self._store(
                        original, self._stamps.stamp(original.made_at) if original.in_sequence else Stamp()
                    )
                    if self._stamps.answers_trigger(original.made_at):
                        self._stamps.forget_trigger()
        except Fault as fault:
            self._shown_fault = monotonic() + SHOW_FAULT_FOR, Health(False, str(fault))
            self._next_poll = monotonic() + POLL_AFTER_FAULT
            self._give_up(str(fault))

    def _carry_out(self, command: Command, deadline: float) -> bool:
        try:
            with self._as_faults():
                if time() > deadline:
                    raise Fault("The instrument was busy until the command's time ran out.", "Try again.")
                if command.action == "capture":
                    self._capture(command, deadline)
                else:
                    self._tell(command.id, str(self._adapter.perform(command.action)), ok=True)
        except Fault as fault:
            self._tell(command.id, str(fault), ok=False)
            return False
        finally:
            self._presented = None
        return True

    def _capture(self, command: Command, deadline: float) -> None:
        self._adapter.present(command.specimen)
        self._stamps.trigger(command.id, time(), deadline)
        try:
            original = self._adapter.capture()
        except Fault as fault:
            if not isinstance(fault, MayHaveFired):
                self._stamps.forget_trigger()
            raise
        if original is None:
            self._stamps.expect(awaited=True)
            return
        self._stamps.forget_trigger()
        in_time = time() <= deadline
        self._store(original, Stamp(command=command.id) if in_time else Stamp())
        if not in_time:
            raise Fault("The instrument answered after the command's time ran out.", "Look in the inbox.")

    def _present_armed(self) -> None:
        arming = self._arming
        specimen = arming.specimen if arming else Specimen()
        if specimen != self._presented and not self._stamps.awaited:
            self._adapter.present(specimen)
            self._presented = specimen

    def _store(self, original: Original, stamp: Stamp) -> None:
        try:
            self._spool.add(original, stamp, simulated=self._adapter.simulated)
        except OSError as error:
            raise Fault(
                f"{original.name} cannot be stored on the instrument's PC ({error.strerror}).",
                "Check that the spool's disk has room.",
            ) from error
        self._on_news()

    def _give_up(self, message: str) -> None:
        if awaited := self._stamps.awaited:
            self._tell(awaited.command, message, ok=False)
            self._stamps.expect(awaited=False)

    def _tell(self, command: int, message: str, *, ok: bool) -> None:
        self.outcomes.append(Outcome(command, ok, message))
        self._on_news()

    @contextmanager
    def _as_faults(self) -> Iterator[None]:
        try:
            yield
        except Fault:
            raise
        except Exception as error:
            if repr(error) != self._last_surprise:
                self._last_surprise = repr(error)
                log.exception("The adapter failed.")
            raise unexpected(error) from error


def unexpected(error: Exception) -> Fault:
    return Fault(
        f"The adapter failed unexpectedly ({type(error).__name__}: {str(error)[:300]}).",
        "Restart the agent, and report what its log says if this happens again.",
    )
