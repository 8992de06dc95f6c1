import pytest

from tests.lims.staff import Staff


@pytest.fixture
def lab(db):
    return Staff()


@pytest.fixture
def test(lab):
    """A rubbing test, as ordered."""
    return lab.order()
