from analysis.colorimetry import lab_to_hex


def test_cielab_gives_the_published_srgb_colours():
    # The sRGB primaries and mid grey; then black, and a white beyond the gamut.
    lab = [
        [53.24, 80.09, 67.20],
        [87.73, -86.18, 83.18],
        [32.30, 79.19, -107.86],
        [53.59, 0, 0],
        [0, 0, 0],
        [110, 0, 0],
    ]
    assert lab_to_hex(lab) == ["#ff0000", "#00ff00", "#0000ff", "#808080", "#000000", "#ffffff"]
