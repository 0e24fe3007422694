"""Karts: the three scorings of the entropic agent on the same evolved tracks."""

from collections.abc import Iterator
from statistics import mean
from typing import Any

import bocage
from benchmarks.harness import Row, at_least

TRACKS, LAPS = 20, 5
LEAST_SUCCESS = 0.8


def scorings() -> Iterator[Row]:
    tracks = [_evolved(seed) for seed in range(TRACKS)]
    par = mean(track["metrics"]["par_time"] for track in tracks)
    settings: list[dict[str, Any]] = [{"scoring": scoring} for scoring in ("zeroed", "distance", "count")]
    settings += [{**each, "horizon": 4} for each in settings]
    settings += [{**each, "crash_penalty": penalty} for penalty in (100, 1000) for each in settings[:2]]
    for setting in settings:
        answers = [_played(track["dna"], episodes=LAPS, **setting) for track in tracks]
        success, crashes = (mean(answer[figure] for answer in answers) for figure in ("success_rate", "crash_rate"))
        times = [answer["lap_time"] for answer in answers if answer["lap_time"]]
        ours = f"{success:.0%} lap, {crashes:.0%} crash" + (f"; {mean(times):.1f} s a lap" if times else "")
        work = f"{LAPS} laps of {TRACKS} tracks: " + ", ".join(f"`{name}` {value}" for name, value in setting.items())
        target = at_least(1) if setting is settings[0] else None
        yield Row(work, ours, f"{LEAST_SUCCESS:.0%}; par is {par:.1f} s", success / LEAST_SUCCESS, target)


def _evolved(seed: int) -> Any:
    return bocage.evolve_levels(bocage.EvolveRequest(problem="track", seed=seed))["best"]


def _played(dna: str, **fields: Any) -> Any:
    return bocage.playtest_level(bocage.PlaytestRequest(problem="track", dna=dna, agent="entropic", seed=0, **fields))


BENCHMARKS = [scorings]
