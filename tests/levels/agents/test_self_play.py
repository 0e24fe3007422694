from functools import reduce
from io import BytesIO

import pytest
from PIL import Image

import bocage
from bocage.core.errors import InvalidField, LimitExceeded
from tests.levels.game_oracles import has_line, moves_on, played

TIC_TAC_TOE = ".../.../..."
X_WINS = [[1, 1], [1, 2], [2, 1], [2, 2], [3, 1]]
GOOD_PLAY = ["1 1 3 1 3 1 3 1 3 1 3", "1 2 2 2 2 2 2 2 2 2 2", "1 3 1 3 1 3 1 3 1 3 1"]


def request(dna, seed=1, agent="self_play", **fields):
    problem = "sticks" if dna[0].isdigit() else "connect"
    return bocage.PlaytestRequest(problem=problem, dna=dna, seed=seed, agent=agent, **fields)


def playtest(*level, **fields):
    return bocage.playtest_level(request(*level, **fields))


def values_of(answer):
    return {entry["position"]: entry["value"] for entry in answer["values"]}


def test_it_finds_untold_that_multiples_of_four_lose_and_its_last_version_beats_its_first():
    for seed in range(60):
        answer = playtest("21", seed, episodes=1000)
        values = values_of(answer)
        assert len(values) == 21
        assert set(sorted(values, key=values.get)[:5]) == {"4", "8", "12", "16", "20"}, seed
        last = next(row for row in answer["tournament"]["final"] if row["name"] == "self@1000")
        assert last["against"]["self@0"] > 10, "It must take more than half of 20 points."


def test_the_winners_positions_move_toward_one_and_the_losers_toward_zero():
    answer = playtest("2", episodes=1, rate=0.5, options={"take": 1})
    assert answer["values"] == [
        {"position": "1", "value": 0.75, "visits": 1},
        {"position": "2", "value": 0.25, "visits": 1},
    ]


def test_it_learns_that_tic_tac_toe_is_a_draw_and_beats_chance():
    answer = playtest(TIC_TAC_TOE)
    assert answer["success_rate"] > 0.9 > answer["curve"][0]["success_rate"]
    assert answer["draw_rate"] > 0.6
    rows = reduce(played, answer["replay"]["moves"], ("...",) * 3)
    assert not has_line(rows, 3) and not moves_on(rows)
    assert len(answer["values"]) == 200 < answer["positions"]


def test_the_first_players_share_tells_whom_a_level_favours():
    assert playtest("20")["first_player_share"] < 0.4 < 0.6 < playtest("21")["first_player_share"]


def test_its_positions_are_levels_that_can_be_solved():
    answer = playtest("#x./.../...", episodes=300, most_values=20)
    assert len(answer["values"]) == 20
    for position in values_of(answer):
        assert position.startswith("#x")
        assert bocage.solve_level(bocage.SolveRequest(problem="connect", dna=position))["best_move"]


def test_random_play_has_the_known_odds_of_tic_tac_toe():
    answer = playtest(TIC_TAC_TOE, agent="random", episodes=20_000)
    odds = {"first_wins": 737 / 1260, "second_wins": 121 / 420, "draws": 8 / 63, "unfinished": 0}
    assert answer["fairness"] == pytest.approx(odds, abs=0.012)
    assert answer["success_rate"] == answer["fairness"]["first_wins"]
    assert sum(map(sum, answer["heatmap"])) == round(answer["mean_steps"] * 20_000)
    assert sum(map(sum, answer["failures"])) == round((1 - answer["fairness"]["draws"]) * 20_000)


def test_a_game_that_is_cut_short_is_not_called_a_draw():
    assert playtest("21", max_steps=3, episodes=20)["fairness"]["unfinished"] == 1


def test_records_teach_it_before_it_has_played():
    def early_wins(**fields):
        return sum(playtest("21", seed, episodes=10, **fields)["curve"][0]["success_rate"] for seed in range(20))

    assert early_wins(demonstrations=GOOD_PLAY) > early_wins() + 2


def test_rivals_from_different_records_meet_and_the_winners_train_on():
    tournament = playtest("21", episodes=400, demonstrations=GOOD_PLAY)["tournament"]
    heats, final = tournament["heats"], {row["name"]: row for row in tournament["final"]}
    families = [*dict.fromkeys(row["name"].partition("@")[0] for row in heats)]
    assert sorted(families) == ["rival1", "rival2", "rival3", "self"]
    assert set(final) - {row["name"] for row in heats} == {f"{family}@400" for family in families[:2]}
    assert final[tournament["champion"]]["episodes"] == 400
    for name, row in final.items():
        assert row["wins"] + row["draws"] + row["losses"] == 20 * (len(final) - 1)
        assert all(points + final[other]["against"][name] == 20 for other, points in row["against"].items())


@pytest.mark.parametrize(
    ("dna", "options"), [("3 5 7", {}), ("..../.#../....", {"gravity": True}), ("x../.../...", {})]
)
def test_a_solution_and_a_replay_can_be_given_as_records(dna, options):
    asked = request(dna, options=options, episodes=5)
    solved = bocage.solve_level(bocage.SolveRequest(problem=asked.problem, dna=dna, options=options))
    for record in (solved["moves"], bocage.playtest_level(asked)["replay"]["moves"]):
        values = playtest(dna, options=options, episodes=1, demonstrations=[record])["values"]
        assert sum(entry["visits"] >= 10 for entry in values) == len(record)


@pytest.mark.parametrize(
    ("dna", "gravity", "record", "cause"),
    [
        (TIC_TAC_TOE, False, [[1, 1], [1, 1]], r"Move 2, `\[1, 1\]`, is illegal. Column 1, row 1 is not free"),
        (TIC_TAC_TOE, False, [[4, 1]], "Move 1, .* columns 1 to 3"),
        (TIC_TAC_TOE, False, [2], r"Move 1, `2`, .*`\[column, row\]`"),
        (TIC_TAC_TOE, False, [*X_WINS, [3, 3]], "Move 6, .* The game is over"),
        (TIC_TAC_TOE, False, X_WINS[:4], "stops before the game is over"),
        (TIC_TAC_TOE, False, [[1, True]], "Move 1, .* whole numbers"),
        (TIC_TAC_TOE, False, {"moves": 1}, "a list of moves"),
        (TIC_TAC_TOE, True, "1 1 1 1", "Move 4, `1`, .* Column 1 is full"),
        (TIC_TAC_TOE, True, [[2, 1]], "lands in row 3"),
        ("5", None, [1, 4], "Move 2, `4`, .* from 1 to 3 sticks"),
        ("5", None, [3, 3], "Move 2, .* only 2 left"),
        ("5 5", None, [[3, 1]], "from 1 to 2"),
        ("5 5", None, [1], r"`\[pile, sticks\]`"),
    ],
)
def test_a_bad_record_is_refused_with_its_place(dna, gravity, record, cause):
    with pytest.raises(InvalidField, match=f"`demonstrations.0`: .*{cause}"):
        playtest(dna, options={"gravity": True} if gravity else {}, demonstrations=[record])


def test_a_game_that_is_over_cannot_be_played():
    with pytest.raises(InvalidField, match="already over"):
        playtest("xxx/oo./...")


def test_a_limit_on_memory_refuses_or_changes_nothing():
    answer = playtest(TIC_TAC_TOE, episodes=100)
    assert answer == playtest(TIC_TAC_TOE, episodes=100, limits={"max_play_memory": 700})
    assert answer["values"] != playtest(TIC_TAC_TOE, 2, episodes=100)["values"]
    with pytest.raises(LimitExceeded, match="max_play_memory"):
        playtest(TIC_TAC_TOE, episodes=100, limits={"max_play_memory": 50})


@pytest.mark.parametrize("dna", ["2 3", "../.."])
def test_a_replay_has_a_picture_for_each_position(dna):
    moves = playtest(dna, episodes=5)["replay"]["moves"]
    animation = Image.open(BytesIO(bocage.export_playtest(request(dna, episodes=5, format="gif"))))
    assert animation.n_frames == len(moves) + 1
    for picture in ("heatmap", "failures"):
        assert b"<svg" in bocage.export_playtest(request(dna, episodes=5, format="svg", picture=picture))
