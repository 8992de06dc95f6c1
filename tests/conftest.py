import os

import pytest

from tests.served import Served


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skip. {report.longrepr[2]}"
    return report


@pytest.fixture
def serve(tmp_path):
    """Starts `tenter serve` as a user would, on a folder of this test's own."""
    started = []

    def start(*options, **environment):
        started.append(Served(tmp_path / "lab", *options, **environment))
        return started[-1]

    yield start
    for server in started:
        server.stop()
