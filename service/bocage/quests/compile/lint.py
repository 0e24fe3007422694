"""Finds what is probably a mistake, in a grammar that would run all the same."""

import re
from collections.abc import Collection, Iterable, Sequence

from bocage.core.diagnostics import Diagnostic, Severity, correction, diagnostic, excerpt, listing, nearest
from bocage.language import syntax
from bocage.language.report import Report
from bocage.quests.compile.bodies import Style
from bocage.quests.compile.names import Names
from bocage.quests.rules.graphs import components, cycles, reachable
from bocage.quests.rules.program import DEFAULT_MAX_STEPS, CompiledRule, Program
from bocage.quests.rules.sizes import endless_loops

_OPERATOR = re.compile(r"[*+/^]| - ")
_HOLE = re.compile(r"\{=? *(\w+)")
_FOREIGN_HOLE = re.compile(r"#(\w+)(?:\.\w+)*#|<(\w+)>(?!.*</)")
_FOREIGN_MARK = re.compile(r"^//|^\[\w+$|^'\w{2,}$(?<!tis)(?<!em)|^'.+'$|^#\w[\w.]*#|\d\.\.\.\d")
_MOST_UNUSED_COMPARED = 20_000
_OTHER_SPELLINGS = {"plural": "s", "past": "ed", "an": "a"}
_MOST_SIZE_WORK = 500_000


def used_rules(rules: Sequence[CompiledRule], starts: Iterable[int], *, through_kept: bool = True) -> set[int]:
    def uses(index: int) -> list[int]:
        rule = rules[index]
        if rule.keep and not through_kept:
            return []
        called = [call.rule for call in rule.calls()]
        return [*called, *rule.depends_on()]

    return reachable(starts, uses)


def check_tags_read(names: Names) -> None:
    """A tag that no alternative has is a slip, though a request's `rules` could bring it."""
    for rule, tag, at in names.tags_read:
        if tag in names.tags or (rule and (rule.implied or rule.name in names.broken)):
            continue
        message = f"`{tag}` is neither a modifier nor a tag of any alternative."
        hint = names.report.suggest(tag, [*names.tags, *names.modifiers], f"Give the alternatives `{{{tag}: ...}}`.")
        if ours := _OTHER_SPELLINGS.get(tag):
            hint = correction(f"Write `.{ours}`.", tag, ours)
        if rule or not names.broken:
            names.report.error(at, "unknown-modifier", message, hint)


def warn_of_slips(program: Program, style: Style, report: Report, keywords: Collection[str] = ()) -> None:
    """`keywords` are the actions' arguments that take a plain word, and seldom a rule."""
    used = used_rules(program.rules, [program.start, *program.fields])
    unused = [rule.name for rule in program.rules if rule.index not in used and not rule.at.within]
    by_letters = {_letters(rule.name): rule.name for rule in program.rules if len(rule.name) > 2 and not rule.at.within}
    by_deletion = {short: name for name in by_letters.values() if 5 < len(name) < 40 for short in _deletions(name)}
    words = [*style.terminals, *(syntax.Word(action.name, action.at) for action in style.actions)]
    values = (argument.value for action in style.actions for argument in action.arguments)
    arguments = {syntax.Word(value.name, value.at) for value in values if isinstance(value, syntax.Name)}
    plain = {one.value.at for action in style.actions for one in action.arguments if one.name in keywords}
    compared = unused if len(unused) * len(words) < _MOST_UNUSED_COMPARED else []
    if len(arguments) * len(by_letters) >= _MOST_UNUSED_COMPARED:
        arguments.clear()
    shapes = {(letters[0], len(letters)) for letters in by_letters}
    for word in [word for word in words if word.at not in plain] if plain else words:
        text = word.text
        if text in ("...", "…", "args"):
            report.warn(
                word.at, "placeholder", f"`{text}` looks like a placeholder.", "Write it out, or put it in quotes."
            )
        elif text in program.parameters.names:
            message = f"`{text}` is read as a word, and not as the parameter."
            hint = correction(f'For its value, write "{{{text}}}"; for the word, "{text}".', text, f'"{{{text}}}"')
            report.warn(word.at, "likely-slip", message, hint)
        elif len(text) > 2:
            folded = text.casefold()
            meant = by_letters.get(_letters(text)) if (folded[0], len(folded)) in shapes else None
            meant = meant or by_deletion.get(text) or (_nearly(text, compared) if compared else None)
            if not meant and arguments and word in arguments:
                meant = nearest(text, by_letters.values(), cutoff=0.8)
            if meant:
                message = f"`{text}` has no rule, and looks like a slip for `{meant}`."
                hint = correction(f'Write `{meant}`, or "{text}" if the word is meant.', text, meant)
                report.warn(word.at, "likely-slip", message, hint)


def _letters(name: str) -> str:
    """The same for two spellings that differ in case, or in the order of their inner letters."""
    folded = name.casefold()
    return folded[0] + "".join(sorted(folded[1:]))


def _deletions(name: str) -> list[str]:
    return [name[:index] + name[index + 1 :] for index in range(1, len(name) - 1)]


def _nearly(text: str, unused: list[str]) -> str | None:
    return next((name for name in unused if name.startswith(text)), None) or nearest(text, unused, cutoff=0.75)


def warn_of_formulas_in_tags(program: Program, report: Report) -> None:
    parameters = program.parameters.names
    for alternative in (one for rule in program.rules for one in rule.alternatives() if one.tags.values):
        for tag, value in alternative.tags.values.items():
            if not isinstance(value, str) or value.isalnum():
                continue
            calculates = _OPERATOR.search(value) and not parameters.isdisjoint(re.findall(r"\w+", value))
            if calculates or any(name in parameters or name in program.by_name for name in _HOLE.findall(value)):
                message = f"A tag is plain data, so `{tag}` is the text `{excerpt(value)}`."
                report.warn(
                    alternative.at, "likely-slip", message, "Work it out in the text, or in an action's argument."
                )


def warn_of_other_habits(program: Program, style: Style, report: Report) -> None:
    """What other tools would read as more than text."""
    for word in style.terminals:
        if not word.text.isalnum() and _FOREIGN_MARK.search(word.text):
            hint = 'Text goes in "double quotes", choices in a rule of their own, and a comment after ` # `.'
            report.warn(word.at, "likely-slip", f"`{excerpt(word.text)}` is printed as it stands.", hint)
    for text, part in ((one, part) for one in style.texts for part in one.parts):
        for found in _FOREIGN_HOLE.finditer(part) if isinstance(part, str) and ("#" in part or "<" in part) else ():
            if (found[1] or found[2]) in program.by_name:
                ours = f"{{{found[0][1:-1]}}}"
                hint = correction(f"Write `{ours}`.", found[0], ours)
                report.warn(text.at, "likely-slip", f"`{found[0]}` is printed as it stands.", hint)
    for action in style.actions:
        match action.arguments:
            case [syntax.Argument(None, syntax.Name("s" | "es" as ending))] if ending not in program.by_name:
                message = f"`{action.name}({ending})` is read as an action, and prints nothing."
                report.warn(action.at, "likely-slip", message, "If it is text, put it in quotes.")


def never_finishes(group: list[CompiledRule], severity: Severity, consequence: str = "") -> Diagnostic:
    others = f", by way of {listing(rule.name for rule in group[1:])}" if group[1:] else ""
    message = f"`{group[0].name}` never finishes: each of its alternatives leads back to it{others}.{consequence}"
    return diagnostic(
        severity, "never-finishes", message, group[0].at, "Give it an alternative that does not lead back."
    )


def warn_of_recursion(program: Program, report: Report) -> None:
    if not cycles({rule.index: {call.rule for call in rule.calls()} for rule in program.rules}):
        return
    endless = endless_loops(program.rules)
    for group in endless:
        report.add(never_finishes(group, "warning"))
    blamed = {rule.index for group in endless for rule in group}
    for rule in _runaways(program.rules, blamed):
        message = f"`{rule.name}` calls itself so often that results will tend to fill the size budget."
        report.warn(rule.at, "fills-budget", message, "Give more weight to the alternatives that end.")


def _runaways(rules: Sequence[CompiledRule], blamed: set[int]) -> Iterable[CompiledRule]:
    """The first rule of each recursion whose expected size passes the budget, or never settles."""
    expected = {rule.index: _expected_calls(rule) if rule.index not in blamed else {} for rule in rules}
    size: dict[int, float] = {}
    for group in components(expected):
        size.update(dict.fromkeys(group, 1.0))
        recursive = len(group) > 1 or group[0] in expected[group[0]]
        rounds = max(
            20, min(DEFAULT_MAX_STEPS + 1, _MOST_SIZE_WORK // sum(len(expected[index]) + 1 for index in group))
        )
        for _ in range(rounds if recursive else 1):
            before = size[group[0]]
            for index in group:
                size[index] = min(1e9, 1 + sum(times * size[called] for called, times in expected[index].items()))
            if size[group[0]] - before < 1e-3 or size[group[0]] > DEFAULT_MAX_STEPS:
                break
        if size[group[0]] > DEFAULT_MAX_STEPS and recursive:
            yield rules[group[0]]
            size.update(dict.fromkeys(group, 1.0))  # Its callers are not to blame.


def _expected_calls(rule: CompiledRule) -> dict[int, float]:
    """How often one expansion calls each rule. Where guards or picks decide that, nothing is assumed."""
    calls: dict[int, float] = {}
    if rule.keep or rule.distinct or any(clause.guard for clause in rule.clauses):
        return calls
    weights = [one.weight for one in rule.alternatives() if isinstance(one.weight, float)]
    if len(weights) == sum(len(clause.alternatives) for clause in rule.clauses):
        total = sum(weights)
        for alternative, weight in zip(rule.alternatives(), weights, strict=True):
            for call in alternative.calls() if weight and alternative.operations else ():
                calls[call.rule] = calls.get(call.rule, 0) + weight / total
    return calls
