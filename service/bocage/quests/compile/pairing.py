"""Compiles the three forms of context pairing, each to a test of a leader's tags against a follower's."""

from collections.abc import Iterator, Sequence

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidGrammar
from bocage.language import expressions, syntax
from bocage.language.expressions import ORDERINGS, Formula, Parameters, compile_expression, holds
from bocage.language.functions import CONSTANTS
from bocage.language.values import Tags, members
from bocage.quests.compile.names import Names
from bocage.quests.rules.aliases import drawn_first, is_constrained, kept_below, leaves
from bocage.quests.rules.graphs import cycles
from bocage.quests.rules.program import CompiledRule, Pairing, Threshold

_MIRRORED = str.maketrans("<>", "><")


def compile_pairing(written: syntax.Pair, names: Names) -> Pairing:
    leader, follower = names.rule(written.leader), names.rule(written.follower)
    if leader.arity:
        message = f"`{leader.name}` takes arguments, so it cannot be drawn first to lead a pairing."
        raise InvalidGrammar.at(written.leader.at, "wrong-arguments", message, "Pair a rule that calls it.")
    title = f"pair {leader.name} with {follower.name}"
    pairing = Pairing(leader.index, follower.index, written.at, title, fits=lambda *_: True)
    if written.where:
        _compile_where(pairing, written.where, leader, follower, names)
    elif written.by:
        _compile_by(pairing, [tag.name for tag in written.by])
    else:
        _compile_table(pairing, written)
    leader.leads = True
    leader.keep = leader.keep or "scope"
    follower.follows.append(pairing)
    return pairing


def _compile_by(pairing: Pairing, tags: list[str]) -> None:
    def share(leader: Tags, follower: Tags, parameters: Parameters) -> bool:
        for tag in tags:
            ours, theirs = leader.values.get(tag), follower.values.get(tag)
            if ours is not None and theirs is not None and ours != theirs and members(ours).isdisjoint(members(theirs)):
                return False
        return True

    pairing.fits, pairing.tags = share, frozenset(tags)
    pairing.written += f" by {', '.join(tags)}"


def _compile_where(
    pairing: Pairing, condition: syntax.Expression, leader: CompiledRule, follower: CompiledRule, names: Names
) -> None:
    sides = {leader.name: 0, follower.name: 1}
    required: list[tuple[int, str]] = []

    def resolve(leaf: syntax.Expression) -> Formula | None:
        match leaf:
            case syntax.TagOf(owner, tag) if owner.name in sides:
                required.append((names.by_name[owner.name].index, tag))
                return expressions.tag(sides[owner.name], leaf)
            case syntax.Name(name) if name in names.parameters:
                return expressions.parameter(name)
            case syntax.Name(name) | syntax.TagOf(syntax.Name(name)) if name not in CONSTANTS:
                message = f"`where` reads only the parameters, and the tags of {listing(sides)}."
                hint = f'Write a tag as `{follower.name}.{name}`, and text as "{name}".'
                if name in sides:
                    hint = f"Give `{name}` a tag to compare, as in `{name}.kind`, or use a table."
                elif name in names.by_name:
                    hint = f"Give `{name}` a `pair` of its own."
                raise InvalidGrammar.at(leaf.at, "unknown-name", message, hint)
        return None

    formula = compile_expression(condition, resolve)

    def allows(ours: Tags, theirs: Tags, parameters: Parameters) -> bool:
        verdict = formula((ours, theirs), parameters)
        return verdict if type(verdict) is bool else holds(verdict)

    pairing.fits = allows
    pairing.required = tuple(dict.fromkeys(required))
    pairing.tags = frozenset(tag for _, tag in required)

    def compiled_with_readers(side: syntax.Expression) -> tuple[Formula, set[int]]:
        required.clear()
        return compile_expression(side, resolve), {rule for rule, _ in required}

    if isinstance(condition, syntax.Operation) and condition.operator in ORDERINGS:
        (left, left_reads), (right, right_reads) = map(compiled_with_readers, condition.operands)
        if leader.index not in left_reads and follower.index not in right_reads:
            pairing.threshold = Threshold(ORDERINGS[condition.operator], left, right)
        elif follower.index not in left_reads and leader.index not in right_reads:
            pairing.threshold = Threshold(ORDERINGS[condition.operator.translate(_MIRRORED)], right, left)


def _compile_table(pairing: Pairing, written: syntax.Pair) -> None:
    table: dict[str, set[str]] = {}
    for leaders, followers in written.table:
        for leader in leaders:
            table.setdefault(leader.text, set()).update(follower.text for follower in followers)

    def listed(leader: Tags, follower: Tags, parameters: Parameters) -> bool:
        rows = [table[name] for name in leader.names if name in table]
        return not rows or any(not row.isdisjoint(follower.names) for row in rows)

    pairing.fits, pairing.names = listed, frozenset(table).union(*table.values())


def check_pairing(pairing: Pairing, written: syntax.Pair, names: Names) -> None:
    """Holds a pairing against the alternatives, once they are compiled."""
    report, rules = names.report, names.rules
    offered = {side: list(leaves(rules, side)) for side in (pairing.leader, pairing.follower)}
    for side, tag in pairing.required:
        lacking = [leaf for leaf, tags in offered[side] if tag not in tags.values]
        needs = f"which `{pairing.written}` reads on line {pairing.at.line}"
        if len(lacking) == len(offered[side]):
            known = {name for _, tags in offered[side] for name in tags.values}
            hint = report.suggest(tag, known, f"Give each one `{{{tag}: ...}}`.")
            report.error(pairing.at, "missing-tag", f"No `{rules[side].name}` has the tag `{tag}`.", hint)
            continue
        for leaf in lacking:
            report.error(
                leaf.at, "missing-tag", f"`{leaf.label}` has no tag `{tag}`, {needs}.", f"Add `{{{tag}: ...}}`."
            )

    for side, choices in offered.items():
        known = {name for _, tags in choices for name in tags.values}
        for by in written.by:
            if by.name not in known:
                message = f"No `{rules[side].name}` has the tag `{by.name}`, so everything fits."
                report.warn(by.at, "missing-tag", message, report.suggest(by.name, known, "Tag its alternatives."))
        known = {name for _, tags in choices for name in tags.names}
        for label in _labels(written, leading=side == pairing.leader):
            if label.text not in known:
                message = f"`{label.text}` is not an alternative of `{rules[side].name}`."
                hint = report.suggest(label.text, known, f"Its alternatives are {listing(sorted(known))}.")
                report.error(label.at, "unknown-alternative", message, hint)


def _labels(written: syntax.Pair, *, leading: bool) -> Iterator[syntax.Label]:
    return (label for leaders, followers in written.table for label in (leaders if leading else followers))


def check_order(rules: Sequence[CompiledRule], names: Names) -> None:
    """A rule's leaders, and the kept rules that its guards read, are drawn before it: so they must form no cycle."""
    descending = {rule.index for rule in rules if is_constrained(rule)}
    descending |= kept_below(rules, descending)
    from_rule = {rule.index: drawn_first(rules, rule.index, rule.index in descending) for rule in rules if rule.keep}
    for cycle in cycles(from_rule):
        chain = [rules[index] for index in cycle]
        pairings = [pairing for rule in chain for pairing in rule.follows if pairing.leader in cycle]
        at = max((pairing.at for pairing in pairings), default=chain[0].at)
        involved = listing(rule.name for rule in chain)
        message = f"{involved} {'must each be drawn before another' if chain[1:] else 'must be drawn before itself'}."
        hint = (
            "A leader is drawn before its followers, and a kept rule before any guard that reads it. Remove one link."
        )
        names.report.error(at, "pairing-cycle", f"This makes a cycle: {message}", hint)
