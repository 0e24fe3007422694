"""Fuzzes one target, in this process, until its time is up. It goes on after a fault, to find others."""

import os
import random
import re
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from hashlib import sha1
from pathlib import Path
from typing import Any, NoReturn

import atheris
import orjson

import bocage

_LONGEST_INPUT = 2500
_HANG_SECONDS = 5
_STUCK_SECONDS = 600
"""By the clock. A signal cannot stop a kernel, so libFuzzer ends the process, and it must allow for compiling."""
_MOST_MEGABYTES = 1500
_PACKAGE = Path(bocage.__file__).parent


class Hang(BaseException):
    """One input took too much CPU time."""


def fuzz(name: str, folder: Path, seconds: float) -> None:
    with atheris.instrument_imports(include=["bocage"], exclude=_modules_with_kernels()):
        from bocage.quests import analysis
        from fuzz.targets import TARGETS

        analysis._SAMPLES = 3  # Drawing `check`'s usual samples would take most of the time.
        target = TARGETS[name]
        for job in target.jobs:
            job.warm_up()
            job.warm_up("warm_up_batches")
        seeds = [seed for seed in target.seeds() if len(seed) <= _LONGEST_INPUT]
        target.read(seeds[0])

    for part in ("corpus", "faults"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (folder / "corpus" / sha1(seed).hexdigest()).write_bytes(seed)
    (folder / "words").write_text("".join(f'"{_escaped(word)}"\n' for word in ["\n", *target.words.split()]))
    flags = {
        "dict": folder / "words",
        "artifact_prefix": f"{folder}/faults/",
        "max_len": _LONGEST_INPUT,
        "timeout": _STUCK_SECONDS,
        "report_slow_units": _STUCK_SECONDS,
        "rss_limit_mb": _MOST_MEGABYTES,
        "verbosity": 0,
    }
    arguments = [sys.argv[0], str(folder / "corpus"), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, _Session(target.read, folder, seconds).attempt, custom_mutator=_mutated)
    atheris.Fuzz()


class _Session:
    def __init__(self, read: Callable[[bytes], None], folder: Path, seconds: float) -> None:
        self._read, self._folder = read, folder
        self._end, self._cpu_before, self._inputs = time.monotonic() + seconds, time.process_time(), 0
        signal.signal(signal.SIGPROF, _give_up)
        warnings.simplefilter("error", RuntimeWarning)  # numpy's word for an overflow or a NaN.

    def attempt(self, data: bytes) -> None:
        signal.setitimer(signal.ITIMER_PROF, _HANG_SECONDS)
        try:
            self._read(data)
        except (Exception, Hang) as fault:
            signal.setitimer(signal.ITIMER_PROF, 0)
            self._keep(data, fault)
        signal.setitimer(signal.ITIMER_PROF, 0)
        self._inputs += 1
        if time.monotonic() >= self._end:
            spent = time.process_time() - self._cpu_before
            print(f"{self._folder.name}: {self._inputs:,} inputs in {spent:.0f} s of CPU time", flush=True)
            os._exit(0)  # libFuzzer takes any other way out for a crash.

    def _keep(self, data: bytes, fault: BaseException) -> None:
        """The smallest input of each kind, which is the type of the error and the last of our functions in it."""
        ours = [frame for frame in traceback.extract_tb(fault.__traceback__) if str(_PACKAGE) in frame.filename]
        place = f"{Path(ours[-1].filename).stem}-{ours[-1].name.strip('<>_')}" if ours else "outside"
        kept = self._folder / "faults" / f"{type(fault).__name__}-{place}"
        if not kept.exists() or len(data) < kept.stat().st_size:
            kept.write_bytes(data)
            kept.with_suffix(".log").write_text("".join(traceback.format_exception(fault)), errors="replace")


def _give_up(*_: Any) -> NoReturn:
    raise Hang


def _mutated(data: bytes, longest: int, seed: int) -> bytes:
    """Changing bytes nearly always breaks JSON, so JSON is mostly changed one value at a time."""
    dice = random.Random(seed)
    if data.startswith(b"{") and dice.random() < 0.8:
        try:
            return orjson.dumps(_changed(orjson.loads(data), dice))[:longest]
        except (orjson.JSONDecodeError, orjson.JSONEncodeError):
            pass
    return atheris.Mutate(data, longest)


def _changed(value: Any, dice: random.Random) -> Any:
    if isinstance(value, str):
        return atheris.Mutate(value.encode(), len(value.encode()) + 30).decode(errors="ignore")
    if isinstance(value, dict) and value:
        name = dice.choice([*value])
        return value | {name: _changed(value[name], dice)}
    if isinstance(value, list) and value:
        at = dice.randrange(len(value))
        others = [[_changed(value[at], dice)]] * 4 + [[], [value[at]] * 2]
        return [*value[:at], *dice.choice(others), *value[at + 1 :]]
    return dice.choice([0, 1, 2, -1, dice.randrange(300), 0.5, 2**31, 2**53 - 1, 2**63, 1e308, -1e308, "", [], [0]])


def _modules_with_kernels() -> list[str]:
    """numba compiles a function's bytecode, and cannot read what atheris adds to it."""
    return [
        ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)
        for path in _PACKAGE.rglob("*.py")
        if re.search(r"^(from|import) (numba|bocage\.core\.kernels)", path.read_text(encoding="utf-8"), re.MULTILINE)
    ]


def _escaped(word: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in word.encode())
