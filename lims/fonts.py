"""Where the installed font packs keep their files. Pages and reports draw on the same ones."""

from importlib.resources import files
from pathlib import Path

PACKS = ("western_core", "intl_cjk", "intl_rtl", "intl_sea", "intl_south_asia")


def folders() -> list[Path]:
    return [Path(str(files(f"justmytype_{pack}"))) / "fonts" / "ofl" for pack in PACKS]
