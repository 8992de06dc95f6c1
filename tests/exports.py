"""QTX files of flat grey spectra, whose grades can be worked out by hand.

A flat spectrum has a* = b* = 0 and L* = 116·R^⅓ − 16. Against a cloth of L* 95, the steps of the ISO 105-A03
grey scale are lightness differences of 2.2 (4-5), 4.3 (4), 6.0 (3-4), 8.5 (3) and 12.0 (2-3).
"""

RUBBED = {"Cloth": 95, "Dry warp": 92.8, "Dry weft": 90.7, "Wet warp": 86.5, "Wet weft": 83, "Fabric": 30}
STAINS = ["Dry warp", "Dry weft", "Wet warp", "Wet weft"]
GRADES = ["4-5", "4", "3", "2-3"]
CONDITIONS = {"conditioning": "4", "cloth_lot": "L-17", "cloth_mass": "0.250", "wet_cloth_mass": "0,495"}


def record(name, lightness, viewing="LAV SCI", instrument="Bench spectrophotometer", values=31):
    percent = 100 * ((lightness + 16) / 116) ** 3
    return (
        f"[STANDARD_DATA 0]\nSTD_NAME={name}\nSTD_REFLPOINTS=31,\nSTD_REFLINTERVAL=10,\nSTD_REFLLOW=400,\n"
        f"STD_VIEWING={viewing}\nSTD_INST_TYPE={instrument}\nSTD_R={f'{percent:.4f},' * values}\n"
    )


def export(readings=RUBBED, **settings):
    return "".join(record(name, lightness, **settings) for name, lightness in readings.items()).encode()
