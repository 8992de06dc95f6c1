"""The one interface between an instrument and the bench agent."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from time import time
from typing import Any, ClassVar
from uuid import uuid4


class Kind(StrEnum):
    SPECTROPHOTOMETER = "spectrophotometer"
    CAMERA = "camera"
    OCT = "oct"
    BALANCE = "balance"
    HYGROMETER = "hygrometer"


class Fault(Exception):
    """The instrument gave no value. The operator is shown both sentences."""

    def __init__(self, cause: str, next_step: str) -> None:
        super().__init__(f"{cause} {next_step}")
        self.cause, self.next_step = cause, next_step


@dataclass(frozen=True)
class Original:
    """What an instrument made, as a file. The server reads it; the agent only carries it."""

    name: str
    content: bytes | Path  # A path is copied in pieces, never read whole.
    settings: Mapping[str, str] = field(default_factory=dict)  # As read back from the instrument.
    made_at: float = field(default_factory=time)
    key: str = field(default_factory=lambda: uuid4().hex)  # Letters and digits. The same key arrives once.
    in_sequence: bool = True  # False if one before it may be unfinished or lost.


@dataclass(frozen=True)
class Specimen:
    """What the server says is about to be measured. Only a simulator has any use for it."""

    what: str = "fabric"  # fabric, unstained, stained, faded, dry cloth or wet cloth
    colourway: str = ""
    label: str = ""


class Adapter(ABC):
    """One thread calls an adapter, a method at a time. Any of them may raise Fault.

    Making one opens nothing, so an agent starts with its instrument switched off. It raises ValueError
    for options that are wrong.
    """

    kind: ClassVar[Kind]
    simulated: ClassVar[bool] = False
    armable: ClassVar[bool] = True  # It can be worked from its own panel, so `poll` may bring something.

    @abstractmethod
    def __init__(self, options: Mapping[str, Any], workspace: Path) -> None:
        """`options` come from the agent's local file. `workspace` is a folder that outlasts a restart."""

    @abstractmethod
    def status(self) -> str:
        """A line for the operator, such as "Calibrated for SCI, LAV". It is asked for every few seconds."""

    @abstractmethod
    def capture(self) -> Original | None:
        """Measure now. None means that the instrument was triggered, and `poll` will bring the result."""

    def poll(self) -> Iterator[Original]:
        """What was measured at the instrument. It returns promptly.

        The agent has stored each one by the time it asks for the next, so only then mark it as taken.
        """
        return iter(())

    def steps(self) -> Mapping[str, str]:
        """What else an operator can ask for, such as calibration: an instruction for each, in order."""
        return {}

    def perform(self, step: str) -> str:
        """Do one of the steps, and say how it went."""
        raise Fault(f"This instrument has no step “{step}”.", "Reload the page.")

    def present(self, specimen: Specimen) -> None:  # noqa: B027
        """Put a specimen under a simulator."""

    def close(self) -> None:  # noqa: B027
        """Let go of ports and devices."""
