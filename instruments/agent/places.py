"""Which folder of the spool belongs to which instrument.

The file gives an instrument no name, and both its token and its options can change. So each folder
records who used it last, and goes to the instrument that is most like them.
"""

import json
import logging
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path

from instruments.agent import disk
from instruments.agent.bench_file import Instrument
from instruments.agent.spool import waiting_in

# Options outrank the token, since a token may have been pasted into the wrong table.
_LIKENESSES = ({"options", "token"}, {"options"}, {"token"})

log = logging.getLogger(__name__)


def find(spool: Path, instruments: Sequence[Instrument]) -> list[Path]:
    """A folder for each instrument, in order."""
    unclaimed = {path.parent: path.read_text("ascii").splitlines() for path in sorted(spool.glob("*/owner"))}
    owned = set(unclaimed)
    places: dict[int, Path] = {}
    for likeness in _LIKENESSES:
        for number, instrument in enumerate(instruments):
            traits = {line for trait, line in _traits(instrument).items() if trait in likeness}
            place = next((each for each, owner in unclaimed.items() if traits.issubset(owner)), None)
            if place and number not in places:
                places[number] = place
                del unclaimed[place]
    for number, instrument in enumerate(instruments):
        if number not in places:
            names = (spool / f"{instrument.adapter}-{suffix}" for suffix in count(1))
            places[number] = next(each for each in names if each not in owned)
            owned.add(places[number])
    for place in filter(waiting_in, unclaimed):
        log.warning("%s holds captures of an instrument that is not in the file. They are not sent.", place)
    return [places[number] for number in range(len(instruments))]


def claim(place: Path, instrument: Instrument) -> None:
    disk.write(place / "owner", (f"{line}\n".encode() for line in _traits(instrument).values()))


def _traits(instrument: Instrument) -> dict[str, str]:
    options = json.dumps([instrument.adapter, instrument.options], sort_keys=True, default=str)
    traits = {"options": options, "token": instrument.token}
    return {trait: f"{trait} {sha256(text.encode()).hexdigest()}" for trait, text in traits.items()}
