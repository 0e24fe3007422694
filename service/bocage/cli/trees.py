"""`bocage trees`"""

from typing import Annotated, Any

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, File, Folders, Iterations, Key, Output, Params, Seed, Watch, number
from bocage.cli.inputs import Inputs
from bocage.jobs.table import TREES

_FORMATS = tuple(TREES.formats)


def trees(
    file: File,
    seed: Seed = None,
    key: Key = None,
    iterations: Iterations = None,
    param: Params = None,
    lods: Annotated[int | None, number("Levels of detail in a mesh file.", default="1")] = None,
    max_triangles: Annotated[int | None, number("A budget for the finest level of detail.")] = None,
    impostor: Annotated[int | None, number("A flat stand-in for far away, with a picture so many pixels high.")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Grow a tree from a growth grammar. Give volumes as JSON: --set 'obstacles=[...]'."""
    options: dict[str, Any] = {"seed": seed, "key": key, "iterations": iterations, "lods": lods}
    options |= {"max_triangles": max_triangles, "impostor": impostor}
    options |= {"format": outputs.format_of(_FORMATS, format, output)}

    def work(inputs: Inputs) -> None:
        options["grammar"] = inputs.read_grammar(file)
        prepared = inputs.prepare(TREES, options, common.assignments(field, params=param))
        with messages.working("Growing"):
            encoded = TREES.respond(prepared)
        inputs.show(prepared, encoded.warnings)
        inputs.write(encoded.body, output)

    running.run(work, output, watch=watch, folders=grammars)
