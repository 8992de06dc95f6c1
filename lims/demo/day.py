from collections.abc import Sequence
from datetime import timedelta
from itertools import cycle

from django.utils import timezone

from analysis.fastness import format_grade
from analysis.fastness.grades import nearest_half_step
from instruments.formats import qtx
from instruments.simulators import spectrophotometer as simulator
from lims.captures import services as captures
from lims.captures.actors import grade_cell
from lims.captures.models import Spectrum
from lims.captures.pairs import Pair
from lims.desk.services import receive
from lims.equipment.models import Kind
from lims.equipment.queries import in_service
from lims.jobs.models import Queue
from lims.jobs.services import due
from lims.lab import links
from lims.lab import services as people
from lims.lab.models import Lab, Role, User
from lims.methods.queries import method_coded
from lims.panels.services import grade
from lims.review import services as review
from lims.samples.models import Client, Fabric, Request, Sample
from lims.testing import services as bench
from lims.testing.models import Cell, Test
from lims.testing.queries import whole_sheet

RUBBING, WASHING, ABRASION = "ISO 105-X12", "ISO 105-C06", "ISO 12947-2"
ORDERED = {RUBBING: {}, WASHING: {"programme": "A2S"}, ABRASION: {"end_point": "Two threads broken (woven)"}}
MEASURED = {
    RUBBING: {
        "conditioning": "4.5",
        "cloth_lot": "DEMO-0412",
        "cloth_mass": "0.251",
        "wet_cloth_mass": "0.496",
    },
    WASHING: {"steel_balls": "10", "adjacent_lot": "DEMO-DW-07"},
    ABRASION: {"abradant_lot": "DEMO-SM25"},
}
TRUE_GRADES = {RUBBING: (4.45, 4.1, 3.05, 2.9), WASHING: (4.1, 4.5, 3.9, 3.45, 4.55, 4.9, 4.1)}


class Day:
    """The demo's staff, and the steps that they take."""

    def __init__(self, password: str) -> None:
        self.password = password
        lab = Lab(name="Demo Textile Laboratory", address="1 Example Street\nSample Town", demo=True)
        self.manager = people.set_up(
            lab, username="manager", name="Demo Manager", password=password, roles=[]
        )
        self.technician = self._hire(Role.TECHNICIAN)
        self.assessors = [self._hire(Role.ASSESSOR, str(number)) for number in range(1, 5)]
        self.reviewer = self._hire(Role.REVIEWER)
        self.signatory = self._hire(Role.SIGNATORY)
        self.spectra: dict[str, Spectrum] = {}

    def _hire(self, role: Role, number: str = "") -> User:
        user = people.add_user(
            self.manager, username=role + number, name=f"Demo {role.label} {number}".strip(), roles=[role]
        )
        return people.choose_password(links.password_code(user), self.password)

    def receive(
        self, client: Client, fabric: Fabric, shades: Sequence[str], methods: Sequence[str], days_ago: int
    ) -> list[Test]:
        """Register a parcel, and upload a file with a reading of everything that its tests will need."""
        received = timezone.localdate() - timedelta(days_ago)
        request = Request(
            reference=f"PO-{4710 + Request.objects.count()}",
            received_on=received,
            due_on=received + timedelta(5),
        )
        samples = [Sample(colourway=shade) for shade in shades]
        receive(
            self.technician,
            request,
            fabric,
            samples,
            [(method_coded(code), ORDERED[code]) for code in methods],
            client,
        )
        tests = list(Test.objects.filter(sample__request=request).order_by("pk"))

        readings = [simulator.white_cloth("Unstained cloth")]
        readings += [simulator.fabric(f"{sample.code} fabric", sample.colourway) for sample in samples]
        for test in tests:
            for cell, true in _true_grades(test):
                simulate = simulator.faded_fabric if cell.block.formula == "A05" else simulator.stained_cloth
                readings.append(simulate(_reading_name(cell), test.sample.colourway, true))
        capture, _ = captures.upload(
            self.technician,
            f"{request.code}-simulated.qtx",
            qtx.write(readings),
            equipment=in_service(Kind.SPECTROPHOTOMETER).get(name="Color i7"),
        )
        self.spectra = {spectrum.name: spectrum for spectrum in capture.spectra.all()}
        for sample in samples:
            captures.set_shade(self.technician, sample, self.spectra[f"{sample.code} fabric"])
        return tests

    def start(self, test: Test) -> None:
        bench.record_conditions(self.technician, test, MEASURED[test.method.code])
        bench.use_machine(self.technician, test, in_service(test.definition.machine).get())

    def measure(self, test: Test) -> None:
        self.start(test)
        pairs = {}
        for cell, _ in _true_grades(test):
            reference = f"{test.sample.code} fabric" if cell.block.formula == "A05" else "Unstained cloth"
            pairs[cell.pk] = Pair([self.spectra[reference]], [self.spectra[_reading_name(cell)]])
        captures.assign(self.technician, test, pairs)
        for job in due(Queue.QUICK):
            grade_cell.run(job.pk)

    def abrade(self, test: Test, lives: Sequence[int], until: int) -> None:
        self.start(test)
        while (stage := whole_sheet(test).next_stage) and stage <= until:
            bench.add_stage(self.technician, test, str(stage))
            life = dict(
                zip(test.definition.blocks[0].axes[0].values_under(test.conditions), lives, strict=True)
            )
            seen = {
                cell.pk: "intact" if stage <= life[cell.axes["Specimen"]] else "broken"
                for cell in test.cells.filter(stage=stage)
            }
            bench.enter_values(self.technician, test, seen)

    def submit(self, test: Test, *errors: Sequence[float]) -> None:
        """Each of `errors` is one assessor's, cell by cell, about the nearest half grade."""
        bench.submit(self.technician, test)
        for assessor, error in zip(self.assessors, errors, strict=False):
            steps = zip(_true_grades(test), cycle(error), strict=False)
            grade(
                assessor,
                test,
                {
                    cell.pk: format_grade(min(float(nearest_half_step(true)) + off, 5))
                    for (cell, true), off in steps
                },
            )

    def verify(self, test: Test) -> None:
        review.accept_agreeing(self.reviewer, test)
        review.verify(self.reviewer, test)

    def finish(self, test: Test) -> None:
        if test.definition.stages:
            self.abrade(test, (35_000, 45_000, 60_000), until=50_000)
            self.submit(test)
        else:
            self.measure(test)
            self.submit(test, [0], [0, -0.5], [0.5, 0, 0, 0])
        self.verify(test)


def _true_grades(test: Test) -> list[tuple[Cell, float]]:
    """Each sample is a little better or worse than the next."""
    shift = (0, -0.45, 0.05)[test.sample_id % 3]
    grades = [true + shift for true in TRUE_GRADES.get(test.method.code, ())]
    return list(zip(test.cells.filter(stage=None).order_by("pk"), grades, strict=True))


def _reading_name(cell: Cell) -> str:
    return " ".join([cell.test.sample.code, *(cell.place or ["washed"])])
