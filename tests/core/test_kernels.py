"""Kernels are compiled once, by one process, and never served stale."""

import ast
import gc
import os
import shutil
import subprocess
import sys
import weakref
from pathlib import Path

import numba
import numpy as np
import pytest

import bocage
from bocage.core import kernel_cache
from bocage.core.kernel_cache import NEVER_COMPILED, sources_of
from bocage.core.kernels import drop_bitcode, for_same_types, helper
from bocage.jobs import trees
from bocage.trees.grow import placing

COMPILING = "bocage: compiling"
CALLEE = "from bocage.core.kernels import helper\n\n@helper\ndef number():\n    return {}\n"
CALLER = """from bocage.core.callee import number
from bocage.core.kernels import kernel

@kernel
def answer():
    return number()
"""


def start(code, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", code], env=environment, text=True, **pipes)


def finish(process):
    printed, said = process.communicate()
    assert process.returncode == 0, printed + said
    return printed.strip(), said.count(COMPILING)


@pytest.fixture
def start_small(tmp_path):
    """Starts a process that runs a small kernel, in a copy of the package's core."""
    core = shutil.copytree(Path(bocage.__file__).parent / "core", tmp_path / "bocage" / "core")
    (tmp_path / "bocage" / "__init__.py").touch()
    (core / "callee.py").write_text(CALLEE.format(1))
    (core / "caller.py").write_text(CALLER)
    usual = {"PYTHONPATH": tmp_path, "PYTHONDONTWRITEBYTECODE": 1, "BOCAGE_KERNEL_CACHE": tmp_path / "cache"}
    return lambda **more: start("from bocage.core.caller import answer; print(answer())", **usual | more)


def test_one_of_two_processes_compiles_and_an_edit_to_a_callee_is_noticed(start_small, tmp_path):
    assert sorted(map(finish, [start_small(), start_small()])) == [("1", 0), ("1", 1)]
    (tmp_path / "bocage" / "core" / "callee.py").write_text(CALLEE.format(2))
    assert finish(start_small()) == ("2", 1)


def test_a_cache_that_cannot_be_written_falls_back_to_one_that_can(start_small, tmp_path):
    (tmp_path / "file").touch()
    assert finish(start_small(BOCAGE_KERNEL_CACHE=tmp_path / "file", TMPDIR=tmp_path)) == ("1", 1)
    assert list(tmp_path.glob("bocage-kernels-*/*/*/*.nbc"))


@pytest.mark.parametrize(
    "statement",
    [
        "import bocage.core.callee",
        "import math, bocage.core.callee as callee",
        "from . import callee",
        "from .callee import number",
        "from ..core.callee import (\n    number,\n)",
        "from bocage.core import \\\n    callee",
        "if True:\n    from bocage.core.callee import *",
        "from bocage.parts import number",
    ],
)
def test_every_kind_of_import_is_followed(statement, tmp_path, monkeypatch):
    files = {"core/callee.py": "", "core/caller.py": statement, "parts/__init__.py": "from ..core.callee import number"}
    for name, text in files.items():
        (tmp_path / "bocage" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "bocage" / name).write_text(text)
    monkeypatch.setattr(kernel_cache, "_SOURCE_ROOT", tmp_path)
    assert tmp_path / "bocage/core/callee.py" in sources_of(tmp_path / "bocage/core/caller.py")


def test_kernels_depend_on_what_they_call_and_not_on_the_rest():
    names = {path.stem for path in sources_of(Path(placing.__file__))}
    assert {"placing", "collisions", "evaluator", "tables", "kernel_random"} <= names
    assert not names & {"export", "appearance", "parser", "limits", "compiler"}


def test_the_second_start_compiles_nothing_whatever_it_is_asked():
    trees.warm_up()
    code = """
import bocage
ball = [{"sphere": {"center": [0, 0, 0], "radius": 9}}]
for grammar in ("A : y < 9 -> F(1) [+A] {f+f} B\\nB ~> leaf", "A -> branch(1) A\\nA ~> leaf", "A < B -> A\\naxiom: AB"):
    bocage.grow_tree(bocage.TreesRequest(grammar=grammar, iterations=2, inside=ball))
for grammar in ("axiom: F", "axiom: F(1, 2)\\nF(a, b) ~> F", "stem -> F"):
    bocage.export_tree(bocage.TreesRequest(grammar=grammar, format="string"))
for name in ("pine", "fern"):
    for fields in ({"format": "svg"}, {"format": "obj", "inside": ball}, {"format": "glb", "lods": 2}):
        bocage.export_tree(bocage.TreesRequest(library=name, **fields))
"""
    assert finish(start(code)) == ("", 0)


def test_text_never_loads_numba():
    code = """
import sys, bocage, bocage.cli, bocage.runtime.worker_main
from bocage.api.app import create_app
from bocage.jobs.table import warm_up
create_app().openapi()
warm_up(["quests", "check"])
bocage.list_grammars()
bocage.check_grammar(bocage.CheckRequest(grammar="a -> b"))
print("numba" in sys.modules)
"""
    assert finish(start(code)) == ("False", 0)


def test_no_machine_code_comes_from_the_modules_that_the_cache_passes_over():
    """Neither in a compiled function, nor in a constant that one might read."""
    files = [path for path in Path(bocage.__file__).parent.rglob("*.py") if "core.kernels import" in path.read_text()]
    for path in {one for file in files for one in sources_of(file)}:
        statements = ast.parse(path.read_text()).body
        imports = (one for one in statements if isinstance(one, ast.ImportFrom))
        passed_over = {alias.name for one in imports if one.module.startswith(NEVER_COMPILED) for alias in one.names}
        constants = (one.value for one in statements if isinstance(one, ast.Assign | ast.AnnAssign) and one.value)
        constants = (one for one in constants if not ast.unparse(one).startswith("list["))  # That is a type.
        compiled = [*constants, *filter(_is_compiled, statements)]
        read = {name.id for one in compiled for name in ast.walk(one) if isinstance(name, ast.Name)}
        assert read & passed_over == set(), path


def _is_compiled(statement):
    return {"kernel", "helper", "inlined"} & set(map(ast.unparse, getattr(statement, "decorator_list", ())))


def test_numba_still_has_the_undocumented_parts_that_kernels_use():
    @helper
    def twice(number):
        return 2 * number

    assert numba.njit(lambda: twice(1) + twice(2))() == 6
    assert len(twice.signatures) == 1, "a constant argument compiles no copy of its own"
    with pytest.raises(Exception, match="NRT"):
        helper(lambda: np.empty(3)).compile(())


def test_a_kernel_is_called_unchecked_only_while_it_has_one_signature():
    twice = numba.njit(lambda number: 2 * number)
    twice(1)
    assert for_same_types(twice) is not twice and for_same_types(twice)(4) == 8
    twice(0.5)
    assert for_same_types(twice)(0.25) == 0.5


def test_a_kernel_still_runs_without_its_bitcode():
    twice = numba.njit(lambda number: 2 * number)
    twice(1)
    (library,) = (compiled.library for compiled in twice.overloads.values())
    bitcode = weakref.ref(library._get_module_for_linking())
    drop_bitcode(twice)
    gc.collect()
    assert bitcode() is None and twice(4) == 8
