"""Adapters by name. Each is imported only when it is asked for, since not all run on every system."""

from importlib.metadata import EntryPoint, entry_points

from instruments.adapter import Adapter

GROUP = "tenter.adapters"
SHIPPED = {
    "xrite-i7": "instruments.drivers.folder:XRiteI7",
    "spark-oct": "instruments.drivers.folder:SparkOCT",
    "camera-folder": "instruments.drivers.folder:CameraFolder",
    "color-eye-7000a": "instruments.drivers.color_eye:ColorEye7000A",
    "mt-sics": "instruments.drivers.mt_sics:Balance",
    "fluke-1620": "instruments.drivers.fluke_1620:Fluke1620",
    "nikon-d7200": "instruments.drivers.nikon:NikonD7200",
    "simulated-xrite-i7": "instruments.simulators.folders:SimulatedI7",
    "simulated-spark-oct": "instruments.simulators.folders:SimulatedSpark",
    "simulated-color-eye-7000a": "instruments.simulators.color_eye:SimulatedColorEye",
    "simulated-mt-sics": "instruments.simulators.balance:SimulatedBalance",
    "simulated-fluke-1620": "instruments.simulators.hygrometer:SimulatedHygrometer",
    "simulated-nikon-d7200": "instruments.simulators.camera:SimulatedNikon",
}


def load(name: str) -> type[Adapter]:
    known = {each.name: each for each in entry_points(group=GROUP)}
    known |= {each: EntryPoint(each, place, GROUP) for each, place in SHIPPED.items()}
    if name not in known:
        raise ValueError(f"there is no such adapter; use one of {', '.join(sorted(known))}")
    try:
        adapter = known[name].load()
    except Exception as error:  # Importing a lab's own code can raise anything.
        raise ValueError(f"the adapter cannot be loaded on this computer: {error}") from error
    if not (isinstance(adapter, type) and issubclass(adapter, Adapter) and hasattr(adapter, "kind")):
        raise ValueError(f"{known[name].value} is not a subclass of instruments.adapter.Adapter with a kind")
    return adapter
