"""The options that bring a game's tables, facts and translations to a text grammar."""

from pathlib import Path
from typing import Annotated, Any

import typer

from bocage.cli import common
from bocage.cli.inputs import Inputs

Rules = Annotated[
    list[str] | None, typer.Option(metavar="RULE=FILE", help="A CSV table, in place of a rule's alternatives.")
]
Facts = Annotated[list[str] | None, typer.Option("--fact", metavar="WORDS", help="A fact that is true.")]
Locale = Annotated[
    str | None, typer.Option(metavar="CODE", help="Another language, from NAME.CODE.po beside the grammar.")
]
TranslationFile = Annotated[Path | None, common.input_file("A gettext file, in place of that one.")]


def text_options(
    inputs: Inputs,
    file: str,
    rules: list[str] | None,
    facts: list[str] | None,
    locale: str | None,
    translation: Path | None,
) -> dict[str, Any]:
    """The request's fields, with the files read."""
    options: dict[str, Any] = {"grammar": inputs.read_grammar(file), "facts": facts or None, "locale": locale}
    for name, path in common.assignments(rules):
        if name in options.setdefault("rules", {}):
            raise typer.BadParameter(f"`{name}` is given twice.", param_hint="--rules")
        options["rules"][name] = inputs.read_text(Path(path))
    if locale and not translation and Path(file).is_file():
        codes = (locale, locale.replace("-", "_"), locale.replace("-", "_").partition("_")[0])
        beside = (Path(file).parent / f"{Path(file).stem}.{code}.po" for code in codes)
        translation = next((one for one in beside if one.is_file()), None)
    return options | {"translation": inputs.read_text(translation) if translation else None}
