"""What is probably a mistake, in a world grammar that would run all the same."""

import re
from collections.abc import Iterator

from bocage.core.diagnostics import Diagnostic, diagnostic, did_you_mean, excerpt, listing
from bocage.language.files import GrammarFiles
from bocage.placement.rules import READABLE, WorldGrammar
from bocage.quests.compile.lint import used_rules
from bocage.quests.loading import text_program
from bocage.worlds.covers import GARDEN, HEDGE, Cover
from bocage.worlds.grammar import Wanted

_LIKE_A_RULE = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")


def slips_in(
    files: GrammarFiles, grammar: WorldGrammar, covers: list[Cover], wanted: list[Wanted]
) -> Iterator[Diagnostic]:
    known = {
        "cover": {cover.name for cover in (*covers, HEDGE, GARDEN)},
        "settlement": {one.kind for one in wanted if one.is_settlement},
    }
    for name, text, at in (test for rule in grammar.rules.values() for test in rule.tests):
        # A world may have no town at one size or seed, and have one at another.
        hint = did_you_mean(text, known[name], f"It has {listing(sorted(known[name]))}." * (name == "cover"))
        if text not in known[name] and hint:
            yield diagnostic("warning", "likely-slip", f"No `{name}` of this world is `{excerpt(text)}`.", at, hint)
    for at, rule in {one.at: found[0] for one in wanted if (found := _LIKE_A_RULE.search(one.name))}.items():
        hint = 'For the library\'s, add `include "names"`.'
        yield diagnostic("warning", "likely-slip", f"No rule is named `{rule}`, so that is the name itself.", at, hint)
    if grammar.has_text_rules:
        yield from _unused_rules(files, is_empty=not wanted)


def _unused_rules(files: GrammarFiles, *, is_empty: bool) -> Iterator[Diagnostic]:
    """Those that name places and people are used, though no rule calls them."""
    program = text_program(files)
    used = used_rules(program.rules, [rule.index for rule in program.rules if rule.name.endswith("_name")])
    used |= set() if is_empty else used_rules(program.rules, [program.start])
    start = program.rules[program.start].name
    for rule in (rule for rule in program.rules if rule.index not in used and not rule.at.within):
        usual = f"The world is what its start rule, `{start}`, asks for. `start:` names another."
        meant = did_you_mean(rule.name, READABLE, "" if is_empty and rule.name != start else usual)
        if meant:
            yield diagnostic("warning", "unused-rule", f"`{rule.name}` puts nothing in the world.", rule.at, meant)
