"""The symbols of one grammar: what each name means, and which arguments it takes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bocage.core.diagnostics import Place, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidGrammar
from bocage.growth.tables import MOST_SYMBOLS, Action
from bocage.growth.vocabulary import STEERING, Default, WorldCall
from bocage.language.growth.syntax import Module, Pattern, Production
from bocage.language.syntax import Expression

_TAKES_AN_ARGUMENT = (Action.TURN, Action.PITCH, Action.ROLL, Action.WIDTH, Action.COLOUR)


class Symbol(NamedTuple):
    """`F` and `F(1)` are two symbols."""

    name: str
    arity: int


class Alphabet:
    def __init__(self, calls: Sequence[WorldCall], drawn: Collection[str], productions: Sequence[Production]) -> None:
        self.numbers = {Symbol("", 0): 0}
        """Each symbol's number. The first makes the axiom."""
        self.calls = {call.name: (number, call) for number, call in enumerate(calls)}
        self.calls |= {name: self.calls["F"] for name in drawn if name not in self.calls}
        self._signatures: dict[str, dict[tuple[str, ...], None]] = {}
        for head in (production.head for production in productions):
            if head.subject.parameters or not head.fallback:
                self._signatures.setdefault(head.subject.name, {})[head.subject.parameters] = None

    def number(self, symbol: Symbol, at: Place) -> int:
        if symbol not in self.numbers and len(self.numbers) == MOST_SYMBOLS:
            message = f"The grammar has more than {MOST_SYMBOLS:,} different symbols."
            raise InvalidGrammar.at(at, "too-many-symbols", message, "Tell them apart by an argument.")
        return self.numbers.setdefault(symbol, len(self.numbers))

    def action(self, name: str) -> Action:
        return Action.CALL if name in self.calls else STEERING.get(name, (Action.NOTHING,))[0]

    def takes(self, name: str) -> int:
        """How many arguments the turtle reads."""
        if name in self.calls:
            return len(self.calls[name][1].parameters)
        return int(self.action(name) in _TAKES_AN_ARGUMENT)

    def call(self, name: str) -> WorldCall | None:
        return self.calls[name][1] if name in self.calls else None

    def subjects(self, pattern: Pattern, *, fallback: bool) -> list[Symbol]:
        """What a rule rewrites. One that is marked `= false` may leave out its parameters."""
        if fallback and not pattern.parameters and pattern.name in self._signatures and not self._fills(pattern.name):
            return [Symbol(pattern.name, arity) for arity in self._arities(pattern.name)]
        return [self.matched(pattern)]

    def matched(self, pattern: Pattern) -> Symbol:
        name, given = pattern.name, len(pattern.parameters)
        if not self._fills(name):
            return Symbol(name, given)
        if given > self.takes(name):
            raise self._miscounted(name, given, pattern.at)
        return Symbol(name, self.takes(name))

    def arguments(self, module: Module) -> list[Expression | Default]:
        """A module's arguments in their order, with the defaults of a call filled in."""
        name, given, call = module.name, len(module.arguments), self.call(module.name)
        if call and self._fills(name):
            if given > len(call.parameters):
                raise self._miscounted(name, given, module.at)
            placed = _placed(module, [tuple(call.parameters)])
            return [placed.get(position, default) for position, default in enumerate(call.parameters.values())]
        for_turtle = self.action(name) != Action.NOTHING
        fits = given in self._arities(name) or (given <= self.takes(name) if for_turtle else not self._arities(name))
        if not fits:
            raise self._miscounted(name, given, module.at)
        signatures = [names for names in self._signatures.get(name, ()) if len(names) == given]
        placed = _placed(module, signatures or [tuple(call.parameters if call else ())[:given]])
        return [placed[position] for position in range(given)]

    def _fills(self, name: str) -> bool:
        call = self.call(name)
        return call is not None and len(call.name) > 1

    def _arities(self, name: str) -> list[int]:
        return sorted({len(names) for names in self._signatures.get(name, ())})

    def _miscounted(self, name: str, given: int, at: Place) -> InvalidGrammar:
        call = self.call(name)
        if self.action(name) == Action.NOTHING:
            counts = self._arities(name)
            shown = [one if one[0] != "#" else "…" for one in next(iter(self._signatures[name]))]
        else:
            counts = sorted({*range(self.takes(name) + 1), *(() if self._fills(name) else self._arities(name))})
            shown = list(call.parameters) if call else ["amount"] * self.takes(name)
        takes = " or ".join(map(str, counts)).replace(" or ", ", ", len(counts) - 2)
        message = f"`{name}` takes {takes} argument{'s' * (counts[-1] != 1)}, and is given {given}."
        form = f"{name}({', '.join(shown)})" if shown else name
        return InvalidGrammar.at(at, "wrong-arguments", message, f"Write it as `{excerpt(form)}`.")


def _placed(module: Module, signatures: list[tuple[str, ...]]) -> dict[int, Expression]:
    placed: dict[int, Expression] = {}
    for position, argument in enumerate(module.arguments):
        at = argument.value.at
        if argument.name:
            positions = {names.index(argument.name) for names in signatures if argument.name in names}
            if len(positions) != 1:
                known = sorted({name for names in signatures for name in names if name[0] != "#"})
                hint = f"It has {listing(known)}." if known else "Give its arguments by position."
                hint = (
                    "Its rules have it in different places." if positions else did_you_mean(argument.name, known, hint)
                )
                message = f"`{module.name}` has no {'one ' * bool(positions)}parameter `{argument.name}`."
                raise InvalidGrammar.at(at, "wrong-arguments", message, hint)
            position = positions.pop()
        if position in placed:
            message = f"Argument {position + 1} of `{module.name}` is given twice."
            raise InvalidGrammar.at(at, "wrong-arguments", message, "Put the arguments that have no name first.")
        placed[position] = argument.value
    return placed
