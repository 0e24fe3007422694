"""Fuzzes each target in turn, and lists the faults. The corpus is kept, so a later run goes on from this one."""

import argparse
import multiprocessing
import sys
from pathlib import Path

from fuzz.session import fuzz

_TARGETS = ("grammars", "tracery", "dna", "state", "model", "examples")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", default=_TARGETS, help=f"any of {', '.join(_TARGETS)}; by default all")
    parser.add_argument("--seconds", type=float, default=600, help="for each target, by the clock")
    parser.add_argument("--folder", type=Path, default=Path(".fuzz"), help="where corpora and faults are kept")
    chosen = parser.parse_args()
    if unknown := set(chosen.targets) - set(_TARGETS):
        parser.error(f"there is no target {unknown.pop()}")

    failed = False
    for name in chosen.targets:
        folder = chosen.folder / name
        # libFuzzer never returns, so each target has a process.
        process = multiprocessing.get_context("spawn").Process(target=fuzz, args=(name, folder, chosen.seconds))
        process.start()
        process.join()
        faults = [path for path in sorted(folder.glob("faults/*")) if path.suffix != ".log"]
        print(f"{name}: {len(faults)} kinds of fault", *faults, sep="\n  ", flush=True)
        failed |= bool(faults or process.exitcode)
    return failed


if __name__ == "__main__":
    sys.exit(main())
