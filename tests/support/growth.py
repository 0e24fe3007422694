"""Short ways to run a growth grammar."""

import numpy as np
import pytest

import bocage


def request(grammar, **fields):
    return bocage.TreesRequest(grammar=grammar, **{"seed": 1} | fields)


def tree(grammar, **fields):
    return bocage.grow_tree(request(grammar, **fields))


def string(grammar, iterations=None, **fields):
    return bocage.export_tree(request(grammar, iterations=iterations, format="string", **fields)).decode()


def ends(grammar, **fields):
    return [tuple(segment["end"]) for segment in tree(grammar, **fields)["segments"]]


def column(rows, name):
    return np.array([row[name] for row in rows])


def refusal(kind, grammar, **fields):
    with pytest.raises(kind) as raised:
        bocage.export_tree(request(grammar, **fields))
    return raised.value


def box(low, high):
    return {"box": {"min": low, "max": high}}
