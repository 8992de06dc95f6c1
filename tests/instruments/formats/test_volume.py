import struct
import subprocess
import sys
import tracemalloc
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
import tifffile
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid

from instruments import UnreadableFileError
from instruments.formats import volume
from instruments.formats.volume_axes import AXES
from instruments.simulators.oct import scan

VOXELS = np.random.default_rng(0).integers(0, 256, (12, 6, 8), np.uint8)
WORDS = VOXELS.astype(np.uint16)
SETTINGS = {"spacing": (30, 5, 20), "axes": "rows-top"}
OPT = uid.OphthalmicTomographyImageStorage


def item(**elements):
    dataset = Dataset()
    dataset.update(elements)
    return dataset


def dicom(frames=VOXELS, syntax=uid.ExplicitVRLittleEndian, bare=False, **elements):
    dataset = item(SOPClassUID=uid.MultiFrameGrayscaleWordSecondaryCaptureImageStorage, SOPInstanceUID="1.2")
    dataset.set_pixel_data(frames, "MONOCHROME2", 8 * frames.itemsize, generate_instance_uid=False)
    if syntax.is_compressed:
        dataset.compress(syntax)
    if not syntax.is_little_endian:
        dataset.PixelData = frames.byteswap().tobytes()
    dataset.update(elements)
    dataset.file_meta = FileMetaDataset()
    if not bare:
        dataset.file_meta.TransferSyntaxUID = syntax
    file = BytesIO()
    encoding = {"implicit_vr": syntax.is_implicit_VR, "little_endian": syntax.is_little_endian}
    dataset.save_as(file, enforce_file_format=not bare, **encoding)
    return file.getvalue()


def measures(**elements):
    return item(PixelMeasuresSequence=[item(**elements)])


def numbered(numbers):
    groups = [item(FrameContentSequence=[item(InStackPositionNumber=int(number))]) for number in numbers]
    return {"PerFrameFunctionalGroupsSequence": groups}


def placed(millimetres):
    positions = [item(ImagePositionPatient=[1, round(float(at), 3), 2]) for at in millimetres]
    return {"PerFrameFunctionalGroupsSequence": [item(PlanePositionSequence=[at]) for at in positions]}


def tiff(frames=VOXELS, **options):
    file = BytesIO()
    tifffile.imwrite(file, frames, **{"photometric": "minisblack"} | options)
    return file.getvalue()


def zipped(members, compression=ZIP_DEFLATED):
    file = BytesIO()
    with ZipFile(file, "w", compression) as archive:
        for name in sorted(members):  # so that 10 comes before 2
            archive.writestr(name, members[name])
    return file.getvalue()


def tiff_slices(without=None):
    return {f"scan 7/b{n}.tif": tiff(frame) for n, frame in enumerate(VOXELS) if n != without}


def dicom_slices(without=None):
    return {f"{99 - n}": dicom(frame, InstanceNumber=n + 1) for n, frame in enumerate(VOXELS) if n != without}


def read(data, **settings):
    return volume.read(BytesIO(data), **settings)


def cases(**table):
    """Parameters named by their keys, since a file's bytes make a poor name."""
    return [pytest.param(*(row if isinstance(row, tuple) else [row]), id=name) for name, row in table.items()]


SHUFFLED = np.random.default_rng(1).permutation(12)
CLUTTER = {"notes.txt": b"Dry", "__MACOSX/scan 7/._b1.tif": b"\0\5", "DICOMDIR": bytes(128) + b"DICM"}
SAME_VOLUME = cases(
    explicit=dicom(),
    implicit=dicom(syntax=uid.ImplicitVRLittleEndian),
    big_endian=dicom(WORDS << 8, uid.ExplicitVRBigEndian),
    run_length=dicom(syntax=uid.RLELossless),
    no_preamble_explicit=dicom(bare=True),
    no_preamble_implicit=dicom(syntax=uid.ImplicitVRLittleEndian, bare=True),
    no_preamble_but_meta=dicom()[132:],
    monochrome1=dicom(255 - VOXELS, PhotometricInterpretation="MONOCHROME1"),
    sixteen_bits=dicom(WORDS * 257),
    twelve_bits=dicom(WORDS * 16 + 15, BitsStored=12, HighBit=11),
    signed=dicom((WORDS.astype(np.int16) - 128) * 16, BitsStored=12, HighBit=11),
    stack_order=dicom(VOXELS[SHUFFLED], **numbered(SHUFFLED + 1)),
    position_order=dicom(VOXELS[np.r_[0, 5:0:-1, 6:12]], **placed(np.r_[0, 5:0:-1, 6:12] * -0.03)),
    tiff=tiff(),
    big_tiff=tiff(WORDS * 257, bigtiff=True, byteorder=">"),
    lzw=tiff(compression="lzw"),
    tiled=tiff(compression="zlib", tile=(16, 16)),
    white_is_zero=tiff(255 - VOXELS, photometric="miniswhite"),
    ome_twelve_bits=tiff(WORDS * 16, ome=True, metadata={"axes": "ZYX", "SignificantBits": 12}),
    zipped_tiffs=zipped(tiff_slices() | CLUTTER),
    zipped_dicoms=zipped(dicom_slices()),
    zipped_unnumbered_dicoms=zipped({f"{n}.dcm": dicom(frame) for n, frame in enumerate(VOXELS)}),
    zipped_series_each=zipped({f"{n}": dicom(at, SeriesInstanceUID=f"1.{n}") for n, at in enumerate(VOXELS)}),
    zipped_with_times=zipped({f"{7 * n + 100}_{n}.tif": tiff(frame) for n, frame in enumerate(VOXELS)}),
    zipped_whole=zipped({"scan.dcm": dicom()}),
)


@pytest.mark.parametrize("data", SAME_VOLUME)
def test_every_way_of_storing_a_volume_gives_the_same_voxels(data):
    found = read(data, **SETTINGS)
    np.testing.assert_array_equal(found.voxels, VOXELS, strict=True)
    assert found.spacing == (30, 5, 20)
    assert not found.simulated


def test_a_dim_scan_is_not_stretched():
    assert read(dicom(np.full((2, 2, 2), 1024, np.uint16)), **SETTINGS).voxels.max() == 4


STORED = {
    "rows-top": (VOXELS, (30, 5, 20)),
    "rows-bottom": (VOXELS[:, ::-1], (30, 5, 20)),
    "columns-left": (VOXELS.swapaxes(1, 2), (30, 20, 5)),
    "columns-right": (VOXELS.swapaxes(1, 2)[..., ::-1], (30, 20, 5)),
    "frames-first": (VOXELS.swapaxes(0, 1), (5, 30, 20)),
    "frames-last": (VOXELS.swapaxes(0, 1)[::-1], (5, 30, 20)),
}


@pytest.mark.parametrize("axes", AXES)
def test_axes_turn_both_the_voxels_and_the_files_spacing(axes):
    frames, spacing = STORED[axes]
    between, *within = (step / 1000 for step in spacing)
    found = read(dicom(frames.copy(), SpacingBetweenSlices=between, PixelSpacing=within), axes=axes)
    np.testing.assert_array_equal(found.voxels, VOXELS)
    assert found.voxels.flags.c_contiguous
    assert found.spacing == (30, 5, 20)
    assert read(tiff(frames), spacing=(1, 2, 3), axes=axes).spacing == (1, 2, 3)


PIXEL = {"PixelSpacing": [0.0054, 0.01]}
OME = {"axes": "ZYX", "PhysicalSizeZ": 0.04, "PhysicalSizeZUnit": "mm", "PhysicalSizeY": 5.4}


@pytest.mark.parametrize(
    "data",
    cases(
        top_level=dicom(**PIXEL, SpacingBetweenSlices=0.04, SliceThickness=9),
        shared=dicom(SharedFunctionalGroupsSequence=[measures(**PIXEL, SliceThickness=0.04)]),
        per_frame=dicom(PerFrameFunctionalGroupsSequence=[measures(**PIXEL, SliceThickness=0.04)] * 12),
        positions=dicom(**PIXEL, SliceThickness=9, **placed(0.04 * np.arange(12))),
        placeholder_positions=dicom(**PIXEL, SliceThickness=0.04, **placed([0] * 12)),
        imagej=tiff(
            imagej=True, resolution=(1 / 10, 1 / 5.4), metadata={"axes": "ZYX", "spacing": 40, "unit": "um"}
        ),
        ome=tiff(ome=True, metadata=OME | {"PhysicalSizeX": 10}),
    ),
)
def test_the_files_spacing_comes_before_the_setting(data):
    found = read(data, **SETTINGS)
    assert found.spacing == pytest.approx((40, 5.4, 10))
    assert found.details["Spacing from"] == "The file"


def test_the_settings_fill_in_only_what_is_missing():
    found = read(dicom(SOPClassUID=OPT, **PIXEL, SliceThickness=0), spacing=(30, 5, 20), axes="frames-last")
    assert found.details == {
        "Size": "12 B-scans × 6 deep × 8 columns",
        "Spacing": "30 × 5.4 × 10 µm",
        "Spacing from": "The settings between B-scans; otherwise the file",
        "Bits": "8",
        "Axes": "Frames are B-scans, with the air at the top",
        "Axes from": "The file",
    }


TRANSVERSE = item(OphthalmicFrameLocationSequence=[item(OphthalmicImageOrientation="TRANSVERSE")])


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    cases(
        neither=(dicom(), {}, "Fill in Axes and Spacing"),
        axes=(dicom(), {"spacing": (1, 1, 1)}, "Fill in Axes in"),
        transverse=(dicom(SOPClassUID=OPT, SharedFunctionalGroupsSequence=[TRANSVERSE]), {}, "Fill in Axes"),
        one_spacing=(dicom(SOPClassUID=OPT, **PIXEL), {}, "no spacing between B-scans. Fill in Spacing"),
        dots_an_inch=(tiff(resolution=(72, 72)), {"axes": "rows-top"}, "in depth or between columns"),
    ),
)
def test_nothing_has_a_silent_default(data, settings, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data, **settings)


@pytest.mark.parametrize("wrong", [{"axes": "up"}, {"spacing": (1, 0, 1)}, {"spacing": (1, np.nan, 1)}])
def test_impossible_settings_are_an_error(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        read(dicom(), **SETTINGS | wrong)


def declaring_size(archive, size):
    at = archive.index(b"PK\1\2") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


TWO_SPACINGS = [measures(PixelSpacing=[1, 1]), measures(PixelSpacing=[1, 2])]
TWO_SERIES = {f"{n}": dicom(VOXELS[n], SeriesInstanceUID=f"1.{n // 2}") for n in range(4)}


@pytest.mark.parametrize(
    ("data", "cause"),
    cases(
        empty=(b"", "empty"),
        text=(b"depth,grey\n", "not DICOM, TIFF or a ZIP"),
        one_slice=(dicom(VOXELS[0]), "one slice"),
        huge=(dicom(Rows=8000, Columns=8000), "limit"),
        endless=(dicom(NumberOfFrames=2_000_000_000), "limit"),
        larger_than_it_is=(dicom(Rows=4000, Columns=4000), "cut off"),
        smaller_than_it_is=(dicom(NumberOfFrames=11), "does not fit"),
        fewer_packed_frames=(dicom(syntax=uid.RLELossless, NumberOfFrames=13), "damaged"),
        deflated=(dicom(syntax=uid.DeflatedExplicitVRLittleEndian), "uncompressed"),
        colour=(dicom(PhotometricInterpretation="PALETTE COLOR"), "in colour"),
        deep=(dicom(BitsAllocated=32, BitsStored=32), "8 or 16 bits"),
        high_bits=(dicom(WORDS, BitsStored=12), "low bits"),
        beyond_its_bits=(dicom(WORDS * 257, BitsStored=12, HighBit=11), "beyond its 12 bits"),
        missing_frame=(dicom(VOXELS[:3], **numbered([1, 2, 4])), "Slice 3 is missing"),
        repeated_frame=(dicom(VOXELS[:3], **numbered([1, 2, 2])), "Slice 2 is there twice"),
        undescribed_frame=(dicom(**numbered([1, 2])), "describes 2"),
        gap_in_positions=(dicom(VOXELS[:3], **placed([0, 1, 3])), "uneven"),
        two_spacings=(dicom(VOXELS[:2], PerFrameFunctionalGroupsSequence=TWO_SPACINGS), "differ in spacing"),
        colour_tiff=(tiff(VOXELS[..., :3], photometric="rgb"), "in colour"),
        float_tiff=(tiff(VOXELS.astype(np.float32)), "whole numbers"),
        hyperstack=(tiff(VOXELS.reshape(6, 2, 6, 8), imagej=True), "several channels"),
        short_stack=(tiff(description="ImageJ=1\nslices=13", metadata=None), "declares 13 slices"),
        missing_tiff=(zipped(tiff_slices(without=9)), "Slice 9 is missing"),
        missing_dicom=(zipped(dicom_slices(without=9)), "Slice 10 is missing"),
        spoilt_last_slice=(zipped(tiff_slices() | {"scan 7/b12.tif": b""}), "b12.tif: The file is empty"),
        odd_slice=(zipped(tiff_slices() | {"scan 7/b12.tif": tiff(WORDS[0])}), "slices differ"),
        stray_picture=(zipped(tiff_slices() | {"preview.tif": tiff(VOXELS[0])}), "their order"),
        two_volumes=(zipped({"1.dcm": dicom(), "2.dcm": dicom()}), "more than one scan"),
        two_series=(zipped(TWO_SERIES), "more than one scan"),
        no_slices=(zipped({"inner.zip": zipped(tiff_slices())}), "no DICOM or TIFF"),
        expands=(declaring_size(zipped({"a.dcm": dicom()}), 2**31), "unpacks to more than"),
        expands_unannounced=(declaring_size(zipped({"a.dcm": dicom() + bytes(10**6)}), 2000), "damaged"),
        bzip2=(zipped(tiff_slices(), ZIP_BZIP2), "not Deflate"),
    ),
)
def test_refusals(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data, **SETTINGS)


def paged_tiff():
    """Each page's tags are beside its pixels, so a cut between pages leaves a sound-looking file."""
    file = BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for frame in VOXELS[:4]:
            writer.write(frame, metadata=None)
    return file.getvalue()


CONTAINERS = cases(
    dicom=dicom(VOXELS[:4], **numbered([2, 1, 3, 4]), **PIXEL),
    run_length=dicom(VOXELS[:4], uid.RLELossless),
    tiff=paged_tiff(),
    zip=zipped({f"{n}.tif": tiff(VOXELS[n]) for n in range(4)}),
)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("data", CONTAINERS)
def test_a_file_cut_anywhere_is_refused(data):
    for length in range(1, len(data) - 8, 7):  # The last bytes of a compressed DICOM hold no pixels.
        with pytest.raises(UnreadableFileError):
            read(data[:length], **SETTINGS)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("data", CONTAINERS)
def test_a_damaged_file_is_refused_or_gives_a_volume(data):
    random = np.random.default_rng(0)
    for _ in range(100):
        damaged = bytearray(data)
        damaged[random.integers(len(data))] = random.integers(256)
        with suppress(UnreadableFileError):
            found = read(bytes(damaged), **SETTINGS)
            assert found.voxels.ndim == 3
            assert found.preview().startswith(b"\x89PNG")


@pytest.mark.parametrize("write", [dicom, tiff])
def test_memory_stays_near_one_eight_bit_copy(write):
    frames = np.zeros((200, 256, 256), np.uint16)
    file = BytesIO(write(frames))
    tracemalloc.start()
    try:
        volume.read(file, spacing=(1, 1, 1), axes="columns-right")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1.5 * frames.size


@pytest.mark.parametrize(("spacing", "size"), [((1, 5, 20), (32, 6)), ((1, 1, 250), (1000, 3))])
def test_the_preview_is_the_middle_b_scan_in_true_proportion(spacing, size):
    frames = np.zeros((3, 6, 8), np.uint8)
    frames[1] = 200
    preview = Image.open(BytesIO(read(dicom(frames), spacing=spacing, axes="rows-top").preview()))
    assert (preview.format, preview.size, preview.getextrema()) == ("PNG", size, (200, 200))


def test_a_form_can_list_the_axes_without_the_readers():
    code = "import sys, instruments.formats.volume_axes; print({'pydicom', 'tifffile'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_setting_can_say_that_an_ophthalmic_file_has_its_air_at_the_bottom():
    upright, flipped = (volume.read(BytesIO(scan(1)), axes=axes) for axes in ("", "rows-bottom"))
    assert np.array_equal(flipped.voxels, upright.voxels[:, ::-1])
