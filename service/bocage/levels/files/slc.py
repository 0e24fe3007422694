"""Reads SokobanLevels XML (`.slc`), in which each `<Level>` has an `<L>` for each row."""

from xml.parsers import expat

from bocage.core.diagnostics import Place
from bocage.levels.files.entries import Entry, Line
from bocage.levels.mistakes import mistake


def entries_in(text: str, field: str) -> list[Entry]:
    """expat, and not ElementTree, since only it says where each row stands."""
    parser = expat.ParserCreate()
    levels: list[tuple[str, list[Line]]] = []
    pieces: list[str] = []
    start = Place(1, 1)

    def here() -> Place:
        return Place(parser.CurrentLineNumber, parser.CurrentColumnNumber + 1)

    def opened(name: str, attributes: dict[str, str]) -> None:
        nonlocal start
        if name == "Level":
            levels.append((attributes.get("Id", ""), []))
        pieces.clear()
        start = here()

    def closed(name: str) -> None:
        if name == "L" and levels:
            levels[-1][1].append(Line(start.line, "".join(pieces), start.column + len("<L>")))

    def refuse_entity(*declaration: object) -> None:
        raise mistake(field, here(), "A collection has no use for an XML entity. Remove it.")

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler, parser.EntityDeclHandler = pieces.append, refuse_entity
    declaration, _, rest = text.partition("<")
    try:
        # XML allows no empty line before its declaration, and a pasted file often has one.
        parser.Parse(f"<{rest}".replace("?>", f"?>{declaration}", 1) if rest.startswith("?") else text, True)
    except expat.ExpatError as error:
        place = Place(error.lineno, error.offset + 1)
        raise mistake(field, place, f"It is not valid XML: {expat.ErrorString(error.code)}.") from None
    if not levels or not all(rows for _, rows in levels):
        raise mistake(field, Place(1, 1), "It is XML, but not an `.slc` collection, whose `<Level>`s have `<L>` rows.")
    return [Entry(rows, title) for title, rows in levels]
