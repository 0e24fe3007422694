"""What `check` tells of a dungeon grammar: how many of its results pass their proof, and what they are like."""

from collections import Counter
from itertools import islice
from statistics import median

from bocage.core.diagnostics import Place
from bocage.core.errors import NothingFits
from bocage.dungeons.metrics import MissionAnalysis, measure
from bocage.dungeons.proof.route import rooms_on, winning_route
from bocage.dungeons.proving import passing, trials
from bocage.language.report import Report
from bocage.quests.derive.deriver import Deriver

_SAMPLE = 100


def analyse_missions(deriver: Deriver, report: Report) -> MissionAnalysis:
    """Warns of each place in the grammar at which results fail. Raises if none can be used."""
    failures, measured = [], []
    for trial in islice(trials(deriver), _SAMPLE):
        if isinstance(trial, NothingFits):
            failures.append(trial.diagnostics[0])
        else:
            measured.append(measure(trial.mission, rooms_on(winning_route(trial))))
    if not measured:
        next(passing(deriver))
    tried = len(failures) + len(measured)
    first_at = {(found["line"], found["column"], found["code"]): found for found in reversed(failures)}
    for place, many in Counter((found["line"], found["column"], found["code"]) for found in failures).items():
        message = f"{many} of {tried} results are passed over. {first_at[place]['message']}"
        report.warn(Place(*place[:2]), place[2], message, first_at[place]["hint"])
    return MissionAnalysis(
        tried=tried,
        share=round(len(measured) / tried, 4),
        failures=dict(Counter(found["code"] for found in failures)),
        medians={name: round(median(each[name] for each in measured), 4) for name in next(iter(measured), ())},
    )
