"""`-o`, and `-` for standard input and output."""

import errno
import io
import json
import os
from pathlib import Path

import pytest
from PIL import Image

TREE = "kind: tree\naxiom: F[+F]F\niterations: 0\n"


@pytest.fixture(autouse=True)
def files(run):
    Path("hello.grammar").write_text("a -> hello")
    Path("broken.grammar").write_text('a -> "')
    Path("twig.grammar").write_text(TREE)
    Path("maze.txt").write_text("...\n##.\n...\n")
    Image.radial_gradient("L").resize((9, 7)).save("hill.png")


@pytest.mark.parametrize(
    ("command", "name", "format"),
    [
        ("quests hello.grammar --seed 1", "a.ndjson", "jsonl"),
        ("quests hello.grammar --seed 1", "A.TXT", "text"),
        ("trees twig.grammar --seed 1", "a.txt", "string"),
        ("trees twig.grammar --seed 1", "a.glb", "glb"),
        ("roads grid --seed 1 --size 400", "a.osm", "osm"),
        ("terrain hill.png", "a.obj", "obj"),
        ("check hello.grammar", "a.json", "json"),
        ("levels problems", "a.json", "json"),
        ("levels evaluate maze maze.txt", "a.json", "json"),
        ("levels solve maze maze.txt", "a.jsonl", "jsonl"),
        ("levels render maze maze.txt", "a.json", "tmj"),
        ("levels playtest maze maze.txt --seed 1 --episodes 2", "a.svg", "svg"),
    ],
)
def test_the_extension_picks_the_format_and_a_dash_is_standard_output(run, command, name, format):
    printed = run(*command.split(), "-f", format, "-o", "-")
    assert printed.exit_code == 0 and printed.stdout_bytes
    assert run(*command.split(), "-o", name).stdout == ""
    assert Path(name).read_bytes() == printed.stdout_bytes
    assert not Path("-").exists()

    refused = run(*command.split(), "-o", "a.docx")
    assert refused.exit_code == 2 and "`.docx`" in refused.stderr and format in refused.stderr


def test_a_format_that_is_given_wins_over_the_extension(run):
    run("quests", "hello.grammar", "-f", "json", "-o", "a.dat")
    assert json.loads(Path("a.dat").read_text())["quests"][0]["text"] == "hello"


def test_a_refused_run_leaves_the_output_as_it_was(run):
    Path("out.txt").write_text("precious")
    assert run("quests", "broken.grammar", "-o", "out.txt").exit_code == 1
    assert Path("out.txt").read_text() == "precious"


def test_a_full_disk_leaves_the_output_as_it_was(run, monkeypatch):
    def write_half(path, body):
        path.write_text("hel")
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("out.txt").write_text("precious")
    before = set(Path().iterdir())
    monkeypatch.setattr(Path, "write_bytes", write_half)
    ran = run("quests", "hello.grammar", "-o", "out.txt")
    assert ran.exit_code == 1 and "`out.txt`: No space" in ran.stderr
    assert (Path("out.txt").read_text(), set(Path().iterdir())) == ("precious", before)


@pytest.mark.skipif(os.name != "posix", reason="it needs links and pipes")
def test_an_output_keeps_its_mode_and_its_link(run):
    Path("real.txt").touch(0o600)
    Path("link.txt").symlink_to("real.txt")
    run("quests", "hello.grammar", "-o", "link.txt")
    assert (Path("real.txt").read_text(), Path("real.txt").stat().st_mode & 0o777) == ("hello\n", 0o600)


@pytest.mark.skipif(os.name != "posix", reason="it needs links and pipes")
def test_an_output_may_be_a_named_pipe(run):
    os.mkfifo("pipe.txt")
    with os.fdopen(os.open("pipe.txt", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        run("quests", "hello.grammar", "-o", "pipe.txt")
        assert pipe.read() == "hello\n"


def test_an_input_is_not_written_over(run):
    ran = run("terrain", "hill.png", "-o", "./hill.png")
    assert ran.exit_code == 2 and "is an input" in ran.stderr
    assert Image.open("hill.png").mode == "L"


def test_any_one_input_may_be_standard_input(run):
    hill, town = Path("hill.png").read_bytes(), ("--seed", "1", "--size", "400", "--set", "terrain.cell_size=80")
    piped = run("roads", "grid", "--terrain", "-", *town, input=hill)
    assert piped.exit_code == 0 and piped.stdout == run("roads", "grid", "--terrain", "hill.png", *town).stdout
    assert Image.open(io.BytesIO(run("terrain", "-", "-f", "png", input=hill).stdout_bytes)).size == (9, 7)
    twice = run("roads", "-", "--terrain", "-", input=hill.hex())
    assert twice.exit_code == 2 and "Only one input" in twice.stderr


@pytest.mark.parametrize("output", ["mine/hunt.grammar", "mine/beasts.grammar", "link.txt"])
@pytest.mark.parametrize("given", ["hunt", "mine/hunt.grammar"])
def test_no_input_is_written_over_however_it_is_named(run, given, output):
    files = {Path("mine/hunt.grammar"): 'include "beasts"\nquest -> beast', Path("mine/beasts.grammar"): "beast -> elk"}
    Path("mine").mkdir()
    for path, text in files.items():
        path.write_text(text)
    Path("link.txt").hardlink_to("mine/hunt.grammar")
    ran = run("quests", given, "--grammars", "mine", "-f", "text", "-o", output)
    assert ran.exit_code == 2 and "would be lost" in " ".join(ran.stderr.replace("│", " ").split())
    assert {path: path.read_text() for path in files} == files


@pytest.mark.parametrize("held", ["read_bytes", "replace"])
def test_a_file_that_another_program_holds_for_a_moment_is_waited_for(run, monkeypatch, held):
    """As on Windows."""
    usual, refusals = getattr(Path, held), [PermissionError(13, "Permission denied")] * 2

    def once_released(path, *arguments):
        if refusals:
            raise refusals.pop()
        return usual(path, *arguments)

    Path("a.grammar").write_text("a -> x")
    monkeypatch.setattr(Path, held, once_released)
    assert run("quests", "a.grammar", "-o", "out.txt").exit_code == 0
    assert Path("out.txt").read_text() == "x\n" and not refusals
