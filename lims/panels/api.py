from lims.panels import services
from lims.rest import Edit, Reasoned
from lims.testing.api import step
from lims.testing.serializers import ByCellField, TypedField


class GradesSerializer(Edit):
    grades = ByCellField(child=TypedField(), help_text="By cell id: 4-5, 4/5, 4.5 or 4,5.")


steps = [
    step(
        "grades", services.grade, GradesSerializer, summary="Grade the open panel's cells, blind. Assessor."
    ),
    step("close-panel", services.close_early, Reasoned, summary="Close a panel that cannot be filled."),
]
