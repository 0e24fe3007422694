"""`bocage quests` and `bocage check`."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import bocage
from bocage.cli import app

GRAMMAR = """let level = 1 in 1..9
quest -> "The {giver} pays {reward} at level {level}."
giver -> beggar {purse: 1} | queen {purse: 900}
reward -> bread {value: 1} | land {value: 800}
pair giver with reward where reward.value <= giver.purse
"""


@pytest.fixture(autouse=True)
def files(run):
    Path("pay.grammar").write_text(GRAMMAR, encoding="utf-16")
    Path("broken.grammar").write_text('quest -> task\ntask -> 宝物\t"Find it\n', encoding="utf-8")
    Path("slip.grammar").write_text("quest -> prob\nproblem -> rats")


@pytest.mark.parametrize("format", ["text", "json", "jsonl"])
def test_quests_prints_the_bytes_that_the_service_gives(run, client, format):
    ran = run("quests", "pay.grammar", "--seed", "7", "--key", "k", "-n", "9", "-p", "level=3", "-f", format)
    answer = client.post(f"/v1/quests?seed=7&key=k&count=9&params.level=3&format={format}", content=GRAMMAR)
    assert (ran.exit_code, ran.stdout_bytes, ran.stderr) == (0, answer.content, "")


def test_a_drawn_seed_is_shown_apart_from_the_results_and_gives_them_again(run):
    first = run("quests", "pay.grammar", "-n", "30")
    seed = first.stderr.removeprefix("seed: ").strip()
    assert run("quests", "pay.grammar", "-n", "30", "--seed", seed).stdout == first.stdout


def test_pins_and_any_other_field_can_be_given(run):
    ran = run("quests", "pay.grammar", "--pin", "reward=land", "--set", "mode=ordered", "--set", "count=9")
    assert ran.stdout == "The queen pays land at level 1.\n"


def test_a_grammar_may_come_from_standard_input_or_the_library(run):
    Path("mine").mkdir()
    Path("mine/toast.grammar").write_text("toast -> cheers")
    assert run("quests", "-", input="a -> piped").stdout == "piped\n"
    assert run("quests", "toast", "--grammars", "mine").stdout == "cheers\n"
    assert (
        run("quests", "-", input='include "toast"\nall -> toast', env={"BOCAGE_GRAMMARS": "mine"}).stdout == "cheers\n"
    )


def test_the_extension_of_the_output_picks_the_format(run):
    assert run("quests", "pay.grammar", "--seed", "1", "-o", "out.json").stdout == ""
    assert json.loads(Path("out.json").read_text())["seed"] == 1


@pytest.mark.parametrize(("command", "stream"), [("check", "stdout"), ("quests", "stderr")])
def test_an_error_is_shown_with_its_line_and_a_caret_and_exits_1(run, command, stream):
    ran = run(command, "broken.grammar")
    heading, line, caret, hint = getattr(ran, stream).splitlines()[:4]
    assert ran.exit_code == 1
    assert heading.startswith("broken.grammar:2:12: error: ")
    assert line == '   2 | task -> 宝物 "Find it'
    assert caret == "     |              ^", "each of those two characters is two cells wide"
    assert hint.startswith("     = ")


def test_a_warning_is_shown_and_exits_0(run):
    checked, ran = run("check", "slip.grammar"), run("quests", "slip.grammar", "--seed", "1")
    assert (checked.exit_code, ran.exit_code, ran.stdout) == (0, 0, "prob\n")
    assert "slip.grammar:1:10: warning: " in checked.stdout
    assert "slip.grammar:1:10: warning: " in ran.stderr


def test_check_shows_the_count_and_the_pairs(run):
    ran = run("check", "pay.grammar")
    assert ran.exit_code == 0
    assert ran.stdout.startswith("pay.grammar: no mistakes.")
    assert {"Results: 3", "  beggar: `bread`", "  queen: `bread` and `land`"} <= set(ran.stdout.splitlines())


def test_check_gives_the_whole_answer_as_json(run):
    expected = bocage.check_grammar(bocage.CheckRequest(grammar=GRAMMAR))
    assert json.loads(run("check", "pay.grammar", "--json").stdout) == expected
    assert run("check", "broken.grammar", "--json").exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("quests namez", 1, "Did you mean `names`?"),
        ("check missing.grammar", 1, "neither a file nor"),
        ("quests pay.grammar -p level=10", 1, "from 1 to 9"),
        ("quests pay.grammar -p level", 1, "NAME=VALUE"),
        ("quests pay.grammar --pin giver=\udcff", 1, "not UTF-8"),
        ("quests pay.grammar --set cuont=2", 1, "Did you mean `count`?"),
        ("quests pay.grammar -o nowhere/out.txt", 1, "nowhere"),
        ("quests pay.grammar -o out.docx", 2, ".docx"),
        ("quests pay.grammar --seed soon", 2, "--seed"),
        ("quests", 2, "FILE"),
        ("serve --grammars nowhere", 2, "nowhere"),
        ("quets", 2, "quests"),
    ],
    ids=ascii,
)
def test_a_refusal_exits_1_and_misuse_exits_2(run, arguments, code, words):
    ran = run(*arguments.split())
    assert (ran.exit_code, ran.stdout) == (code, "")
    assert words in ran.stderr


def test_the_version_is_the_engine(run):
    assert run("--version").stdout == f"{bocage.__version__}\n"


def test_a_reader_that_leaves_early_causes_no_traceback():
    command = [sys.executable, "-m", "bocage", "quests", "pay.grammar", "--seed", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("command", ["quests", "check"])
def test_a_text_grammar_needs_neither_numba_nor_the_server(command):
    ran = subprocess.run([sys.executable, "-X", "importtime", "-m", "bocage", command, "village"], capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert ran.returncode == 0 and "bocage.quests.compile.compiler" in imported
    assert not imported & {"numba", "fastapi", "watchfiles"}


def test_check_takes_pins_and_generations(run):
    assert "Results: 1" in run("check", "pay.grammar", "--pin", "reward=land").stdout.splitlines()
    ran = run("check", "-", "-n", "3", "-f", "json", input="kind: tree\naxiom: F\nF -> FF")
    assert [row["segments"] for row in json.loads(ran.stdout)["analysis"]["generations"]] == [1, 2, 4, 8]


def test_check_writes_its_report_to_a_file_even_of_mistakes(run):
    for name in ("report.txt", "report.json"):
        assert run("check", "broken.grammar", "-o", name).exit_code == 1
    assert Path("report.txt").read_text("utf-8") == run("check", "broken.grammar").stdout
    assert json.loads(Path("report.json").read_bytes())["diagnostics"][0]["line"] == 2


def commands(group, *words):
    for name, command in group.commands.items():
        yield from commands(command, *words, name) if hasattr(command, "commands") else [((*words, name), command)]


COMMANDS = {" ".join(words): command for words, command in commands(typer.main.get_command(app))}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_names_each_value_in_a_users_words(run, name):
    page = run(*name.split(), "--help").stdout
    assert not re.search(r"<\w|\{FILE|\[default|None", page)
    for parameter in COMMANDS[name].params:
        assert parameter.help and (parameter.metavar or parameter.is_flag), parameter.name


def test_every_command_that_makes_something_has_the_same_options():
    for name in COMMANDS.keys() - {"serve", "levels problems"}:
        assert {"-o", "-f", "--set", "--watch"} <= {flag for one in COMMANDS[name].params for flag in one.opts}, name
