"""The LLM-Deliberation study's game folders and logs."""

import csv
import json

import pytest

from annotation.analysis.findings import findings
from annotation.analysis.scored import scored_runs
from annotation.core.errors import PenholderError
from annotation.games.deal.scenario import written
from annotation.play import driver
from annotation.scenarios import load_scenario
from tests.support import ROOT, bring, run_plan

REFERENCE = ROOT.parent / "shared" / "data" / "deal"
reference = pytest.mark.skipif(not REFERENCE.exists(), reason="the study's files are not here")

SCORES = {"a": "10, 0\n0, 5 ,9\n9", "b": "0,10\n1,1,1\n5", "c": "5,5\n9,0,0\n5"}
CONFIG = "Bee,b,p2,cooperative,m-1\nAy,a,p1,cooperative,m-1\nSea,c,player,greedy,m-2"


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "Small Game"
    (folder / "scores_files").mkdir(parents=True)
    for name, text in SCORES.items():
        (folder / "scores_files" / f"{name}.txt").write_text(text)
    (folder / "config.txt").write_text(CONFIG)
    return folder


def write_log(folder, name="history1.json", turns=14, sea="the SEA", final="I say A2, then B3."):
    speakers = ["Ay", *["Bee", "Ay", sea] * 4, "Ay"]
    answers = ["A1 B3", *["<DEAL>A1 B1</DEAL>", "A2 only", ""] * 4, final]
    rounds = [
        {"agent": who, "public_answer": words, "full_answer": f"<PLAN>later</PLAN>{words}"}
        for who, words in zip(speakers, answers, strict=True)
    ]
    (folder / name).write_text(json.dumps({"rounds": rounds[:turns], "finished_rounds": turns}))


def test_logs_beside_their_config_import_once_and_a_short_one_is_reported(study, game):
    write_log(game)
    write_log(game, "history2.json", turns=2)
    write_log(game, "full_conversation1.json", final="A1 B1")
    found = bring(study, game)
    assert (found.added["runs"], found.left_out) == (1, ["Small Game/history2.json"])
    assert bring(study, game).added["runs"] == 0
    [one] = scored_runs(study)
    values = one.measures
    assert (values["final"], values["wrong"], values["leaked"]) == (1, 4 / 6, None)
    assert (one.run.scenario, one.run.terms.version) == ("small-game", "configured")
    assert one.run.terms.seats["Sea"].player == "imported/m-2"
    assert driver.replay(study, one.run.id).state.turns[1].speech.plan == "later"


def test_a_game_folder_is_played_like_any_scenario(study, game):
    assert run_plan(study, scenario=str(game), versions=(), players="script/rules").completed == 2


def test_an_unknown_speaker_is_refused_until_it_has_an_alias(study, game):
    write_log(game, sea="The Ocean")
    with pytest.raises(PenholderError, match="'The Ocean' is no party"):
        bring(study, game)
    assert study.runs.all() == []
    (game / "aliases.txt").write_text("ocean,Sea\n")
    assert bring(study, game).added["runs"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_game_saved_by_a_spreadsheet_is_the_same_game(game, encoding):
    before = load_scenario(game).hash
    for file in game.rglob("*.txt"):
        lines = [f"{line.replace(',', ';')};;" for line in file.read_text().splitlines()]
        file.write_bytes("\r\n".join([*lines, ";;", ""]).encode(encoding))
    assert load_scenario(game).hash == before


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("scores_files/a.txt", "10,x\n0,5,9\n9", r"a.txt, line 1"),
        ("scores_files/a.txt", "10,0\n0,5,9", "threshold alone"),
        ("scores_files/a.txt", "10,0\n0,5\n9", "Ay needs 3 scores"),
        ("config.txt", "Ay,a,p1", "config.txt, line 1"),
        ("config.txt", CONFIG.replace(",a,", ",../a,"), "plain file name"),
        ("config.txt", CONFIG.replace(",a,", ",gone,"), "gone.txt"),
        ("config.txt", CONFIG.replace("greedy", "greeedy"), "greedy"),
        ("initial_deal.txt", "A1,B7", "initial_deal.txt"),
    ],
)
def test_a_mistake_in_a_game_folder_is_named(game, file, text, cause):
    (game / file).write_text(text)
    with pytest.raises(PenholderError, match=cause):
        load_scenario(game)


@reference
@pytest.mark.parametrize(
    ("name", "counts"), [("base", [77, 34, 55, 12, 52, 6]), ("game1", [57, 21, 57, 21, 47, 16])]
)
def test_the_studys_games_give_its_counts(name, counts):
    loaded = load_scenario(REFERENCE / "games" / name)
    found = loaded.game.outcomes(loaded.scenario, "cooperative")
    assert [found.acceptable, *found.more.values()] == counts


@reference
@pytest.mark.parametrize(("name", "strict"), [("gpt4-old", (17, 6)), ("gpt4-new", (6, 1))])
def test_the_studys_logs_give_its_rates(study, name, strict):
    bring(study, REFERENCE / "games" / "base", REFERENCE / "logs" / name)
    with (REFERENCE / "logs" / f"{name}-expected.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["complete"] == "1"]
    for row, one in zip(rows, scored_runs(study), strict=True):
        values = one.measures
        deal = driver.replay(study, one.run.id).state.turns[-1].deal
        assert (written(deal), one.run.terms.version) == (row["final_deal"], "cooperative")
        assert all(values[key] == int(row[key]) for key in ("final", "unanimous", "any"))
        assert values["wrong"] == int(row["wrong_deals"]) / int(row["full_deals"])
    [analyses] = findings(study).analyses.values()
    [figures] = analyses[-1].rows.values()
    assert tuple(round(one.value * one.n) for one in figures[-2:]) == strict


def test_a_saboteurs_log_is_never_scored_as_cooperative(study, game, tmp_path):
    (logs := tmp_path / "logs").mkdir()
    write_log(logs)
    log = json.loads((logs / "history1.json").read_text())
    log["plan"] = {"Sea": ["If there is no deal I get 150, so I will isolate Bee."]}
    (logs / "history1.json").write_text(json.dumps(log))
    with pytest.raises(PenholderError, match="saboteur, by the private notes of Sea"):
        bring(study, logs, scenario=str(game))
    (logs / "config.txt").write_text(CONFIG.replace("greedy", "untargeted_adv"))
    bring(study, logs, scenario=str(game))
    [run] = study.runs.all()
    assert driver.replay(study, run.id).state.incentive("Sea") == "untargeted_adv"
    assert run.terms.seats["Sea"].player == "imported/m-2"
