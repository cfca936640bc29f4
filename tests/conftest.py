"""Each test works in a folder of its own, and a skip shows in CTest."""

import pytest

SKIPPED = 77


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of CI")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_sessionfinish(session, exitstatus):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and reporter.stats.get("skipped"):
        session.exitstatus = SKIPPED
