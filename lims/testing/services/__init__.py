from lims.testing.services.bench import (
    NOTES,
    bench_work,
    enter_values,
    record_conditions,
    start,
    submit,
    use_machine,
)
from lims.testing.services.ordering import cancel, order_tests, repeat
from lims.testing.services.stages import add_stage, correct_last_stage

__all__ = [
    "NOTES",
    "add_stage",
    "bench_work",
    "cancel",
    "correct_last_stage",
    "enter_values",
    "order_tests",
    "record_conditions",
    "repeat",
    "start",
    "submit",
    "use_machine",
]
