"""Names from a text grammar, no two the same."""

from collections.abc import Mapping

from bocage.core.context import Context
from bocage.language.files import GrammarFiles
from bocage.language.syntax import Scalar
from bocage.quests.loading import TextSpec, deriver_for, text_program
from bocage.worlds.grammar import unused_name

_TRIES = 30


class Namer:
    """A rule is taken from the first of the grammars that has it, so a world's own wins over the library's."""

    def __init__(self, grammars: list[TextSpec], taken: set[str]) -> None:
        self._grammars, self._taken = grammars, taken

    def name(self, rule: str, context: Context, title: str = "") -> str:
        spec = next(spec for spec in self._grammars if rule in text_program(spec.grammar).by_name)
        with deriver_for(TextSpec(spec.grammar, spec.params, rule), context) as deriver:
            for number in range(_TRIES):
                if (name := f"{title} {deriver.weighted(number).text}".strip()) not in self._taken:
                    break
        return unused_name(name, self._taken)


def namer_for(own: TextSpec | None, library: GrammarFiles, taken: set[str]) -> Namer:
    """The library's grammar gets those of the world's parameters that it has too."""
    shared = shared_params(own.params if own else {}, library)
    return Namer([*([own] if own else []), TextSpec(library, shared)], taken)


def shared_params(params: Mapping[str, Scalar], grammar: GrammarFiles) -> dict[str, Scalar]:
    return {name: value for name, value in params.items() if name in text_program(grammar).parameters.names}
