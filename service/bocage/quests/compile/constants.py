"""Compiles an alternative that is only fixed text, as most of a large grammar's are.

It gives just what `BodyCompiler` would, without setting one up.
"""

from collections.abc import Collection

from bocage.language import syntax
from bocage.language.values import Tags
from bocage.quests.compile.bodies import Style
from bocage.quests.rules.program import CompiledAlternative
from bocage.quests.wording import joining


def compile_constant(
    written: syntax.Alternative, rule: int, values: Collection[str], style: Style, *, lenient: bool
) -> CompiledAlternative | None:
    """None if there is, or may be, more to it. `values` names the arguments and parameters."""
    parts: list[str] = []
    for piece in written.pieces:
        if type(piece) is syntax.Word and (terminals := style.reader.terminals(piece.text, values)):
            parts += terminals
        elif type(piece) is syntax.QuotedText and (literal := piece.literal) is not None:
            parts.append(literal)
        else:
            return None
    for piece in written.pieces:
        if type(piece) is syntax.Word and not style.reader.reads_letters:
            style.terminals.append(piece)
        elif type(piece) is syntax.QuotedText and not lenient:
            style.texts.append(piece)
    text = parts[0] if len(parts) == 1 else joining.sequence(parts, style.separator)((), {})
    return CompiledAlternative(rule, written.at, written.written, Tags(written.tags, (str(text),)), (), text)
