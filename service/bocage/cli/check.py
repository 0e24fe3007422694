"""`bocage check`"""

from io import StringIO
from typing import Annotated, cast

import orjson
import typer
from rich.console import Console

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, File, Folders, Iterations, Output, Params, Pins, Start, Watch
from bocage.cli.inputs import Inputs
from bocage.cli.messages import Grammar
from bocage.cli.text_options import Facts, Locale, Rules, TranslationFile, text_options
from bocage.core.diagnostics import listing
from bocage.growth.check.analysis import GrowthAnalysis
from bocage.jobs.schemas.check import CheckAnswer
from bocage.jobs.table import CHECK
from bocage.quests.analysis import TextAnalysis

_FORMATS = ("text", "json")
_MOST_ROWS = 10
_BAR_WIDTH = 30
_MOST_DIGITS = 18


def check(
    file: File,
    start: Start = None,
    param: Params = None,
    pin: Pins = None,
    rules: Rules = None,
    fact: Facts = None,
    locale: Locale = None,
    translation: TranslationFile = None,
    iterations: Iterations = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    json: Annotated[bool, typer.Option("--json", help="Short for --format json, which has everything.")] = False,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Show a grammar's mistakes, and what it can make. Exits with 1 if it has an error."""
    chosen = outputs.own_format_of(_FORMATS, "json" if json else format, output)

    def work(inputs: Inputs) -> None:
        options = text_options(inputs, file, rules, fact, locale, translation) | {
            "start": start,
            "iterations": iterations,
        }
        body = CHECK.respond(inputs.prepare(CHECK, options, common.assignments(field, params=param, pin=pin))).body
        answer: CheckAnswer = orjson.loads(body)
        if chosen == "text":
            console = messages.plain_console(file=StringIO() if outputs.is_file(output) else None)
            body = _report(cast(Grammar, inputs.grammar), answer, console).encode()
        inputs.write(body, output)
        if not answer["valid"]:
            raise typer.Exit(running.REFUSED)

    running.run(work, output, watch=watch, folders=grammars)


def _report(grammar: Grammar, answer: CheckAnswer, console: Console) -> str:
    """In colour, if the console is a terminal."""
    with console.capture() as report:
        messages.show_diagnostics(grammar, answer["diagnostics"], console)
        for line in _summary(grammar, answer):
            console.print(line)
    return report.get()


def _summary(grammar: Grammar, answer: CheckAnswer) -> list[str]:
    warnings = len(answer["warnings"])
    counts = {"error": len(answer["diagnostics"]) - warnings, "warning": warnings}
    found = ", ".join(f"{count} {name}{'s' * (count > 1)}" for name, count in counts.items() if count) or "no mistakes"
    read_as = f"a {answer['kind']} grammar" + (" (guessed)" if answer["kind_guessed"] else "")
    notation = f", in {answer['notation']} notation" if answer["notation"] else ""
    lines = [f"{grammar.label}: {found}. Read as {read_as}{notation}."]
    analysis = answer["analysis"]
    if missions := answer.get("missions"):
        lines.append(f"Missions that pass their proof: {missions['share']:.0%} of {missions['tried']}")
        lines.append("Medians: " + ", ".join(f"{name} {value:g}" for name, value in missions["medians"].items()))
    if analysis and answer["kind"] in ("quest", "world", "dungeon"):
        return lines + _text_analysis(cast(TextAnalysis, analysis))
    return lines + (_growth_analysis(cast(GrowthAnalysis, analysis)) if analysis else [])


def _growth_analysis(analysis: GrowthAnalysis) -> list[str]:
    rows = [
        f"  {row['generation']:>10} {_size(row['modules']):>14} {_size(row['segments']):>14}"
        for row in analysis["generations"]
    ]
    if len(rows) > 2 * _MOST_ROWS:
        rows[_MOST_ROWS:-_MOST_ROWS] = [f"  {'…':>10}"]
    how = "Expected size" if analysis["exact"] else "Mean size over a few seeds"
    return [
        f"It is {'functional' if analysis['functional'] else 'plain'}. {how}:",
        f"  {'Generation':>10} {'Modules':>14} {'Segments':>14}",
        *rows,
        *["  and it grows on"] * (not analysis["complete"]),
    ]


def _size(size: float) -> str:
    return f"{size:,.0f}" if size < 1e11 else f"{size:.2e}"


def _text_analysis(analysis: TextAnalysis) -> list[str]:
    lines = [f"Results: {_results(analysis)}"]
    if analysis["variety"]:
        lines.append("Variety:")
        shown = analysis["variety"][:_MOST_ROWS]
        width = max(len(row["rule"]) for row in shown)
        lines += [
            f"  {row['rule']:<{width}} {row['share']:>4.0%} {'█' * round(row['share'] * _BAR_WIDTH)}" for row in shown
        ]
    for pairing in analysis["pairings"]:
        lines.append(f"Pairs of {pairing['leader']} and {pairing['follower']}: {pairing['allowed']:,}")
        by_leader: dict[str, list[str]] = {}
        for leader, follower in pairing["pairs"]:
            by_leader.setdefault(leader, []).append(follower)
        lines += [f"  {leader}: {listing(fitting, most=5)}" for leader, fitting in list(by_leader.items())[:_MOST_ROWS]]
        lines += [f"  and {len(by_leader) - _MOST_ROWS} more; see --json"] * (len(by_leader) > _MOST_ROWS)
    if analysis["unreachable_rules"]:
        lines.append(f"Never reached: {listing(analysis['unreachable_rules'], most=20)}")
    for one in analysis["unreachable_alternatives"][:_MOST_ROWS]:
        lines.append(f"Never picked, line {one['line']}: {listing([one['text']])}. {one['reason']}")
    return lines


def _results(analysis: TextAnalysis) -> str:
    digits = analysis["results"]
    if digits is None:
        return "endless" if analysis["endless"] else "too hard to count"
    number = f"{int(digits):,}" if len(digits) <= _MOST_DIGITS else f"{digits[0]}.{digits[1:3]}e{len(digits) - 1}"
    return number if analysis["exact"] else f"at most {number}"
