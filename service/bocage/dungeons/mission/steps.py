"""A mission's actions, and their arguments."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bocage.core.diagnostics import TOP, Place, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidGrammar
from bocage.language.syntax import Scalar, TagValue
from bocage.language.values import comparable, show, tags_of
from bocage.quests.expand.derivation import Scope

STYLES = ("rooms", "caves")


class Argument(NamedTuple):
    text: str
    tags: Mapping[str, TagValue] = {}

    @property
    def value(self) -> Scalar:
        return self.text == "true" if self.text in ("true", "false") else comparable(self.text)


class Step(NamedTuple):
    action: str
    arguments: dict[str, Argument]
    at: Place


class Signature(NamedTuple):
    parameters: tuple[str, ...] = ()
    """Those that may be given without their names, in order. The first must be given."""
    takes_others: bool = False


ACTIONS = {
    "room": Signature(("kind",), takes_others=True),
    "lock": Signature(("key",)),
    "one_way": Signature(),
    "secret": Signature(),
    "key": Signature(("name",), takes_others=True),
    "put": Signature(("type", "what", "count"), takes_others=True),
    "exit": Signature(),
    "mark": Signature(("name",)),
    "back": Signature(("name",)),
    "link": Signature(("name",)),
    "style": Signature(("name",)),
}


def step_of(action: str, given: Iterable[tuple[str | None, Argument]], at: Place) -> Step:
    """An argument with no name takes the first parameter that is still free."""
    if action not in ACTIONS:
        hint = did_you_mean(action, ACTIONS, f"The actions are {listing(ACTIONS, most=20)}.")
        raise InvalidGrammar.at(at, "unknown-action", f"A mission has no action `{excerpt(action)}`.", str(hint))
    parameters, takes_others = ACTIONS[action]
    arguments: dict[str, Argument] = {}
    for name, argument in given:
        name = name or next((free for free in parameters if free not in arguments), None)
        if name is None:
            raise _misused(action, f"has no place for `{excerpt(argument.text)}`", at)
        if name in arguments:
            raise _misused(action, f"is given `{excerpt(name)}` twice", at)
        if not (takes_others or name in parameters):
            raise _misused(action, f"has no argument `{excerpt(name)}`", at)
        arguments[name] = argument
    if parameters and not (parameters[0] in arguments and arguments[parameters[0]].text):
        raise _misused(action, f"needs its `{parameters[0]}`", at)
    return Step(action, arguments, at)


def styled(steps: list[Step], style: str | None) -> list[Step]:
    """The same steps, beginning in another style."""
    if style is None:
        return steps
    rest = steps[1:] if steps and steps[0].action == "style" else steps
    return rest if style == STYLES[0] else [Step("style", {"name": Argument(style)}, TOP), *rest]


def steps_of(whole: Scope) -> list[Step]:
    """A derivation's steps. Each mark gets a name of its own, so that they can be read without the scopes."""
    owners, scopes = {}, [whole]
    for scope in scopes:  # A scope lists its parts' steps too, so the innermost must come last.
        scopes += scope.parts
        owners.update(dict.fromkeys(map(id, scope.steps), scope))
    marks, steps = _Marks(), []
    for made in whole.steps:
        act, values = made
        given = (
            (name if is_named else None, Argument(str(show(values[at])), tags_of(values[at]).values))
            for (name, at), is_named in zip(act.arguments, act.named, strict=True)
        )
        step = step_of(act.action, given, act.at)
        if step.action in ("mark", "back", "link"):
            step.arguments["name"] = Argument(marks.renamed(step, owners[id(made)]))
        steps.append(step)
    return steps


def no_such_mark(step: Step, known: Iterable[str]) -> InvalidGrammar:
    name = step.arguments["name"].text
    usual = f"Put `mark({excerpt(name)})` in an earlier room, in this scope or in one round it."
    message = f"`{step.action}` goes to `{excerpt(name)}`, and no room has that mark."
    return InvalidGrammar.at(step.at, "unknown-mark", message, str(did_you_mean(name, known, usual)))


class _Marks:
    def __init__(self) -> None:
        self._by_scope: dict[Scope, dict[str, str]] = {}
        self._uses: dict[str, int] = {}

    def renamed(self, step: Step, scope: Scope | None) -> str:
        name = step.arguments["name"].text
        if scope and step.action == "mark":
            unique = name
            while unique in self._uses:
                self._uses[name] += 1
                unique = f"{name}_{self._uses[name]}"
            self._uses[unique] = 1
            self._by_scope.setdefault(scope, {})[name] = unique
        seen: list[str] = []
        while scope:
            if name in (own := self._by_scope.get(scope, {})):
                return own[name]
            seen += own
            scope = scope.outer
        raise no_such_mark(step, seen)


def _misused(action: str, fault: str, at: Place) -> InvalidGrammar:
    parameters, takes_others = ACTIONS[action]
    form = ", ".join([*parameters, *["other = value"] * takes_others])
    return InvalidGrammar.at(at, "wrong-arguments", f"`{action}` {fault}.", f"Write `{action}({form})`.")
