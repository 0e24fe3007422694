"""Says why a grammar has no result, from the dead ends that a search ran into."""

from bocage.core.diagnostics import Diagnostic, diagnostic, listing
from bocage.core.errors import BocageError, InvalidGrammar, LimitExceeded, NothingFits
from bocage.quests.binding.pools import Option
from bocage.quests.binding.variant import Variant
from bocage.quests.compile.lint import never_finishes, used_rules
from bocage.quests.lookahead.search import Search
from bocage.quests.lookahead.tasks import Descent, SelfMention
from bocage.quests.rules.graphs import cycles
from bocage.quests.rules.program import CompiledRule, Pairing
from bocage.quests.rules.sizes import NEVER, can_finish, endless_loops

_MOST_CONFLICTS = 5
_VERY_MANY = 10**12


def explain_failure(search: Search, root: Option, fewest: int, max_steps: int) -> BocageError:
    """`fewest` is the bound on a result's steps that the search proved."""
    variant = search.outliner.variant
    starts = [variant.rules[call.rule] for call in root.leaf.calls()]
    used = used_rules(variant.rules, (rule.index for rule in starts))
    finishes = can_finish(variant.rules)
    if stuck := [rule for rule in starts if not finishes[rule.index]]:
        groups = [group for group in endless_loops(variant.rules) if group[0].index in used] or [stuck]
        so = f" So `{stuck[0].name}` has no result."
        return InvalidGrammar.of([never_finishes(group, "error", "" if stuck[0] in group else so) for group in groups])
    if fewest < NEVER // 2:
        return _too_large(starts[0], _guarded_recursion(variant, used), fewest, max_steps)
    conflicts = _conflicts(search) or _unmet_pins(variant, starts[0], used) or _guarded_out(variant, starts[0], used)
    return NothingFits.of(conflicts[:_MOST_CONFLICTS])


def _too_large(start: CompiledRule, suspects: list[CompiledRule], fewest: int, max_steps: int) -> BocageError:
    needed = f"at least {fewest:,}" if fewest < _VERY_MANY else f"more than {_VERY_MANY:,}"
    message = f"`{start.name}` needs {needed} rule expansions, and `max_steps` is {max_steps:,}."
    hint = "Raise `max_steps` in the request, up to the limit (BOCAGE_MAX_STEPS), or make the result smaller."
    if suspects:
        message += f" It uses {listing(rule.name for rule in suspects)}, whose guards may never let a recursion end."
    error = LimitExceeded.at((suspects or [start])[0].at, "too-large", message, hint)
    error.extra = {"limit": "max_steps", "value": max_steps, "setting": "BOCAGE_MAX_STEPS"}
    return error


def _conflicts(search: Search) -> list[Diagnostic]:
    variant = search.outliner.variant
    found: dict[str, Diagnostic] = {}
    unpaired: dict[tuple[CompiledRule, tuple[Pairing, ...]], list[str]] = {}
    for dead_end in search.dead_ends:
        conflict = _mentions_itself(variant, dead_end) if isinstance(dead_end, SelfMention) else None
        if isinstance(dead_end, Descent):
            whole = variant.unnarrowed(dead_end.plan, dead_end.arguments, dead_end.state, search.outliner.budget)
            fitting = variant.pool(dead_end.plan, dead_end.arguments, dead_end.state, search.outliner.budget)
            if whole.size and not fitting.size:
                pairings = _pairings_to_blame(variant, dead_end, whole.options)
                unpaired.setdefault((dead_end.plan.rule, pairings), []).append(_picks(search, dead_end, pairings))
            else:
                conflict = (
                    _used_up(search, dead_end, fitting.size)
                    if fitting.size
                    else _no_alternative(variant, dead_end.plan.rule)
                )
        if conflict:
            found.setdefault(conflict["message"], conflict)
    return [*(_unpaired(variant, *key, picks) for key, picks in unpaired.items()), *found.values()]


def _pairings_to_blame(variant: Variant, descent: Descent, options: tuple[Option, ...]) -> tuple[Pairing, ...]:
    def allows(pairing: Pairing, option: Option) -> bool:
        leader = descent.state[variant.slots.kept[pairing.leader]].tags
        own = (tags for rule, tags in option.levels if rule.index == pairing.follower)
        return all(pairing.fits(leader, tags, variant.parameters) for tags in own)

    pairings = dict.fromkeys(one for option in options for level in option.levels for one in level.rule.follows)
    alone = [pairing for pairing in pairings if not any(allows(pairing, option) for option in options)]
    return tuple(alone[:1] or pairings)


def _picks(search: Search, descent: Descent, pairings: tuple[Pairing, ...]) -> str:
    variant = search.outliner.variant
    slots = {variant.rules[pairing.leader].name: variant.slots.kept[pairing.leader] for pairing in pairings}
    examples = {name: search.examples.get((slot, descent.state[slot].tags)) for name, slot in slots.items()}
    return " with ".join(
        f"{name} `{example}`" if example else f"the quest's {name}" for name, example in examples.items()
    )


def _pinned(variant: Variant, rule: CompiledRule) -> str:
    return f", pinned to `{variant.pins[rule.index]}`," if rule.index in variant.pins else ""


def _unpaired(variant: Variant, rule: CompiledRule, pairings: tuple[Pairing, ...], picks: list[str]) -> Diagnostic:
    picks = list(dict.fromkeys(picks))
    shown = ", or ".join(picks[:6]) + (", or others" if picks[6:] else "")
    message = (
        f"No `{rule.name}`{_pinned(variant, rule)} fits {shown}, under {listing(one.written for one in pairings)}."
    )
    hint = f"Add a `{rule.name}` that fits, or loosen the pairing" + (" or the pins." if variant.pins else ".")
    return diagnostic("error", "nothing-fits", message, pairings[0].at, hint)


def _used_up(search: Search, descent: Descent, fitting: int) -> Diagnostic:
    rule, variant = descent.plan.rule, search.outliner.variant
    those = f" that fit {_picks(search, descent, tuple(rule.follows))}" if rule.follows else ""
    has = f"has only {fitting} alternative{'s' * (fitting > 1)}{those}"
    message = f"`{rule.name}`{_pinned(variant, rule)} {has}, and `distinct` needs more."
    return diagnostic("error", "too-few-alternatives", message, descent.call.at, "Add alternatives, or pick fewer.")


def _no_alternative(variant: Variant, rule: CompiledRule) -> Diagnostic:
    message = f"`{rule.name}`{_pinned(variant, rule)} has no alternative whose guard holds and whose weight is above 0."
    hint = f"Check the parameters and the arguments, or add `{rule.name} : else -> ...`."
    if rule.controls.facts:
        hint = f"Check the request's `facts`, or add `{rule.name} : else -> ...`."
    pin = variant.pins.get(rule.index)
    at = next((one.at for one in rule.alternatives() if pin and pin.matches(one.tags)), rule.at)
    return diagnostic("error", "no-alternative", message, at, hint)


def _mentions_itself(variant: Variant, dead_end: SelfMention) -> Diagnostic:
    message = f"`{variant.rules[dead_end.call.rule].name}` is kept, and is mentioned here inside its own text."
    return diagnostic("error", "mentions-itself", message, dead_end.call.at, "Draw from another rule here.")


def _unmet_pins(variant: Variant, start: CompiledRule, used: set[int]) -> list[Diagnostic]:
    if not variant.pins or not can_finish(variant.rules, variant.may_offer)[start.index]:
        return []
    blamed = [index for index in variant.pins if index not in used] or list(variant.pins)
    wanted = " and ".join(f"a `{variant.rules[index].name}` that is `{variant.pins[index]}`" for index in blamed)
    message = f"No result of `{start.name}` has {wanted}."
    return [diagnostic("error", "pin-unmet", message, variant.rules[blamed[0]].at, "Pin a rule that the quest draws.")]


def _guarded_out(variant: Variant, start: CompiledRule, used: set[int]) -> list[Diagnostic]:
    """With no dead end met, the parameters alone leave some rule nothing, or nothing but recursion."""
    rules = [variant.rules[index] for index in sorted(used)]
    if empty := [rule for rule in rules if not list(variant.may_offer(rule))]:
        return [_no_alternative(variant, rule) for rule in empty]
    blamed = [group[0] for group in endless_loops(variant.rules, variant.may_offer) if group[0].index in used]
    cause, hint = "guards or zero weights rule out every way to end", "Check the parameters and the weights."
    return [
        diagnostic("error", "never-finishes", f"`{rule.name}` never finishes, since {cause}.", rule.at, hint)
        for rule in blamed or _guarded_recursion(variant, used) or [start]
    ]


def _guarded_recursion(variant: Variant, used: set[int]) -> list[CompiledRule]:
    rules = variant.rules
    called = {index: {call.rule for one in variant.may_offer(rules[index]) for call in one.calls()} for index in used}
    recursive = (rules[index] for group in cycles(called) for index in group)
    return sorted((rule for rule in recursive if any(one.guard for one in rule.clauses)), key=lambda rule: rule.index)
