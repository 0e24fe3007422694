"""`--watch`"""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bocage.cli.inputs import Inputs
from tests.support.server import wait_until


def save_by_renaming(name, text):
    Path("swap").write_text(text)
    Path("swap").replace(name)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_each_save_runs_again_and_a_broken_one_keeps_the_last_result(run):
    Path("mine").mkdir()
    Path("mine/beasts.grammar").write_text("beast -> wolves")
    grammar = 'include "beasts"\nquest -> "Hunt" 1..999999 "{beast}"'
    Path("hunt.grammar").write_text(grammar)
    command = [sys.executable, "-m", "bocage", "quests", "hunt.grammar", "--grammars", "mine", "-o", "out.txt", "-w"]
    log, out = Path("log"), Path("out.txt")

    def after(runs):
        wait_until(lambda: log.read_text().count("Watching") >= runs, 60)
        return out.read_text()

    with log.open("w") as said, subprocess.Popen(command, stderr=said, preexec_fn=_heed_ctrl_c) as process:
        try:
            first = after(1)
            assert first.startswith("Hunt ") and first.endswith(" wolves\n")
            save_by_renaming("hunt.grammar", grammar.replace("Hunt", "Count"))
            assert after(2) == first.replace("Hunt", "Count"), "the seed is kept"
            save_by_renaming("hunt.grammar", grammar[:-1])
            assert after(3) == first.replace("Hunt", "Count")
            assert "hunt.grammar:2:27: error" in log.read_text()
            save_by_renaming("hunt.grammar", grammar)
            assert after(4) == first
            Path("mine/beasts.grammar").write_text("beast -> boars")
            assert after(5) == first.replace("wolves", "boars")
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert "Traceback" not in log.read_text()


def _heed_ctrl_c():
    """A shell's background job inherits SIGINT as ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(
    ("saved", "matters"),
    [("hunt.grammar", True), ("beasts.grammar", True), ("other.grammar", False), ("out.txt", False)],
)
def test_only_what_was_read_or_was_missed_counts_as_a_change(run, saved, matters):
    Path("hunt.grammar").write_text('include "beasts"\nquest -> beast')
    inputs = Inputs([Path()], watched=True)
    inputs.read_grammar("hunt.grammar")
    Path(saved).write_text("beast -> wolves")
    assert inputs.have_changed() == matters


@pytest.mark.parametrize("file", ["-", "names"])
def test_there_must_be_a_file_to_watch(run, file):
    ran = run("quests", file, "--watch", input="a -> b")
    assert ran.exit_code == 2 and "--watch" in ran.stderr
