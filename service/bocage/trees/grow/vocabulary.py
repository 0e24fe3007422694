"""What a tree grammar can say."""

from bocage.growth.vocabulary import Vocabulary, WorldCall
from bocage.trees.appearance import SETTING_NAMES, read_appearance
from bocage.trees.grow.calls import TreeCall

_CALLS = {
    TreeCall.DRAW: WorldCall("F", {"length": "step"}, draws=True),
    TreeCall.TRUNK: WorldCall("trunk", {"length": "step", "width": "width"}, draws=True, places=True),
    TreeCall.BRANCH: WorldCall("branch", {"length": "step", "width": "width"}, draws=True, places=True),
    TreeCall.MOVE: WorldCall("f", {"length": "step"}),
    TreeCall.LEAF: WorldCall("leaf", {"size": 0.3}, places=True),
    TreeCall.OPEN_POLYGON: WorldCall("{"),
    TreeCall.CORNER: WorldCall("."),
    TreeCall.CLOSE_POLYGON: WorldCall("}"),
}

TREES = Vocabulary(
    kind="tree",
    calls=[_CALLS[call] for call in TreeCall],
    settings=sorted(SETTING_NAMES),
    read_settings=read_appearance,
    angle=30,
)
