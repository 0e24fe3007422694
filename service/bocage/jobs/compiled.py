"""This process's compiled grammars, by their hashes."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from bocage.core.cache import SizedCache
from bocage.core.collector import no_full_collections
from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.jobs.orders import Order
from bocage.jobs.schemas.quests import TextRequest
from bocage.language.files import GrammarFiles
from bocage.quests.compiler import compile_grammar
from bocage.quests.overrides import Pin, Thing, named_rule, read_pins, with_things
from bocage.quests.program import Program
from bocage.quests.variant import Variant

DEFAULT_CACHE_BYTES = 128 << 20

CACHE: SizedCache[Any] = SizedCache(DEFAULT_CACHE_BYTES)

_BYTES_A_BYTE = 100
"""What a compiled grammar takes, for each byte of its text."""
_LEAST_BYTES = 20_000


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
def text_variant(order: Order[TextRequest]) -> Iterator[Variant]:
    """The grammar under a request's parameters, pins and rules. It is weighed afterwards, since use makes it grow."""
    request, compiled = order.request, _compiled(order.grammar)
    changes = (
        repr((request.params, request.pin, request.rules)) if request.params or request.pin or request.rules else ""
    )
    key = (changes, order.limits.max_alternatives)
    variant = compiled.variants.get(key)
    before = variant.footprint if variant else 0
    variant = variant or _variant(compiled.program, request)
    try:
        yield variant
    finally:
        if variant.footprint != before:
            compiled.variants.put(key, variant, variant.footprint + len(changes) * 20)
            CACHE.put(_key(order.grammar), compiled, compiled.size + compiled.variants.size)


def start_of(program: Program, request: TextRequest) -> int:
    if request.start is None:
        return program.start
    rule = named_rule(program, request.start, "start")
    if rule.arity:
        raise InvalidField.named("start", f"`{rule.name}` needs arguments: {listing(rule.positions)}.")
    return rule.index


def _key(files: GrammarFiles) -> Hashable:
    return "text", files.sha256, files.bounds


def _compiled(files: GrammarFiles) -> _Compiled:
    compiled: _Compiled | None = CACHE.get(_key(files))
    if compiled is None:
        with no_full_collections():
            compiled = _Compiled(compile_grammar(files), _LEAST_BYTES + files.size * _BYTES_A_BYTE)
        CACHE.put(_key(files), compiled, compiled.size)
    return compiled


def _variant(program: Program, request: TextRequest) -> Variant:
    parameters = program.parameters.bind(request.params)
    things = {name: [Thing(one.text, one.tags, one.weight) for one in listed] for name, listed in request.rules.items()}
    rules = with_things(program, things)
    wanted = {name: Pin(pin, {}) if isinstance(pin, str) else Pin(None, pin) for name, pin in request.pin.items()}
    return Variant(program, parameters, rules, read_pins(program, rules, wanted))
