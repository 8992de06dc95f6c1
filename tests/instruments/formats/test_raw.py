import struct
from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
import tifffile
from PIL import Image

from instruments import UnreadableFileError
from instruments.formats import raw, raw_header

BLACK, WHITE = 500, 10500
EXPOSURE = [("ExposureTime", "2I", 1, (10, 200)), ("FNumber", "2I", 1, (56, 10)), (34855, "H", 1, 100)]


def mosaic(red, green, blue, height=32, width=48):
    return np.tile(np.array([[red, green], [green, blue]], np.uint16), (height // 2, width // 2))


def dng(counts, *extra, thumbnail=False, black=(BLACK,) * 4):
    camera = [("Make", "s", 0, "Acme"), ("Model", "s", 0, "Acme 1"), ("DNGVersion", "B", 4, (1, 4, 0, 0))]
    sensor = [
        ("CFARepeatPatternDim", "H", 2, (2, 2)),
        ("CFAPattern", "B", 4, (0, 1, 1, 2)),
        ("BlackLevelRepeatDim", "H", 2, (2, 2)),
        ("BlackLevel", "H", 4, black),
        ("WhiteLevel", "H", 1, WHITE),
    ]
    file = BytesIO()
    with tifffile.TiffWriter(file) as tiff:
        if thumbnail:
            tiff.write(np.zeros((8, 8, 3), np.uint8), subfiletype=1, subifds=1, extratags=[*camera, *extra])
        else:
            sensor += [*camera, *extra]
        tiff.write(counts, photometric="cfa", metadata=None, extratags=sensor)
    return file.getvalue()


def read(data):
    return raw.read(BytesIO(data))


def picture(kind):
    file = BytesIO()
    Image.new("RGB", (32, 32)).save(file, kind)
    return file.getvalue()


def overwrite(data, **tags):
    file = BytesIO(data)
    with tifffile.TiffFile(file) as tiff:
        for name, value in tags.items():
            tiff.pages.first.tags[name].overwrite(value)
    return file.getvalue()


@pytest.mark.parametrize("thumbnail", [False, True])
def test_values_run_from_black_to_saturation_whatever_the_white_balance(thumbnail):
    balance = ("AsShotNeutral", "2I", 3, (1, 2, 1, 1, 2, 3))
    photo = read(dng(mosaic(1500, 8500, 3000), balance, thumbnail=thumbnail))
    assert (photo.linear.shape, photo.linear.dtype) == ((32, 48, 3), np.float32)
    assert np.allclose(photo.linear, (0.1, 0.8, 0.25))


def test_each_colour_has_its_own_black():
    photo = read(dng(mosaic(5500, 5750, 6000), black=(500, 1000, 1000, 1500)))
    assert np.allclose(photo.linear, 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_every_photosite_keeps_its_value(seed):
    random = np.random.default_rng(seed)
    counts = random.integers(0, random.integers(1000, 16000), (32, 48), np.uint16)
    linear = read(dng(counts, ("Orientation", "H", 1, 6))).linear
    sensed = np.take_along_axis(linear, mosaic(0, 1, 2)[..., None], axis=2)[..., 0]
    assert np.allclose(sensed, np.clip((counts - 500.0) / 10000, 0, 1))


def test_details():
    photo = read(dng(mosaic(WHITE, 600, 600), *EXPOSURE))
    assert photo.details == {
        "Camera": "Acme 1",
        "ISO": "100",
        "Exposure": "1/20 s",
        "Aperture": "f/5.6",
        "Size": "48 × 32 px",
        "Clipped": "25.00 %",
    }
    assert not photo.simulated


def test_exposure_is_found_in_the_exif_directory_as_in_a_nef():
    data = dng(mosaic(600, 600, 600), (34664, "I", 1, 0))  # tifffile will not write 34665, the Exif pointer.
    at = len(data)
    data = data.replace(struct.pack("<HHII", 34664, 4, 1, 0), struct.pack("<HHII", 34665, 4, 1, at))
    data += struct.pack("<H HHII HHII I II", 2, 33434, 5, 1, at + 30, 34855, 3, 1, 200, 0, 10, 13)
    assert raw_header.read_header(data).settings() == {"ISO": "200", "Exposure": "0.769 s"}


def test_zeros_for_unknown_settings_are_left_out():
    photo = read(dng(mosaic(600, 600, 600), ("ExposureTime", "2I", 1, (0, 0)), (34855, "H", 1, 0)))
    assert list(photo.details) == ["Camera", "Size", "Clipped"]


def test_the_preview_is_a_small_balanced_jpeg():
    grey = dng(mosaic(1500, 2500, 1500, 100, 2000), ("AsShotNeutral", "2I", 3, (1, 2, 1, 1, 1, 2)))
    preview = Image.open(BytesIO(read(grey).preview()))
    assert (preview.format, preview.size) == ("JPEG", (1000, 50))
    assert preview.getpixel((500, 25)) == pytest.approx((123,) * 3, abs=2)  # 20 % grey


WHOLE = dng(mosaic(600, 700, 800), *EXPOSURE)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (picture("JPEG"), "is a JPEG"),
        (picture("PNG"), "not a NEF or DNG"),
        (picture("TIFF"), "no raw sensor data"),
        (overwrite(WHOLE, StripByteCounts=18), "no image data"),
        (overwrite(WHOLE, ImageWidth=60000, ImageLength=60000, RowsPerStrip=60000), "64 megapixels"),
        (overwrite(WHOLE, WhiteLevel=100), "damaged"),
        (WHOLE[:-1], "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(raw_header, "MAX_BYTES", 1000)
    with pytest.raises(UnreadableFileError, match="larger than"):
        read(WHOLE)


def test_a_file_cut_anywhere_is_refused():
    data = dng(mosaic(600, 700, 800), thumbnail=True)
    for length in range(1, len(data), 13):
        with pytest.raises(UnreadableFileError):
            read(data[:length])


def test_a_damaged_header_is_refused_or_gives_values_in_range():
    random = np.random.default_rng(0)
    for _ in range(150):
        data = bytearray(WHOLE)
        data[random.integers(400)] = random.integers(256)
        with suppress(UnreadableFileError):
            linear = read(bytes(data)).linear
            assert 0 <= linear.min() <= linear.max() <= 1
