"""What the names in a text grammar mean: its rules, parameters, tags and modifiers."""

from collections.abc import Iterable, Iterator, Sequence

from bocage.core.diagnostics import Place, listing
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.document import Document
from bocage.language.expressions import unknown_name
from bocage.language.files import ANY_NAME
from bocage.language.report import Report
from bocage.language.values import Tags
from bocage.quests.rules.program import Clause, CompiledAlternative, CompiledRule
from bocage.quests.wording.modifiers import Change, Irregulars, modifiers, replacing


class Names:
    def __init__(self, documents: Sequence[Document], parameters: Iterable[str], report: Report) -> None:
        self.report = report
        self.rules: list[CompiledRule] = []
        self.by_name: dict[str, CompiledRule] = {}
        self.parameters = dict.fromkeys(parameters)
        self.broken = {name for document in documents for name in document.broken}
        self.irregulars = Irregulars()
        self.modifiers = modifiers(self.irregulars)
        self.tags_read: list[tuple[CompiledRule | None, str, Place]] = []
        self.lenient = False
        """Whether Tracery is being compiled, in which an unknown name is only a warning."""

        written = [rule for document in documents for rule in document.rules]
        self.tags = {tag for rule in written for alternative in rule.alternatives for tag in alternative.tags}
        for rule in written:
            self._declare(rule.head)
        self._declare_stacks(rule for document in documents if document.tracery for rule in document.rules)

    def rule(self, name: syntax.Name, also: Iterable[str] = ()) -> CompiledRule:
        """The rule of a name. `also` has more names that it could be a slip for."""
        found = self.by_name.get(name.name)
        if self.lenient and (not found or (found.implied and not found.pushed)):
            hint = self.report.suggest(name.name, self._written_names(), "Add a rule for it.")
            message = f"Nothing is named `{name.name}`, so this prints (({name.name}))."
            self.report.warn(name.at, "unknown-name", message, hint)
        if found:
            return found
        if self.lenient or name.name in self.broken or ANY_NAME in self.broken:
            return self._imply(name.name, name.at)
        known = [*self.by_name, *self.parameters, *also]
        otherwise = f"Add a rule `{name.name} -> ...` or a `let`. An action's arguments come after it."
        raise unknown_name(name.name, name.at, self.report.suggest(name.name, known, otherwise))

    def note_tag(self, owner: str | None, tag: str, at: Place) -> None:
        """Notes that a tag is read, of a rule or else of an argument, to check it once all the rules are compiled."""
        self.tags_read.append((self.by_name.get(owner or ""), tag, at))

    def is_kept(self, name: str) -> bool:
        return name in self.by_name and self.by_name[name].keep is not None

    def may_be_tag(self, modifier: syntax.Modifier) -> bool:
        """A name that is no modifier can only be a tag, though perhaps one that a request's `rules` will bring."""
        if self.lenient or modifier.arguments or modifier.name == "replace":
            return False
        return modifier.name in self.tags or modifier.name not in self.modifiers

    def modifier(self, written: syntax.Modifier, at: Place) -> Change:
        name = written.name
        if name == "replace" and len(written.arguments) >= 2:
            return replacing(*written.arguments[:2])
        if name in self.modifiers:
            return self.modifiers[name]
        if name == "replace":
            message, hint = "`replace` takes two arguments.", "Write `replace(old,new)`."
        else:
            known = [*self.modifiers, "replace"]
            message = f"There is no modifier `{name}`."
            hint = self.report.suggest(name, known, f"The modifiers are {listing(known, most=20)}.")
        if not self.lenient:
            raise InvalidGrammar.at(at, "unknown-modifier", message, hint)
        self.report.warn(at, "unknown-modifier", message, hint)
        return lambda text: f"{text}((.{name}))"

    def _written_names(self) -> list[str]:
        return [rule.name for rule in self.rules[:2000] if rule.pushed or not rule.implied]

    def _add(self, name: str, at: Place, arity: int = 0) -> CompiledRule:
        rule = self.by_name[name] = CompiledRule(len(self.rules), name, at, arity)
        self.rules.append(rule)
        return rule

    def _declare(self, head: syntax.Head) -> None:
        rule = self.by_name.get(head.name) or self._add(head.name, head.at, len(head.parameters))
        if head.name in self.parameters:
            self.report.error(rule.at, "name-clash", f"`{head.name}` is both a rule and a parameter.", "Rename one.")
        if len(head.parameters) != rule.arity:
            message = (
                f"`{head.name}` has {len(head.parameters)} parameters here, and {rule.arity} on line {rule.at.line}."
            )
            self.report.error(head.at, "wrong-arguments", message, "Give every left side of a rule the same number.")
            self.broken.add(head.name)
        elif head.at.within and not rule.at.within:
            message = f"`{head.name}` is also a rule of an included grammar, and has the alternatives of both."
            self.report.warn(rule.at, "name-clash", message, "If that is not meant, rename yours.")
        for position, name in enumerate(head.parameters):
            if not name.startswith("#"):
                rule.positions.setdefault(name, position)

    def _imply(self, name: str, at: Place) -> CompiledRule:
        rule = self._add(name, at)
        rule.implied = True
        rule.clauses.append(Clause([CompiledAlternative(rule.index, at, name, Tags({}), constant=f"(({name}))")]))
        return rule

    def _declare_stacks(self, written: Iterable[syntax.Rule]) -> None:
        for alternative in (alternative for rule in written for alternative in rule.alternatives):
            for piece in alternative.pieces if "[" in alternative.written else ():
                for name, size in _stack_uses(piece) if isinstance(piece, syntax.QuotedText) else ():
                    rule = self.by_name.get(name) or self._imply(name, alternative.at)
                    rule.pushed = max(rule.pushed, size)


def _stack_uses(text: syntax.QuotedText) -> Iterator[tuple[str, int]]:
    for part in text.parts:
        match part:
            case syntax.Push(name, values):
                yield name, len(values)
                for value in values:
                    yield from _stack_uses(value)
            case syntax.Pop(name):
                yield name, 1
            case syntax.Unprinted(inner):
                yield from _stack_uses(inner)
