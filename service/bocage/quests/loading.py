"""From a grammar's files and a caller's changes to a `Deriver`, by way of the cache."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from bocage.core.cache import CACHE, SizedCache
from bocage.core.collector import no_collections
from bocage.core.context import Context
from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.language.files import GrammarFiles
from bocage.language.syntax import Scalar, TagValue
from bocage.quests.binding.overrides import GivenAlternative, Pin, named_rule, read_pins, with_things
from bocage.quests.binding.variant import Variant
from bocage.quests.compile.compiler import compile_grammar
from bocage.quests.derive.deriver import Deriver
from bocage.quests.rules.program import DEFAULT_MAX_STEPS, Program
from bocage.quests.translation.catalogs import Translation, catalog_of
from bocage.quests.translation.translator import Translator

_BYTES_A_BYTE = 100
"""What a compiled grammar takes, for each byte of its text."""
_LEAST_BYTES = 20_000


@dataclass(frozen=True)
class TextSpec:
    """All that decides which results a text grammar has."""

    grammar: GrammarFiles
    params: Mapping[str, Scalar] = field(default_factory=dict)
    start: str | None = None
    max_steps: int = DEFAULT_MAX_STEPS
    pins: Mapping[str, str | Mapping[str, TagValue]] = field(default_factory=dict)
    things: Mapping[str, Sequence[GivenAlternative]] = field(default_factory=dict)
    """The caller's own, in place of a rule's alternatives."""
    with_tree: bool = False
    facts: frozenset[str] | None = None
    translation: Translation | None = None


@dataclass
class _Compiled:
    program: Program
    size: int
    variants: SizedCache[Variant] = field(default_factory=lambda: SizedCache(CACHE.capacity // 2))


def is_compiled(files: GrammarFiles) -> bool:
    return CACHE.get(_key(files)) is not None


def text_program(files: GrammarFiles) -> Program:
    return _compiled(files).program


@contextmanager
def deriver_for(spec: TextSpec, context: Context, *, checking: bool = False) -> Iterator[Deriver]:
    """The grammar's variant is weighed for the cache afterwards, since use makes it grow.

    A mistake in the translation is raised at once, unless the caller is `checking` and will list them all.
    """
    context.limits.require("max_steps", spec.max_steps, "`max_steps`")
    compiled = _compiled(spec.grammar)
    changes = repr((spec.params, spec.pins, spec.things)) if spec.params or spec.pins or spec.things else ""
    key = (changes, context.limits.max_alternatives)
    variant = compiled.variants.get(key)
    before = variant.footprint if variant else 0
    variant = variant or _variant(compiled.program, spec)
    try:
        start = _start(compiled.program, spec.start)
        facts = frozenset[str]() if spec.facts is None and compiled.program.reads_facts else spec.facts
        catalog = spec.translation and catalog_of(spec.translation, compiled.program, spec.grammar)
        if catalog and catalog.mistakes and not checking:
            raise InvalidField.named("translation", catalog.mistakes[0][1].extra["errors"][0]["message"])
        translator = Translator(catalog, variant, context.budget) if catalog else None
        yield Deriver(
            variant, start, context, spec.max_steps, with_tree=spec.with_tree, facts=facts, translator=translator
        )
    finally:
        if variant.footprint != before:
            compiled.variants.put(key, variant, variant.footprint + len(changes) * 20)
            CACHE.put(_key(spec.grammar), compiled, compiled.size + compiled.variants.size)


def _start(program: Program, name: str | None) -> int:
    if name is None:
        return program.start
    rule = named_rule(program, name, "start")
    if rule.arity:
        raise InvalidField.named("start", f"`{rule.name}` needs arguments: {listing(rule.positions)}.")
    return rule.index


def _key(files: GrammarFiles) -> Hashable:
    return "text", files.sha256, files.bounds


def _compiled(files: GrammarFiles) -> _Compiled:
    compiled: _Compiled | None = CACHE.get(_key(files))
    if compiled is None:
        with no_collections():
            compiled = _Compiled(compile_grammar(files), _LEAST_BYTES + files.size * _BYTES_A_BYTE)
        CACHE.put(_key(files), compiled, compiled.size)
    return compiled


def _variant(program: Program, spec: TextSpec) -> Variant:
    parameters, rules = program.parameters.bind(spec.params), with_things(program, spec.things)
    wanted = {name: Pin(pin, {}) if isinstance(pin, str) else Pin(None, pin) for name, pin in spec.pins.items()}
    return Variant(program, parameters, rules, read_pins(program, rules, wanted))
