"""Simulated OCT scans of a plain weave with a few raised fibres. They look right; they model no optics."""

from io import BytesIO

import numpy as np
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset

from analysis.arrays import Floats, floats
from instruments.measurements import SIMULATOR

SHAPE = (48, 160, 128)  # B-scans, depth, columns
SPACING = (40.0, 12.0, 25.0)  # µm

_SURFACE = 1400  # µm of air above the cloth
_YARN = 400  # µm from one to the next
_CRIMP = 60  # µm by which a yarn rises and dips
_PENETRATION = 170  # µm in which the signal falls to 1/e
_FIBRE = 22  # µm in radius, as the beam blurs it
_AIR, _CLOTH = 14, 190  # greys


def scan(number: int) -> bytes:
    """A multi-frame Ophthalmic Tomography DICOM. The same number gives the same file."""
    random = np.random.default_rng(number)
    signal = np.maximum(_weave(random), _fibres(random))
    speckle = random.gamma(12, 1 / 12, SHAPE)
    voxels = np.clip((_AIR + (_CLOTH - _AIR) * signal) * speckle, 0, 255).astype(np.uint8)
    return _dicom(voxels.tobytes(), number)


def _weave(random: np.random.Generator) -> Floats:
    y, z, x = (axis * step for axis, step in zip(np.indices(SHAPE, sparse=True), SPACING, strict=True))
    weft, warp = (np.sin(np.pi * along / _YARN + random.uniform(0, 2 * np.pi)) for along in (y, x))
    tilt = random.uniform(-0.015, 0.015) * (x - x.mean())
    below = z - (_SURFACE + tilt - _CRIMP * (np.abs(weft * warp) + 0.4 * weft * warp))
    return floats(np.where(below >= 0, np.exp(-np.abs(below) / _PENETRATION), 0))


def _fibres(random: np.random.Generator) -> Floats:
    """Loops that leave the surface and return. Each stays near one B-scan, and one is in the middle."""
    signal = np.zeros(SHAPE)
    z, x = np.indices(SHAPE[1:]) * np.array(SPACING[1:])[:, None, None]
    for b_scan in [SHAPE[0] // 2, *random.integers(1, SHAPE[0] - 1, random.integers(3, 9))]:
        middle, half_width, height = random.uniform((400, 120, 200), (x.max() - 400, 350, 800))
        across, up = (x - middle) / half_width, (_SURFACE - z) / height
        radius = np.hypot(across, up)
        slope = np.hypot(across / half_width, up / height)  # turns the radius into µm from the ellipse
        distance = np.abs(radius - 1) * radius / np.maximum(slope, 1e-9)
        loop = 0.8 * np.exp(-0.5 * (distance / _FIBRE) ** 2) * (up > 0) * (radius > 0.5)
        near = signal[b_scan - 1 : b_scan + 2]
        np.maximum(near, loop, out=near)
    return signal


def _dicom(pixels: bytes, number: int) -> bytes:
    def new_uid(role: str) -> uid.UID:
        return uid.generate_uid(entropy_srcs=[SIMULATOR, role, str(number)])

    between_b_scans, in_depth, between_columns = (step / 1000 for step in SPACING)
    measures = _item(PixelSpacing=[in_depth, between_columns], SliceThickness=between_b_scans)
    dataset = _item(
        SOPClassUID=uid.OphthalmicTomographyImageStorage,
        SOPInstanceUID=new_uid("instance"),
        StudyInstanceUID=new_uid("study"),
        SeriesInstanceUID=new_uid("series"),
        Modality="OPT",
        Manufacturer=SIMULATOR,
        InstanceNumber=1,
        NumberOfFrames=SHAPE[0],
        Rows=SHAPE[1],
        Columns=SHAPE[2],
        SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2",
        BitsAllocated=8,
        BitsStored=8,
        HighBit=7,
        PixelRepresentation=0,
        SharedFunctionalGroupsSequence=[_item(PixelMeasuresSequence=[measures])],
        PerFrameFunctionalGroupsSequence=[
            _item(FrameContentSequence=[_item(StackID="1", InStackPositionNumber=frame + 1)])
            for frame in range(SHAPE[0])
        ],
        PixelData=pixels,
    )
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    file = BytesIO()
    dataset.save_as(file, enforce_file_format=True)
    return file.getvalue()


def _item(**elements: object) -> Dataset:
    item = Dataset()
    for keyword, value in elements.items():
        setattr(item, keyword, value)
    return item
