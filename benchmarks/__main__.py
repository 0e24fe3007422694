"""Runs each `bench_*.py` in this folder, and prints its rows as a Markdown table.

A benchmark module has a list, `BENCHMARKS`, of functions that take nothing and yield `Row`s.
"""

import argparse
import os
import platform
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from benchmarks.harness import HEADER, Row, Unavailable

Benchmark = Callable[[], Iterable[Row]]


def main() -> None:
    modules = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", help=f"{', '.join(modules)}; or one benchmark, as in quests.pairing")
    try:
        chosen = {name: _find(name, modules) for name in parser.parse_args().names or modules}
    except LookupError as unknown:
        parser.error(str(unknown))

    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name, benchmarks in chosen.items():
        print(f"\n## {name}\n\n{HEADER}", flush=True)
        for benchmark in benchmarks:
            try:
                for row in benchmark():
                    print(row.markdown(), flush=True)
            except Unavailable as missing:
                print(f"| `{benchmark.__name__}` was NOT MEASURED: {missing} | | | | | |", flush=True)


def _find(name: str, modules: list[str]) -> list[Benchmark]:
    module, _, only = name.partition(".")
    if module not in modules:
        raise LookupError(f"There is no `{module}`. There are: {', '.join(modules)}.")
    known = {benchmark.__name__: benchmark for benchmark in import_module(f"benchmarks.bench_{module}").BENCHMARKS}
    if only and only not in known:
        raise LookupError(f"`{module}` has no `{only}`. It has: {', '.join(known)}.")
    return [known[only]] if only else list(known.values())


if __name__ == "__main__":
    main()
