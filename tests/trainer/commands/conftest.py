from types import SimpleNamespace

import pytest

from smart_climate_trainer.cli import main
from smart_climate_trainer.made_up_home import MadeUpHome

A_WINTER_MIDNIGHT = 1_769_385_600


@pytest.fixture(scope="session")
def made_up_site():
    return MadeUpHome(A_WINTER_MIDNIGHT).live(8)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def cli(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return cli


@pytest.fixture
def refusal(cli):
    """The one line with which a command line fails."""

    def refusal(line):
        done = cli(line)
        assert done.status
        (message,) = done.err.splitlines()
        return message

    return refusal
