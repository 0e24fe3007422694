"""An alternative's operations, as they are emitted. Each gives the register that will hold its value."""

from collections.abc import Callable
from typing import Any

from bocage.language import expressions
from bocage.language.values import show
from bocage.quests.rules.program import ComputeOp, Join, Need, Operation, Reads
from bocage.quests.wording import joining
from bocage.quests.wording.modifiers import Change


class OperationList:
    def __init__(self, arity: int) -> None:
        self._arity = arity
        self._operations: list[Operation] = []
        self._texts: set[int] = set()
        """The registers that are known to hold text."""

    @property
    def _last_register(self) -> int:
        return self._arity + len(self._operations) - 1

    def _emit(self, operation: Operation, *, is_text: bool = False) -> int:
        self._operations.append(operation)
        if is_text:
            self._texts.add(self._last_register)
        return self._last_register

    def _printed(self, source: int) -> int:
        if source in self._texts:
            return source
        return self._emit(_applied(show, source, makes_text=False), is_text=True)

    def _fixed(self, text: str) -> int:
        return self._emit(ComputeOp(expressions.constant(text), Reads()), is_text=True)

    def _join(self, join: Join) -> int:
        reads = Reads({part: Need.TEXT for part in join.parts if isinstance(part, int)})
        formula = joining.template(join.parts) if join.is_quoted else joining.sequence(join.parts, join.separator)
        return self._emit(ComputeOp(formula, reads, source=join), is_text=True)

    def _changed(self, source: int, changes: list[Change]) -> int:
        for change in changes:
            source = self._emit(_applied(change, source), is_text=True)
        return source


def _applied(change: Callable[[Any], str], source: int, *, makes_text: bool = True) -> ComputeOp:
    reads = Reads({source: Need.TEXT})
    return ComputeOp(lambda registers, parameters: change(registers[source]), reads, makes_text, change)
