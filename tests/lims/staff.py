"""A small lab for tests, with the steps of its main job."""

from django.test import Client as Browser
from rest_framework.test import APIClient

from lims.bench import actors  # noqa: F401
from lims.captures import services as captures
from lims.captures.pairs import Pair
from lims.desk.services import receive
from lims.jobs.actor import broker
from lims.jobs.services import due
from lims.lab import links
from lims.lab import services as people
from lims.lab.models import Lab
from lims.methods import services as methods
from lims.methods.queries import method_coded
from lims.panels import services as panels
from lims.reports import services as reports
from lims.review import services as review
from lims.samples.models import Fabric, Request, Sample
from lims.testing import services as bench
from lims.testing.queries import tests
from tests.exports import CONDITIONS, GRADES, STAINS, export
from tests.served import PASSWORD

RUBBING, WASHING, ABRASION = "ISO 105-X12", "ISO 105-C06", "ISO 12947-2"


class Staff:
    spectrophotometer = None  # Which its uploads are from.

    def __init__(self):
        methods.install_shipped_methods()
        lab = Lab(name="Test lab", address="1 Test Street")
        self.manager = people.set_up(lab, username="manager", name="Manager", password=PASSWORD, roles=[])
        self.technician, self.reviewer, self.signatory = map(
            self.hire, ["technician", "reviewer", "signatory"]
        )
        self.assessors = [self.hire(f"assessor{number}", "assessor") for number in range(1, 6)]

    def hire(self, username, *roles):
        user = people.add_user(
            self.manager, username=username, name=username.title(), roles=roles or [username]
        )
        return people.choose_password(links.password_code(user), PASSWORD)

    def adjust(self, code=RUBBING, **settings):
        return methods.adjust_method(self.manager, method_coded(code), settings)

    def register(self, *colourways, code=RUBBING, client=None, fabric="Twill", by=None, **conditions):
        samples = [Sample(colourway=name) for name in colourways]
        orders = [(method_coded(code), conditions)]
        request = receive(by or self.technician, Request(), Fabric(name=fabric), samples, orders, client)
        return list(tests().filter(sample__request=request).order_by("pk"))

    def order(self, code=RUBBING, **details):
        return self.register("Navy", code=code, **details)[0]

    def upload(self, content=None, by=None):
        capture, _ = captures.upload(
            by or self.technician, "rubbing.qtx", content or export(), equipment=self.spectrophotometer
        )
        return {spectrum.name: spectrum for spectrum in capture.spectra.all()}

    def assign(self, test, by=None, **details):
        """Each test gets a file of its own, since a stained cloth's reading serves one cell."""
        spectra = self.upload(export(instrument=f"Spectrophotometer {test.pk}"), by)
        pairs = [Pair([spectra["Cloth"]], [spectra[name]]) for name in STAINS]
        captures.assign(by or self.technician, test, by_cell(test, pairs), **details)
        return spectra

    def measure(self, test, by=None):
        spectra = self.assign(test, by)
        run_jobs()
        return spectra

    def submit(self, test, by=None):
        bench.record_conditions(by or self.technician, test, CONDITIONS)
        bench.submit(by or self.technician, test)

    def grade(self, test, *ballots):
        """The assessors in turn; by default, three who agree with the instrument."""
        for assessor, grades in zip(self.assessors, ballots or [GRADES] * 3, strict=False):
            panels.grade(assessor, test, by_cell(test, grades))

    def ready_for_review(self, test, *ballots):
        self.measure(test)
        self.submit(test)
        self.grade(test, *ballots)
        return test

    def verify(self, test, by=None):
        review.accept_agreeing(by or self.reviewer, test)
        review.verify(by or self.reviewer, test)
        return test

    def finish(self, test):
        return self.verify(self.ready_for_review(test))

    def issue(self, test, by=None):
        return reports.issue(by or self.signatory, test.sample.request, PASSWORD)


def cells(test):
    return list(test.cells.order_by("pk"))


def by_cell(test, values):
    """Values for the test's last cells, which for a test with stages are those of its last stage."""
    return {cell.pk: value for cell, value in zip(cells(test)[-len(values) :], values, strict=True)}


def run_jobs():
    """Those that are due, and those that they give rise to."""
    while job := due("quick").first():
        broker.get_actor(job.actor)(job.pk)


def browser(user=None):
    client = Browser()
    if user:
        client.force_login(user)
    return client


def api(user):
    client = APIClient()
    client.credentials(
        HTTP_AUTHORIZATION=f"Bearer {people.create_token(user, f'test {user.tokens.count()}')[1]}"
    )
    return client
