"""The demo's requests, one at each stage of work."""

import secrets

from django.conf import settings
from django.db import transaction

from lims.demo.day import ABRASION, RUBBING, WASHING, Day
from lims.demo.equipment import equip
from lims.folder import write_secret
from lims.reports.services import issue
from lims.samples.models import Client, Fabric


@transaction.atomic
def build_demo_lab() -> None:
    day = Day("-".join(secrets.token_hex(2) for _ in range(3)))
    equip(day.manager, day.technician)

    mill = Client(name="Przykładowa Tkalnia Łódź", address="ul. Przykładowa 1\n90-001 Łódź, Poland")
    twill = Fabric(name="Workwear twill 3/1", construction="woven", fibres="100 % cotton", mass_per_area=280)
    reported = day.receive(mill, twill, ["Navy", "Bottle green"], [RUBBING, WASHING, ABRASION], days_ago=9)
    for test in reported:
        day.finish(test)
    issue(day.signatory, reported[0].sample.request, day.password)

    mill = Client(name="Örnek İplik ve Boya A.Ş.", address="Örnek Sokağı 2\n16000 Bursa, Türkiye")
    jersey = Fabric(
        name="Single jersey 30/1",
        construction="knitted",
        fibres="95 % cotton, 5 % elastane",
        mass_per_area=165,
    )
    for test in day.receive(mill, jersey, ["Scarlet", "Royal blue", "Mustard"], [RUBBING], days_ago=4):
        day.finish(test)

    mill = Client(name="示例纺织有限公司", address="示例路3号\n312000 绍兴, 中国")
    poplin = Fabric(
        name="Shirting poplin 40s", construction="woven", fibres="100 % cotton", mass_per_area=120
    )
    agreed, disputed, split, waiting = day.receive(
        mill, poplin, ["Teal", "Burgundy", "Black", "Plum"], [RUBBING], days_ago=3
    )
    for test in (agreed, disputed, split, waiting):
        day.measure(test)
    day.submit(agreed, [0], [0], [0, -0.5])
    day.submit(disputed, [0, 0, -1, 0], [0, 0, -1, 0], [0, 0, -0.5, 0])
    day.submit(split, [0], [0, 0, 0, -0.5], [0, 0, 0, 0.5])
    day.submit(waiting)

    mill = Client(name="Example Upholstery Ltd", address="4 Example Road\nSample Town")
    canvas = Fabric(
        name="Upholstery canvas", construction="woven", fibres="55 % linen, 45 % cotton", mass_per_area=410
    )
    tests = day.receive(mill, canvas, ["Rust", "Olive", "Charcoal"], [RUBBING, ABRASION], days_ago=1)
    day.measure(tests[0])
    day.abrade(tests[3], (4000, 30_000, 30_000), until=8000)

    write_secret(settings.FOLDER.demo_password, day.password.encode())
