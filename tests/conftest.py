import os

import pytest
from hypothesis import settings

from stepsolve.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english_and_tracebacks(monkeypatch):
    monkeypatch.setenv("STEPSOLVE_LANG", "en")
    monkeypatch.setenv("STEPSOLVE_DEBUG", "1")


@pytest.fixture
def cli(capsys):
    """Run the command in this process: (exit status, output, error output)."""

    def call(*arguments):
        status = run([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """On a machine that has everything installed, a skipped test is a failure."""
    report = yield
    if report.skipped and os.environ.get("STEPSOLVE_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"skipped, though no skip is allowed: {report.longrepr}"
    return report
