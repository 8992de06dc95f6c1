"""A file arrives, and is read."""

from bisect import bisect_right
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile

from instruments.formats import MAX_BYTES
from lims.audit.trail import Trail, audited
from lims.captures.contents import Contents, apply_settings, contents_of
from lims.captures.models import Capture, Spectrum, State
from lims.equipment.models import Equipment, Kind
from lims.equipment.queries import bar, bar_after
from lims.files.queries import opened
from lims.files.services import keep, register, store
from lims.jobs.actor import finishing, job_actor
from lims.jobs.models import UNFINISHED, Job, Queue
from lims.lab.models import Role, User
from lims.refusals import Conflict, Refused

UPLOADABLE = {Kind.SPECTROPHOTOMETER: "Colour file", Kind.CAMERA: "Raw photo", Kind.OCT: "OCT scan"}
READ_SECONDS = 300


def upload(
    by: User,
    name: str,
    content: "bytes | File[Any]",
    kind: str = Kind.SPECTROPHOTOMETER,
    equipment: Equipment | None = None,
) -> tuple[Capture, bool]:
    """The capture, and whether it is new. A colour file is read at once, and a photo or scan by a job."""
    by.require(Role.TECHNICIAN)
    kind = equipment.kind if equipment else kind
    if kind not in UPLOADABLE:
        raise Refused(f"Files from a {Kind(kind).label.lower()} cannot be uploaded.", "equipment")
    source, contents = ContentFile(content) if isinstance(content, bytes) else content, None
    if kind == Kind.SPECTROPHOTOMETER:
        contents = contents_of(BytesIO(source.read(MAX_BYTES + 1)), kind, equipment)
        if contents.state == State.REFUSED:
            raise Refused(f"{name}: {contents.facts['cause']}", "file")
        equipment = equipment or _named_in(contents.spectra)
    kept = keep(name, source)
    with audited(by, "Uploaded an instrument file") as trail:
        file = register(trail, kept)
        if known := same_file(file.pk, kind):
            return known, False
        capture = Capture(
            file=file, name=name, kind=kind, equipment=equipment, operator=by, at=trail.now, uploaded=True
        )
        capture.barred = bar(equipment) if equipment and not capture.is_colour else ""
        trail.create(capture)
        if contents:
            record(trail, capture, contents)
        else:
            queue_reading(capture)
    return capture, True


def read_again(by: User, capture: Capture, equipment: Equipment | None = None) -> None:
    """After its instrument's settings were filled in. An upload that named no instrument may be given one."""
    with audited(by.require(Role.TECHNICIAN), "Had the file read again") as trail:
        capture.refresh_from_db()
        if Job.objects.filter(subject=capture.key, state__in=UNFINISHED).exists():
            raise Conflict(f"{capture} is being read.")
        if capture.spectra.exists() or capture.attachments.filter(superseded=False).exists():
            raise Conflict(
                f"{capture} has given its measurements. Clear a scan from its place to read it again."
            )
        if equipment and not capture.equipment:
            if equipment.kind != capture.kind:
                raise Refused(f"{equipment} does not make files of this kind.", "equipment")
            trail.update(capture, equipment=equipment, barred=bar(equipment, capture.at))
        trail.update(capture, state=State.UNREAD, cause="", in_inbox=True, preview=None)
        queue_reading(capture)


def queue_reading(capture: Capture) -> None:
    read_capture.enqueue(f"Read {capture}", capture.key, capture=capture.pk)


@job_actor(Queue.QUICK, seconds=READ_SECONDS)
def read_capture(job: Job) -> None:
    capture, contents = read_for(job)
    with finishing(job), audited(None, "Read the file") as trail:
        record(trail, capture, contents)


def read_for(job: Job) -> tuple[Capture, Contents]:
    capture = Capture.objects.select_related("file", "equipment").get(pk=job.parameters["capture"])
    with opened(capture.file) as stream:
        return capture, contents_of(stream.file, capture.kind, capture.equipment)  # type: ignore[arg-type]


def record(trail: Trail, capture: Capture, contents: Contents) -> None:
    """Save what was read. Of a file sent again as it grows, `contents` keeps only what is new."""
    capture.refresh_from_db()
    facts: dict[str, Any] = {"state": State.READ, "cause": ""} | contents.facts
    facts["simulated"] = capture.simulated or facts.get("simulated", False)
    if contents.preview:
        extension, picture = contents.preview
        facts["preview"] = store(trail, f"preview-{capture.pk}.{extension}", picture)
    if capture.equipment:
        apply_settings(contents.spectra, capture.equipment)
    if capture.is_colour and contents.state == State.READ and not capture.uploaded:
        _drop_known_spectra(capture, contents)
        facts["refusals"] = _new_refusals(capture, facts["refusals"])
        facts["in_inbox"] = bool(contents.spectra or facts["refusals"])
    for spectrum, barred in zip(contents.spectra, _bars(capture, contents.spectra), strict=True):
        spectrum.capture, spectrum.barred = capture, barred
        spectrum.simulated |= capture.simulated
    trail.update(capture, **facts)
    trail.create_all(contents.spectra)


def same_file(file: int, kind: str) -> Capture | None:
    return Capture.objects.filter(file=file, kind=kind).exclude(layout__forgotten=True).first()


def _named_in(spectra: Sequence[Spectrum]) -> Equipment | None:
    serials = {spectrum.serial for spectrum in spectra} - {""}
    return (
        Equipment.objects.filter(kind=Kind.SPECTROPHOTOMETER, serial__in=serials).first()
        if len(serials) == 1
        else None
    )


def _drop_known_spectra(capture: Capture, contents: Contents) -> None:
    """With no time to tell them apart, equal values are the same reading only under the same names."""
    fingerprints = [spectrum.fingerprint for spectrum in contents.spectra]
    earlier = Spectrum.objects.filter(capture__equipment=capture.equipment, fingerprint__in=fingerprints)
    named = set(
        earlier.exclude(capture__layout__forgotten=True).values_list("fingerprint", "name", "capture__name")
    )
    known = {fingerprint for fingerprint, *_ in named}
    contents.spectra = [
        each
        for each in contents.spectra
        if not (
            each.fingerprint in known
            if each.measured_at
            else (each.fingerprint, each.name, capture.name) in named
        )
    ]
    contents.echoes = [each for each in contents.spectra if each.fingerprint in known]


def _new_refusals(capture: Capture, refusals: list[Any]) -> list[Any]:
    versions = Capture.objects.filter(equipment=capture.equipment, name=capture.name).exclude(refusals=[])
    reported = [refusal for listed in versions.values_list("refusals", flat=True) for refusal in listed]
    return [each for each in refusals if each not in reported]


def _bars(capture: Capture, spectra: Sequence[Spectrum]) -> list[str]:
    """A file may come long after its readings, so each is judged at its own time, if the checks reach it."""
    equipment = capture.equipment
    if equipment is None:
        return [""] * len(spectra)
    checks = list(equipment.checks.filter(at__lte=capture.at).order_by("at", "pk"))
    times = [check.at for check in checks]
    bars = []
    for spectrum in spectra:
        at = spectrum.measured_at
        at = at if at and times and times[0] <= at <= capture.at else capture.at
        bars.append(bar_after(equipment, checks[bisect_right(times, at) - 1] if checks else None, at))
    return bars
