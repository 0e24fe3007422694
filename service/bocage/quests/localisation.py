"""What a translator is handed, and what `check` tells of a translation."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO

from babel.messages import Catalog as PoFile
from babel.messages.pofile import write_po

from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic, diagnostic, excerpt
from bocage.core.errors import InvalidField, InvalidGrammar, NothingFits
from bocage.core.version import ENGINE
from bocage.language.expressions import Formula, holds
from bocage.language.values import NO_TAGS, Phrase, Tags, phrase
from bocage.quests.derive.deriver import Deriver
from bocage.quests.expand.expander import Expander
from bocage.quests.loading import TextSpec, deriver_for
from bocage.quests.rules.aliases import leaves
from bocage.quests.rules.program import CallOp, CompiledAlternative, CompiledRule
from bocage.quests.translation.catalogs import Catalog, Translation, language_of, read_po
from bocage.quests.translation.entries import Entry
from bocage.quests.translation.messages import Message, Written
from bocage.quests.wording.modifiers import COUNTED

_SAMPLES, _MOST_SAMPLED_STEPS = 600, 40_000
_LONGEST_EXAMPLE = 240
_HEADER = """# Keep a text's {pieces}, in any order, or drop them. Tags go last: Wolf {gender: m, s: Wölfe}.
# Other entries read them: {foe.s}, {foe.counted(count)}, {= if(foe.gender == "f", "die", "der")}."""


def translation_file(spec: TextSpec, earlier: Translation, name: str, context: Context) -> bytes:
    """A gettext file with every text of a grammar. What was translated is kept, and what has changed is `fuzzy`."""
    file = read_po(earlier.text)
    locale = language_of(earlier, file)
    if not earlier.text.strip():
        file = PoFile(locale, header_comment=_HEADER, project=name, version=ENGINE, fuzzy=False)
    file.locale, file.charset = locale, "utf-8"
    template = PoFile(creation_date=file.creation_date)
    with deriver_for(replace(spec, translation=Translation("", str(locale))), context) as deriver:
        assert deriver.translator
        examples = _examples(deriver)
        for key, message in deriver.translator.catalog.messages.items():
            if message.is_listed and not template.get(message.source, message.context):
                template.add(message.source, context=message.context, auto_comments=_notes(message, examples.get(key)))
    file.update(template, update_creation_date=False)
    for one in file:
        one.flags -= {"python-format", "python-brace-format"}  # Babel guesses these, and editors would enforce them.
    write_po(written := BytesIO(), file, width=120, include_previous=True)
    return written.getvalue()


def _notes(message: Message, example: str | None) -> list[str]:
    unprinted = [name for name in message.pieces if f"{{{name}" not in message.source and name.isidentifier()]
    notes = [f"As in: {' '.join(excerpt(example, _LONGEST_EXAMPLE).split())}"] if example else []
    return notes + [f"It may also use: {', '.join(unprinted)}"] * bool(unprinted)


def _examples(deriver: Deriver) -> dict[object, str]:
    """For each text that a sample of quests has, the smallest sentence that shows it in use."""
    examples: dict[object, str] = {}
    steps = 0
    for number in range(_SAMPLES):
        with suppress(NothingFits):
            scope = deriver.weighted(number)
            _note_examples(deriver.expander, examples)
            if deriver.variant.program.fields:
                deriver.fields(scope, number, 0, deriver.expander.slots[deriver.variant.slots.scoped :])
                _note_examples(deriver.field_expander, examples)
        deriver.renew_effort()
        if (steps := steps + max(deriver.expander.steps, 1)) > _MOST_SAMPLED_STEPS:
            break
    return examples


def _note_examples(expander: Expander, examples: dict[object, str]) -> None:
    texts: list[Phrase] = expander.traced
    for position, text in enumerate(texts):
        if text.origin.written not in examples:
            around = (later for later in texts[position + 1 : position + 50] if text in later and text != later)
            is_constant = isinstance(text.origin.written, CompiledAlternative)
            examples[text.origin.written] = next(around, text) if is_constant else text


def translation_diagnostics(deriver: Deriver) -> list[Diagnostic]:
    """Every entry that is missing or mistaken, and every tag that an entry lacks, at the source's line."""
    assert deriver.translator
    catalog, variant = deriver.translator.catalog, deriver.variant
    found = {
        mistake.detail: diagnostic(
            "error", "bad-translation", mistake.extra["errors"][0]["message"], message.at, "Mend the entry."
        )
        for message, mistake in catalog.mistakes
    }
    for key, message in catalog.messages.items():
        if message.rule is not None and variant.rules[message.rule] is not variant.program.rules[message.rule]:
            continue
        with suppress(InvalidField):
            if (entry := catalog.entry(key)) is None:
                problem, hint = catalog.missing(message), "`bocage translations` brings the file up to date."
                found.setdefault(problem, diagnostic("error", "missing-translation", problem, message.at, hint))
            elif not isinstance(key, tuple):
                found |= {one["message"]: one for one in _lacking_tags(key, entry, deriver, catalog)}
    return list(found.values())


def _lacking_tags(written: Written, entry: Entry, deriver: Deriver, catalog: Catalog) -> Iterator[Diagnostic]:
    """Of the picks whose tags an entry reads. Where a guard or a pairing may keep the two apart, it is a warning."""
    variant = deriver.variant
    for name, form in entry.forms:
        if (index := _rule_behind(name, written, entry.message, deriver)) is None:
            continue
        categories = sorted({*catalog.locale.plural_form.tags, "other"} - {"one"})
        may_be_spared = bool(variant.rules[index].depends_on() or variant.rules[written.rule].depends_on())
        is_given = variant.rules[index] is not variant.program.rules[index]
        for leaf, source in _picks_met(variant.rules[index], written, deriver):
            own = None if is_given else catalog.entry(leaf.template or leaf)
            if not is_given and own is None:
                continue
            tags = {*(own.tags.values if own else ()), *(source.values if is_given or form != COUNTED else ())}
            for tag in _wanted(form, tags, categories, catalog) - tags:
                line = f"Line {own.line}: " if own else ""
                problem = f"{line}The `{catalog.locale}` for `{excerpt(leaf.label)}` has no tag `{tag}`."
                hint = f"Add `{{{tag}: ...}}` to it. Line {entry.line} of the translation reads it."
                yield diagnostic("warning" if may_be_spared else "error", "missing-form", problem, leaf.at, hint)


def _wanted(form: str, tags: set[str], categories: list[str], catalog: Catalog) -> set[str]:
    if form != COUNTED:
        return {form}
    if catalog.locale.language == "en" or not catalog.locale.plural_form.tags:
        return set()
    of_whole_numbers = {catalog.locale.plural_form(number) for number in range(200)}
    return of_whole_numbers.intersection(categories) - ({"other"} if "s" in tags else set())


def _rule_behind(name: str, written: Written, message: Message, deriver: Deriver) -> int | None:
    """The rule whose pick a name stands for, where the grammar tells."""
    program = deriver.variant.program
    if name not in message.pieces:
        return program.by_name[name].index if name in program.by_name else None
    rule = program.rules[written.rule]
    owner = next((one for one in rule.alternatives() if one.template is written), None)
    position = message.pieces[name] - rule.arity
    operation = owner.operations[position] if owner and position >= 0 else None
    return operation.rule if isinstance(operation, CallOp) else None


def _picks_met(rule: CompiledRule, reader: Written, deriver: Deriver) -> Iterator[tuple[CompiledAlternative, Tags]]:
    for one in (one for one in rule.alternatives() if _can_meet(one, reader, deriver)):
        below = [(one, NO_TAGS)] if one.alias is None else leaves(deriver.variant.rules, one.alias)
        yield from ((leaf, one.tags.over(tags)) for leaf, tags in below)


def _can_meet(leaf: CompiledAlternative, reader: Written, deriver: Deriver) -> bool:
    """False where guards on the same kept pick stand over both, and no pick of it lets both hold."""
    variant = deriver.variant
    rules = [variant.program.rules[one.rule] for one in (leaf, reader)]
    if len(rules[0].consults) != 1 or any(
        rule.consults != rules[0].consults or rule.arity or rule.controls.facts for rule in rules
    ):
        return True
    guards = [_guard_over(one, rule) for one, rule in zip((leaf.template or leaf, reader), rules, strict=True)]
    for pick, tags in leaves(variant.rules, rules[0].consults[0]):
        deriver.budget.spend(1)
        with suppress(InvalidGrammar):
            if pick.constant is None or all(
                not guard or holds(guard([phrase(pick.label, tags)], variant.parameters)) for guard in guards
            ):
                return True
    return False


def _guard_over(written: Written, rule: CompiledRule) -> Formula | None:
    return next(
        (clause.guard for clause in rule.clauses for one in clause.alternatives if (one.template or one) is written),
        None,
    )
