"""Finds picks that will not be the ones that the designer has in mind."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bocage.core.diagnostics import correction, nearest
from bocage.language.report import Report
from bocage.quests.compile.lint import used_rules
from bocage.quests.compile.names import Names
from bocage.quests.rules.aliases import leaves
from bocage.quests.rules.graphs import reachable
from bocage.quests.rules.program import CompiledRule, Program

_MOST_RULES_EXAMINED = 50


def warn_of_context(program: Program, names: Names) -> None:
    _warn_of_fields(program, names.report)
    _warn_of_scopes(program, names.report)
    _warn_of_kept_arguments(program, names.report)
    _warn_of_identity(program, names.report)
    _warn_of_missing_tags(program, names)
    _warn_of_misspelt_tags(program, names.report)


def _in_scope(rules: Sequence[CompiledRule], top: int, *, with_leaders: bool) -> set[int]:
    """The rules that are drawn in a rule's own scope."""

    def uses(index: int) -> Iterable[int]:
        rule = rules[index]
        leaders = rule.depends_on() if with_leaders else []
        return leaders if rule.scope and index != top else [*leaders, *(call.rule for call in rule.calls())]

    return reachable([top], uses)


def _warn_of_fields(program: Program, report: Report) -> None:
    rules = program.rules
    in_quest = used_rules(rules, [program.start], through_kept=False)
    only_in_parts = in_quest - _in_scope(rules, program.start, with_leaders=True)
    for field in program.fields:
        for index in sorted(used_rules(rules, [field], through_kept=False) - in_quest | {field}):
            for call in () if rules[index].keep else rules[index].calls():
                called = rules[call.rule]
                if call.at.within or call.rule not in in_quest:
                    continue
                message = (
                    f"The field `{rules[field].name}` draws its own `{called.name}`, which may not be the quest's."
                )
                if _draws_afresh(called):
                    report.warn(call.at, "field-draws-again", message, f"For the same one, add `keep: {called.name}`.")
                elif called.keep == "scope" and call.rule in only_in_parts:
                    hint = f"Only its parts draw one. For the same one everywhere, write `keep: global {called.name}`."
                    report.warn(call.at, "field-draws-again", message, hint)


def _draws_afresh(rule: CompiledRule) -> bool:
    """A rule that only words some kept picks, or its arguments, says the same thing every time."""
    return not rule.keep and any(len(clause.alternatives) > 1 for clause in rule.clauses)


def _warn_of_scopes(program: Program, report: Report) -> None:
    rules = program.rules
    outside = _in_scope(rules, program.start, with_leaders=False)
    for scope in [rule for rule in rules if rule.scope and rule.index != program.start][:_MOST_RULES_EXAMINED]:
        inside = _in_scope(rules, scope.index, with_leaders=False) - {scope.index}
        for pairing in (pairing for index in sorted(inside) for pairing in rules[index].follows):
            leader = rules[pairing.leader]
            if leader.keep == "scope" and leader.index in outside - inside:
                message = f"Inside `{scope.name}`, this draws an unseen `{leader.name}`, and not the one outside it."
                report.warn(pairing.at, "unseen-leader", message, f"To share it, write `keep: global {leader.name}`.")


def _warn_of_kept_arguments(program: Program, report: Report) -> None:
    rules = program.rules
    mentions = Counter(call.rule for rule in rules for call in rule.calls() if call.arguments)
    for rule in (rules[index] for index, times in mentions.items() if times > 1 and rules[index].keep):
        message = f"`{rule.name}` is kept, so only its first call's arguments count, and the others repeat its text."
        report.warn(rule.at, "kept-arguments", message, "For a text for each call, do not keep it.")


def _warn_of_identity(program: Program, report: Report) -> None:
    drawn = used_rules(program.rules, [program.start]) if program.identity else set()
    for rule in (program.rules[index] for index in program.identity if index not in drawn):
        message = f"`{rule.name}` is part of the `identity`, and the quest never draws it."
        report.warn(rule.at, "likely-slip", message, "Mention it in the quest, or take it out of `identity`.")


def _warn_of_missing_tags(program: Program, names: Names) -> None:
    """Where a guard or a pairing bears on a pick, the designer may know that it has the tag."""
    consulted = {index for rule in program.rules for index in rule.consults}
    places = {(rule, tag): at for rule, tag, at in reversed(names.tags_read) if rule}
    for (rule, tag), at in list(places.items())[:_MOST_RULES_EXAMINED]:
        if rule.leads or rule.follows or rule.index in consulted or any(clause.guard for clause in rule.clauses):
            continue
        fixed = ((leaf, tags) for leaf, tags in leaves(program.rules, rule.index) if leaf.constant is not None)
        if lacking := next((leaf for leaf, tags in fixed if tag not in tags.values and leaf.weight), None):
            message = f"`{lacking.label}` has no tag `{tag}`, so a result that picks it here is an error."
            names.report.warn(at, "missing-tag", message, f"Add `{{{tag}: ...}}` on line {lacking.at.line}.")


def _warn_of_misspelt_tags(program: Program, report: Report) -> None:
    """Under `by`, an alternative whose tag is misspelt fits everything."""
    for pairing in program.pairings[:_MOST_RULES_EXAMINED]:
        sides = [*leaves(program.rules, pairing.leader), *leaves(program.rules, pairing.follower)]
        uses = Counter(name for _, tags in sides for name in tags.values)
        for leaf, tags in sides:
            lacking = pairing.tags - tags.values.keys()
            for name in sorted(tags.values.keys() - pairing.tags) if lacking else ():
                recased = next((tag for tag in lacking if tag.casefold() == name.casefold()), None)
                if meant := recased or (uses[name] == 1 and nearest(name, lacking, cutoff=0.8)):
                    message = (
                        f"The tag `{name}` looks like a slip for `{meant}`, without which `{leaf.label}` fits all."
                    )
                    say = report.error if recased else report.warn
                    say(leaf.at, "likely-slip", message, correction(f"Write `{meant}`.", name, meant))
