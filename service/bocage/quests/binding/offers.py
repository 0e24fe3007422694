"""The alternatives whose guards hold and whose weights are above zero, with the facts that each rests on."""

from collections.abc import Container, Sequence
from typing import Any

from bocage.core.errors import InvalidGrammar
from bocage.language.expressions import Parameters, as_number, holds
from bocage.language.values import show
from bocage.quests.rules.facts import FactLog, with_facts
from bocage.quests.rules.program import Clause, CompiledAlternative, CompiledRule

FactsRead = tuple[tuple[str, bool], ...]
Offer = list[tuple[CompiledAlternative, float, FactsRead]]


def offer_of(rule: CompiledRule, registers: Sequence[Any], parameters: Parameters, facts: Container[str]) -> Offer:
    """An alternative rests on its own guard and weight. One under `else` rests on every guard that failed."""
    log = FactLog(facts)
    if rule.controls.facts:
        parameters = with_facts(parameters, log)
    applying: list[tuple[Clause, FactsRead]] = []
    failed: list[tuple[str, bool]] = []
    for clause in (clause for clause in rule.clauses if not clause.otherwise):
        if not clause.guard or holds(clause.guard(registers, parameters)):
            applying.append((clause, log.take() if log else ()))
        else:
            failed += log.take()
    applying = applying or [(clause, tuple(failed)) for clause in rule.clauses if clause.otherwise]
    offer: Offer = []
    for clause, read in applying:
        for one in clause.alternatives:
            if isinstance(one.weight, float):
                offer.append((one, one.weight, read))
            else:
                offer.append((one, _weight(one, one.weight(registers, parameters)), read + log.take()))
    return [offered for offered in offer if offered[1]]


def _weight(alternative: CompiledAlternative, value: Any) -> float:
    weight = as_number(value, alternative.at)
    if weight < 0:
        message = f"The weight of `{alternative.label}` comes to {show(weight)}."
        raise InvalidGrammar.at(alternative.at, "bad-weight", message, "Keep it from going below 0: `max(0, ...)`.")
    return weight
