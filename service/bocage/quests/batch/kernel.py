"""The kernel itself: one result after another, each begun again after a table has got the entry that it lacked."""

from bocage.core.kernels import kernel
from bocage.quests.batch import layout as at
from bocage.quests.batch.expansion import expand
from bocage.quests.batch.layout import NotForKernel
from bocage.quests.batch.memory import Bytes, Cells, cells_of
from bocage.quests.batch.writing import write_line, write_quest


@kernel
def run_batch(cells: Cells, text: Bytes, out: Bytes, first: int, count: int) -> None:
    """Goes on until `count` results from number `first` are `FINISHED`. Raises `Unknown` or `NotForKernel`."""
    while cells[at.FINISHED] < count:
        cells[at.TOP], cells[at.TEXT_TOP] = cells[at.FLOOR], cells[at.TEXT_FLOOR]
        cells[at.OUT_TOP], cells[at.WORK] = cells[at.FINISHED_OUT], cells[at.FINISHED_WORK]
        cells[at.NUMBER], cells[at.IS_RECORDING] = first + cells[at.FINISHED], cells[at.IS_JSON]
        cells[at.FIRST_STEP], cells[at.FIRST_RULE] = 0, 0
        cells[at.ATTEMPT] += 1
        for slot in cells_of(cells, cells[at.SLOTS]):
            cells[slot] = 0

        value = cells[expand(cells, text, cells[at.ROOT], at.ROOT_PREFIX, cells[at.MOST_STEPS])]
        for pin in cells_of(cells, cells[at.PINS]):
            if not cells[cells[pin]]:
                raise NotForKernel
        if cells[value + at.CHARACTERS] > cells[at.MOST_CHARACTERS]:
            raise NotForKernel

        if cells[at.IS_JSON]:
            fields, cells[at.IS_RECORDING] = 0, 0
            if cells[at.FIELDS]:
                fields = expand(cells, text, cells[at.FIELDS], at.FIELDS_PREFIX, cells[at.FIELDS_MOST_STEPS])
            write_quest(cells, text, out, value, fields)
        else:
            write_line(cells, text, out, value)
        if cells[at.WORK] > cells[at.MOST_WORK]:
            raise NotForKernel
        cells[at.FINISHED] += 1
        cells[at.FINISHED_OUT], cells[at.FINISHED_WORK] = cells[at.OUT_TOP], cells[at.WORK]
