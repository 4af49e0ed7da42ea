"""A short run of the fault harness, and the proof that it can fail."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the harness needs inotify")


def harness(*arguments, module="benchmarks.faults"):
    command = [sys.executable, "-m", module, *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


@pytest.mark.long
def test_nothing_is_lost_or_doubled_under_every_fault():
    report = harness("--kills", "20")
    assert report["ok"], json.dumps(report, indent=1)
    assert report["kills"] >= 20
    assert report["acknowledged"] > 100
    assert report["turns_acknowledged"] > 10


def test_the_harness_reports_loss_when_leases_are_switched_off():
    report = harness("--kills", "2", "--no-leases", "--only-step", "prepared")
    assert report["lost"]
    assert not report["ok"]


@pytest.mark.long
@pytest.mark.usefixtures("with_postgres")
def test_a_team_loses_and_doubles_nothing_through_a_crash_and_cut_connections():
    report = harness("--rounds", "1", "--light", module="benchmarks.faults.team")
    assert report["ok"], json.dumps(report, indent=1)
    assert report["faults"]["cut after COMMIT"] == 2
    assert report["acknowledged"] > 50
