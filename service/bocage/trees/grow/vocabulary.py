"""What a tree grammar can say."""

from bocage.growth.vocabulary import Call, Vocabulary
from bocage.trees.appearance import SETTING_NAMES, read_appearance
from bocage.trees.grow.calls import TreeCall

_CALLS = {
    TreeCall.DRAW: Call("F", {"length": "step"}, draws=True),
    TreeCall.TRUNK: Call("trunk", {"length": "step", "width": "width"}, draws=True, places=True),
    TreeCall.BRANCH: Call("branch", {"length": "step", "width": "width"}, draws=True, places=True),
    TreeCall.MOVE: Call("f", {"length": "step"}),
    TreeCall.LEAF: Call("leaf", {"size": 0.3}, places=True),
    TreeCall.OPEN_POLYGON: Call("{"),
    TreeCall.CORNER: Call("."),
    TreeCall.CLOSE_POLYGON: Call("}"),
}

TREES = Vocabulary(
    kind="tree",
    calls=[_CALLS[call] for call in TreeCall],
    settings=sorted(SETTING_NAMES),
    read_settings=read_appearance,
    angle=30,
)
