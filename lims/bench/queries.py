from dataclasses import dataclass

from django.utils import timezone

from lims.bench.models import Arming, Command, Link
from lims.captures.models import Capture
from lims.captures.slots import next_empty
from lims.equipment.models import Equipment
from lims.equipment.queries import bar
from lims.refusals import Refused
from lims.testing.models import AT_THE_BENCH, Test
from lims.testing.queries import tests, whole_sheets


@dataclass(frozen=True)
class Station:
    """An instrument, and all that is going on at it."""

    equipment: Equipment
    link: Link | None
    arming: Arming | None  # The latest, even if it has ended; and so too the command and the capture.
    command: Command | None
    capture: Capture | None
    bar: str

    @property
    def connected(self) -> bool:
        return self.link is not None and self.link.connected

    @property
    def armed(self) -> Arming | None:
        return self.arming if self.arming and self.arming.active else None

    @property
    def listening(self) -> bool:
        """The agent knows of the arming, so what is measured now will land."""
        return bool(self.armed and self.connected and self.link and self.link.heard == self.armed.pk)

    @property
    def busy(self) -> bool:
        return self.command is not None and self.command.active

    @property
    def expectant(self) -> bool:
        return self.busy or bool(self.armed and self.connected and not self.listening)


def station(equipment: Equipment) -> Station:
    return Station(
        equipment,
        Link.objects.filter(pk=equipment.pk).first(),
        equipment.armings.select_related("test__method", "test__sample", "by").order_by("pk").last(),
        equipment.commands.order_by("pk").last(),
        equipment.captures.order_by("pk").last(),
        bar(equipment),
    )


def unaudited_state() -> object:
    """What changes with no entry in the trail: what agents say, and time running out."""
    links = [
        (each.connected, each.ready, each.message, each.spooled, each.heard)
        for each in Link.objects.order_by("pk")
    ]
    now = timezone.now()
    return (
        links,
        Command.objects.filter(expires_at__gt=now).count(),
        Arming.objects.filter(ended=False, expires_at__gt=now).count(),
    )


def test_to_arm(equipment: Equipment, code: str) -> Test:
    """The one test of the sample with this code that the instrument has something to measure for."""
    at_the_bench = list(tests().filter(sample__code=code.strip().upper(), state__in=AT_THE_BENCH))
    wanting = [sheet.test for sheet in whole_sheets(at_the_bench) if next_empty(sheet, equipment.kind)]
    if not wanting:
        raise Refused(
            f"No sample “{code}” has a test at the bench that is waiting for {equipment}.", "sample"
        )
    if len(wanting) > 1:
        methods = " and ".join(test.method.code for test in wanting)
        raise Refused(
            f"{wanting[0].sample.code} is waiting for {methods}. Arm it from the test's own page.", "sample"
        )
    return wanting[0]
