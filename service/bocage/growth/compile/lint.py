"""What a growth grammar may not do, and what it probably does not mean."""

from collections.abc import Collection, Sequence

from bocage.core.diagnostics import adding, excerpt
from bocage.growth.compile.alphabet import Alphabet, Symbol
from bocage.growth.tables import Action
from bocage.language.growth.syntax import Module, Production
from bocage.language.report import Report

_BRACKETS = ("[", "]")
_TURNS = (Action.TURN, Action.PITCH, Action.REVERSE)
_PLACING = "A grammar that has a placing call builds as it goes, and keeps no string."


def forbid_misplaced(productions: Sequence[Production], report: Report, *, functional: bool) -> None:
    for production in productions:
        head = production.head
        context = (*head.left, *head.right)
        if head.subject.name in (*_BRACKETS, "%"):
            message = f"`{head.subject.name}` cannot have a rule."
            report.error(head.subject.at, "not-allowed-here", message, "Rewrite another symbol.")
        if context and functional:
            report.error(context[0].at, "not-allowed-here", "A functional grammar has no context.", _PLACING)
        elif context and production.interprets:
            hint = "Pass what it needs as an argument."
            report.error(context[0].at, "not-allowed-here", "An interpretation rule has no context.", hint)
        elif bracket := next((pattern for pattern in head.left if pattern.name in _BRACKETS), None):
            hint = "A left context climbs to the parent by itself."
            report.error(bracket.at, "not-allowed-here", "A left context has no brackets.", hint)
        for module in production.modules:
            if module.name == "%" and functional:
                report.error(module.at, "not-allowed-here", "A functional grammar has no `%`.", _PLACING)


def keep_flat(productions: Sequence[Production], report: Report) -> None:
    """On a map, a pitch would shorten every later road, and a roll would bend or mirror every later turn."""
    for module in (module for production in productions for module in production.modules):
        if module.name in ("&", "^", "/", "\\"):
            hint = "Turn with `+`, `-` or `face`. Heights come from `terrain`, and a comment starts with `#`."
            report.error(module.at, "not-allowed-here", f"On a map, the turtle has no `{module.name}`.", hint)
        elif module.name == "!":
            hint = "A road has the width of its class: `class avenue {width: 16}`."
            report.warn(module.at, "unknown-symbol", "On a map, `!` does nothing.", hint)


def warn_of_slips(
    productions: Sequence[Production], alphabet: Alphabet, ignored: Collection[str], report: Report
) -> None:
    """For a grammar that has no error. Its first production makes the axiom."""
    reached = _reached(productions, alphabet, report)
    modules = [module for production in reached for module in production.modules]
    _unknown_words(productions, modules, alphabet, report)
    _borrowed_names(productions, alphabet, report)
    for pattern in (one for production in productions for one in (*production.head.left, *production.head.right)):
        if pattern.name in ignored:
            message = f"`{pattern.name}` is ignored, so this context never matches."
            report.warn(pattern.at, "ignored-context", message, "Take it out of `ignore:`.")

    drawing = [module for module in modules if (call := alphabet.call(module.name)) and call.draws]
    if not drawing and not any(module.name == "{" or _places(module, alphabet) for module in modules):
        hint = "`F` draws. To draw with other symbols, name them: `draw: A B`."
        variables = " ".join(dict.fromkeys(one.head.subject.name for one in reached[1:9]))
        remedy = adding(f"draw: {variables}") if variables else None
        report.warn(productions[0].head.subject.at, "draws-nothing", "Nothing in this grammar draws.", hint, remedy)
    if drawing:
        _undrawn_edges(reached, alphabet, report)
    branching = next((module for module in modules if module.name == "["), None)
    turns = any(alphabet.action(module.name) in _TURNS or _steers(module, alphabet) for module in modules)
    if drawing and not turns and (branching or sum(_places(module, alphabet) for module in drawing) > 1):
        hint = "Put a turn in each branch, as in `[ +(30) A ] [ -(30) A ]`."
        message = "This grammar never turns, so all that it grows lies on one line."
        report.warn((branching or drawing[0]).at, "never-turns", message, hint)


def _reached(productions: Sequence[Production], alphabet: Alphabet, report: Report) -> list[Production]:
    waiting: dict[Symbol, list[Production]] = {}
    for production in productions:
        for symbol in alphabet.subjects(production.head.subject, fallback=production.head.fallback):
            waiting.setdefault(symbol, []).append(production)
    reached = waiting.pop(Symbol("", 0))
    arities: dict[str, int] = {}
    for production in reached:
        for module in production.modules:
            arities[module.name] = len(alphabet.arguments(module))
            reached += waiting.pop(Symbol(module.name, arities[module.name]), ())
    for (name, arity), (first, *_) in waiting.items():
        if not first.head.subject.at.within:
            hint = "Use it in the axiom or in another rule, or take it out."
            if name in arities:
                hint = (
                    f"It is for `{name}` with {arity} argument{'s' * (arity != 1)}, and `{name}` has {arities[name]}."
                )
            report.warn(
                first.head.subject.at, "unreachable-rule", f"This rule for `{excerpt(name)}` is never used.", hint
            )
    return reached


def _unknown_words(
    productions: Sequence[Production], modules: list[Module], alphabet: Alphabet, report: Report
) -> None:
    heads = (production.head for production in productions)
    known = {pattern.name for head in heads for pattern in (head.subject, *head.left, *head.right)} | {*alphabet.calls}
    doubted = {(found["line"], found["column"]) for found in report.diagnostics}
    seen = set(known)
    for module in modules:
        name = module.name
        if len(name) > 1 and name not in seen and alphabet.action(name) == Action.NOTHING:
            seen.add(name)
            if module.at[:2] not in doubted:
                hint = report.suggest(name, known, f"Give it a rule, or say how it is drawn: `{excerpt(name)} ~> F`.")
                report.warn(module.at, "unknown-symbol", f"`{excerpt(name)}` has no rule, and does nothing.", hint)


def _undrawn_edges(productions: Sequence[Production], alphabet: Alphabet, report: Report) -> None:
    """`G` draws in most other tools, and `A -> AA` is of use only where `A` draws."""
    heads = [production.head for production in productions]
    used = {pattern.name for head in heads for pattern in (*head.left, *head.right)}
    used |= {production.head.subject.name for production in productions if production.interprets}
    doubts = {module.name: module.at for one in productions for module in one.modules if module.name == "G"}
    for production in productions:
        name, made = production.head.subject.name, [module.name for module in production.modules]
        if len(made) > 1 and set(made) == {name}:
            doubts[name] = production.head.subject.at
    for name, at in doubts.items():
        if name not in used and alphabet.action(name) == Action.NOTHING:
            message, cure = f"`{excerpt(name)}` draws nothing, and looks as if it should.", f"draw: {excerpt(name)}"
            report.warn(at, "undrawn-symbol", message, f"Add `{cure}`.", adding(cure))


def _borrowed_names(productions: Sequence[Production], alphabet: Alphabet, report: Report) -> None:
    """A classic L-system may have a rule of its own named `leaf`, and not mean to be functional."""
    placing = [one for rule in productions if not rule.interprets for one in rule.modules if _places(one, alphabet)]
    defined = {production.head.subject.name for production in productions if any(production.modules)}
    if placing and all(module.name in defined and not module.called for module in placing):
        name = placing[0].name
        hint = f"For a classic L-system, give your rule another name. To place one, write `{name}()`."
        report.warn(placing[0].at, "placing-call", f"`{name}` is a placing call, so this grammar is functional.", hint)


def _places(module: Module, alphabet: Alphabet) -> bool:
    call = alphabet.call(module.name)
    return call is not None and call.places


def _steers(module: Module, alphabet: Alphabet) -> bool:
    """A world's call that places nothing may turn the turtle."""
    call = alphabet.call(module.name)
    return call is not None and len(call.name) > 1 and not call.places
