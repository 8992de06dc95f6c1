"""Everything that a report says, as data for its template. It follows ISO/IEC 17025:2017, 7.8."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from textwrap import wrap
from typing import Any

from django.utils import timezone
from django.utils.dateformat import format as format_date

from lims import VERSION
from lims.lab.models import Lab
from lims.refusals import Conflict
from lims.reports.models import Report
from lims.samples.models import Request, Sample
from lims.testing.models import Basis, Test
from lims.testing.queries import whole_sheets
from lims.testing.sheet import Line, Sheet

DECIDED = "Reviewer's decision"
Facts = list[tuple[str, str]]  # The template leaves out those that are empty.


def body(lab: Lab, request: Request, tests: Sequence[Test]) -> dict[str, Any]:
    """What a signatory approves: the same in a draft as in the issued report."""
    sheets = whole_sheets(tests)
    if any(test.started_at and timezone.localdate(test.started_at) < request.received_on for test in tests):
        raise Conflict(
            f"{request} says that its samples were received after they were tested. Correct the date."
        )
    return {
        "lab": {"name": lab.name, "address": lab.address},
        "simulated": any(test.sample.simulated for test in tests),
        "request": _request(request, sheets),
        "samples": [
            _sample(sample, list(its)) for sample, its in groupby(sheets, key=lambda sheet: sheet.test.sample)
        ],
        "statements": list(_statements(request, tests)),
    }


def particulars(body: dict[str, Any]) -> dict[str, str]:
    """All that a body states, under names that stay the same whichever of the tests it covers."""
    stated = {f"The lab's {name}": text for name, text in body["lab"].items()}
    stated |= {label: text for label, text in body["request"] if label != "Tested"}
    for sample in body["samples"]:
        facts = [("Colourway", sample["colourway"]), *sample["facts"]]
        for test in sample["tests"]:
            rows = [(label, " ".join(filter(None, cells))) for label, *cells in test["rows"]]
            facts += [
                (f"{test['method']} (test {test['id']}), {label}", text)
                for label, text in rows + test["facts"]
            ]
        stated |= {f"{sample['code']}, {label}": text for label, text in facts}
    return stated


def authorisation(report: Report) -> dict[str, Any]:
    return {
        "code": report.code,
        "revision": report.revision,
        "issued": _day(report.issued_at),
        "signatory": report.issued_by.name,
        "signed": format_date(timezone.localtime(report.issued_at), "j F Y, H:i T"),
        "trail": " ".join([str(report.trail_number), *wrap(report.trail_digest, 16)]),
        "version": VERSION,
    }


def _request(request: Request, sheets: Sequence[Sheet]) -> Facts:
    client = request.client
    return [
        ("Customer", "\n".join(filter(None, [client.name, client.address])) if client else "In-house"),
        ("Customer's reference †", request.reference),
        ("Request", request.code),
        ("Received", _day(request.received_on)),
        ("Tested", _period(sheets)),
        ("Sampling", request.sampling or "Not by this laboratory"),
    ]


def _sample(sample: Sample, sheets: Sequence[Sheet]) -> dict[str, Any]:
    return {
        "code": sample.code,
        "colourway": sample.colourway,
        "swatch": sample.swatch,
        "facts": [
            ("Fabric †", sample.fabric.name),
            ("Description †", sample.fabric.description),
            ("Condition on receipt", sample.condition),
        ],
        "tests": [_test(sheet) for sheet in sheets],
    }


def _test(sheet: Sheet) -> dict[str, Any]:
    test = sheet.test
    summaries = sheet.summaries
    rows = [_row(line) for line in sheet.lines if line.cell.block.report_cells]
    decided = {
        ", ".join(line.cell.axes.values())
        for line in sheet.lines
        if line.result and line.result.basis == Basis.REVIEWER
    }
    rows += [
        [part.label, part.text, DECIDED if part.label in decided else "Observed", ""]
        for part in summaries
        if not part.overall
    ]
    return {
        "id": test.pk,
        "method": test.method.designation,
        "title": test.definition.title,
        "summary": [(each.label, each.text) for each in summaries if each.overall],
        "rows": rows,
        "key": test.definition.key_to_results,
        "facts": [
            ("Conditions", "; ".join(f"{label}: {value}" for label, value in sheet.conditions)),
            ("Machine", test.machine.description if test.machine else ""),
            ("Instrument", _instruments(sheet)),
            ("Deviations", "\n".join(sheet.deviations) or "None"),
            ("Subcontracted", f"Yes, to {test.subcontractor}" if test.subcontractor else "No"),
            ("Tested", _period([sheet])),
            ("Verified", _verification(test)),
        ],
    }


def _row(line: Line) -> list[str]:
    computed, count = None if line.left_out else line.computed, len(line.grades)
    how = {
        Basis.PANEL: f"Visual: median of {count} assessors" if count > 1 else "Visual: one assessor",
        Basis.FORMULA: "Instrumental",
        Basis.TECHNICIAN: "" if line.left_out else "Observed",
        Basis.REVIEWER: f"{DECIDED} (panel: {line.median_text})" if line.median else DECIDED,
    }
    instrumental = (
        f"{computed.text} ({computed.provenance['value']:.2f}, {computed.provenance['formula']})"
        if computed
        else ""
    )
    return [
        line.cell.label,
        line.result_text,
        how[Basis(line.result.basis)] if line.result else "",
        instrumental,
    ]


def _instruments(sheet: Sheet) -> str:
    sources = [line.computed.provenance for line in sheet.lines if line.computed and not line.left_out]
    described = (
        "; ".join(
            filter(
                None,
                [
                    each["tested"]["instrument"],
                    each["tested"]["geometry"],
                    f"{each['illuminant']}/{each['observer']}°",
                ],
            )
        )
        for each in sources
    )
    return "\n".join(dict.fromkeys(described))


def _verification(test: Test) -> str:
    verified = (
        f"{test.verified_by.name}, {_day(test.verified_at)}" if test.verified_by and test.verified_at else ""
    )
    return verified if test.independent_review else f"{verified}. Independent review was turned off."


def _statements(request: Request, tests: Sequence[Test]) -> Iterator[str]:
    yield "The results relate only to the items tested" + ("." if request.sampling else ", as received.")
    yield "† Information supplied by the customer, for which the laboratory is not responsible."
    where = (
        "Except where marked as subcontracted, the" if any(test.subcontractor for test in tests) else "The"
    )
    yield f"{where} tests were done at the laboratory's address above."
    if not all(test.independent_review for test in tests):
        yield "Independent review was turned off: results may have been verified by their tester."
    yield "This report makes no statement of conformity, so no decision rule applies."
    yield "It may be reproduced only in full. Swatches are indicative, and not for judging colour."


def _period(sheets: Sequence[Sheet]) -> str:
    moments = [
        moment for sheet in sheets for moment in (sheet.test.started_at, sheet.test.submitted_at) if moment
    ]
    moments += [panel.closed_at for sheet in sheets for panel in sheet.panels if panel.closed_at]
    return " to ".join(dict.fromkeys([_day(min(moments)), _day(max(moments))]))


def _day(when: date) -> str:
    return format_date(timezone.localtime(when) if isinstance(when, datetime) else when, "j F Y")
