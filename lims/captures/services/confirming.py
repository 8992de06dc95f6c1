"""An operator's word for what a file left out."""

from collections.abc import Sequence

from lims.audit.trail import audited
from lims.captures.models import MAYBE_VIEWING, VIEWING, Capture, Spectrum
from lims.equipment.models import Specular
from lims.lab.models import Role, User
from lims.refusals import Conflict, Refused, require_reason


def confirm_specular(by: User, spectra: Sequence[Spectrum], specular: str, reason: str = "") -> None:
    with audited(by.require(Role.TECHNICIAN), "Confirmed the measuring geometry", reason) as trail:
        for spectrum in spectra:
            spectrum.refresh_from_db()
            if spectrum.specular == specular:
                continue
            if spectrum.specular and not spectrum.specular_confirmed_by_id:
                raise Refused(f"The file says that {spectrum} is {spectrum.specular}.", "specular")
            if spectrum.specular:
                if any(
                    uses.filter(superseded=False).exists() for uses in (spectrum.assignments, spectrum.shades)
                ):
                    raise Conflict(
                        f"{spectrum} is in use as {spectrum.specular}. Unassign it first.", "specular"
                    )
                require_reason(reason, f"change {spectrum} from {spectrum.specular}")
            trail.update(spectrum, specular=Specular(specular), specular_confirmed_by=by)


def confirm_viewing(by: User, capture: Capture) -> None:
    """That its CIELAB values, whose illuminant it does not state, are under D65 and the 10° observer."""
    with audited(by.require(Role.TECHNICIAN), "Confirmed the illuminant and observer") as trail:
        for spectrum in capture.spectra.filter(viewing__in=MAYBE_VIEWING):
            trail.update(spectrum, viewing=VIEWING)
