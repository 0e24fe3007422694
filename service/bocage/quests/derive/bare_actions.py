"""For grammars whose steps are all that is used: an action without its brackets is text, and would be lost."""

import re
from collections.abc import Collection

from bocage.core.errors import InvalidGrammar
from bocage.language.values import symbols_of
from bocage.quests.expand.derivation import Scope
from bocage.quests.rules.program import Program


def require_brackets(scope: Scope, actions: Collection[str], program: Program) -> None:
    for word in (word for word in symbols_of(scope.text) if word in actions):
        bare = re.compile(rf'"[^"]*"|\([^()]*\)|(?P<word>\b{word}\b(?!\())')
        for alternative in (one for rule in program.rules for one in rule.alternatives()):
            if any(found["word"] for found in bare.finditer(alternative.written)):
                hint = f"Write `{word}()`, with any arguments between the brackets."
                raise InvalidGrammar.at(alternative.at, "bare-action", f"`{word}` has no brackets.", hint)
