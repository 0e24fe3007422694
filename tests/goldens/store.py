"""The goldens: `results/KIND.jsonl` has a `{name, request, result}` a line, and `grammars/` is their library."""

import json
from pathlib import Path

import bocage

FOLDER = Path(__file__).parent
LIBRARY = bocage.Library([FOLDER / "grammars"])


def stored(kind, folder=FOLDER):
    path = folder / "results" / f"{kind}.jsonl"
    return [*map(json.loads, path.read_text(encoding="utf-8").splitlines())] if path.exists() else []


def quests(request):
    answer = bocage.generate_quests(bocage.QuestsRequest(**request), library=LIBRARY)
    return {name: answer[name] for name in ("quests", "next_offset", "grammar_sha256")}


def strings(request):
    return bocage.export_tree(bocage.TreesRequest(**request, format="string"), library=LIBRARY).decode()


def trees(request):
    answer = bocage.grow_tree(bocage.TreesRequest(**request), library=LIBRARY)
    return {"segments": len(answer["segments"]), "leaves": len(answer["leaves"])}


def roads(request):
    answer = bocage.grow_roads(bocage.RoadsRequest(**request), library=LIBRARY)
    return {"nodes": len(answer["nodes"]), "edges": len(answer["edges"])}


def dna(request):
    """Without `nodes`, which is the solver's effort, and no fact about the level."""
    level = bocage.evaluate_level(bocage.EvaluateRequest(**request))
    return {"dna": level["dna"], "metrics": {name: one for name, one in level["metrics"].items() if name != "nodes"}}


def dungeons(request):
    answer = bocage.generate_dungeon(bocage.DungeonsRequest(**request), library=LIBRARY)
    return {name: answer[name] for name in ("mission", "tiles", "doors", "objects")}


def states(request):
    if request["algorithm"] in ("genetic", "steady_state", "map_elites"):
        answer = bocage.evolve_levels(bocage.EvolveRequest(**request), library=LIBRARY)
    else:
        answer = bocage.search_levels(bocage.SearchRequest(**request), library=LIBRARY)
    best = {name: answer["best"][name] for name in ("dna", "fitness", "score")}
    return best | {name: answer[name] for name in ("evaluations", "state", "candidates") if name in answer}


KINDS = {kind.__name__: kind for kind in (quests, strings, trees, roads, dna, dungeons, states)}
