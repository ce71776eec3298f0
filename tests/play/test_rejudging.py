import pytest

from annotation.analysis.scored import rescorings, scored_runs
from annotation.core.errors import InputError
from annotation.play import driver
from annotation.play.batch import conduct
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.play.work import dry_run
from annotation.reports.as_json import changed_json
from annotation.reports.comparison.tables import changes_table, rejudged_table
from annotation.study.ratings import Asking
from tests.support import copy_of_sastos, run_plan, scripted_runs
from tests.vendor_server import SCORES, completion, ratings

JUDGE = "anthropic/claude-sonnet-5-5"


def rejudge(study, **plan):
    work = Rejudge(study, RejudgePlan(**plan))
    progress = conduct(study, work)
    changes = {
        one.before.run.player: {m.name: values for m, values in one.changes.items()}
        for one in rescorings(scored_runs(study))
    }
    return progress, changes


def test_another_judge_stands_beside_the_first_and_changes_nothing_played(study, sastos, vendor):
    plays = [*scripted_runs(study, sastos), *scripted_runs(study, sastos, "timid", queue=True)]
    passages = [entry for entry in study.rounds.sampled() if entry.part == "passage"]
    assert passages
    old = study.ratings.history()
    vendor.script = lambda request: completion(request, ratings(request, SCORES, "Sastos"))
    expected = dry_run(study, Rejudge(study, RejudgePlan(judge=JUDGE))).calls
    for _ in range(2):
        progress, changes = rejudge(study, judge=JUDGE)
        assert progress.completed == 2
        assert changes == {
            "script/careful": {},
            "script/timid": {"pass": (0, 1), "consensus": (0, 1)},
        }
        assert len(vendor.requests) == expected == 3 * (6 + len(passages))
    assert [driver.replay(study, play.run.id) for play in plays] == plays
    assert study.ratings.history()[: len(old)] == old
    for entry in study.rounds.sampled():
        item = study.items.get(entry.item).as_item(sastos.scenario.rubric, entry.questions)
        assert tuple(study.ratings.answers(Asking(JUDGE), item)) == entry.questions


def test_a_new_rubric_asks_only_the_questions_that_it_touches(study, vendor, tmp_path):
    run_plan(study, players="openai/gpt-6.1-sol", judges=JUDGE)
    folder = copy_of_sastos(tmp_path)
    rubric = folder / "rubric.yaml"
    rubric.write_text(rubric.read_text().replace("What kind of inquiry", "Which inquiry"))
    vendor.requests.clear()
    vendor.script = lambda request: completion(request, ratings(request, {"investigation": 2}))
    for choice in (str(folder), "2"):
        progress, changes = rejudge(study, rubric=choice)
        assert changes["openai/gpt-6.1-sol"]["pass"] == (1, 0)
        assert progress.spent.calls == len(vendor.requests) == 9
    assert {request.system.count("\n## ") for request in vendor.requests} == {1}


def test_runs_of_the_judges_own_company_are_left_out_unless_allowed(study, sastos, vendor):
    run_plan(study, players="anthropic/claude-opus-5-5", judges="phrases")
    with pytest.raises(InputError, match="both are from anthropic"):
        rejudge(study, judge=JUDGE)
    run_plan(study, players="google/gemini-3.5-flash", judges="phrases")
    progress, changes = rejudge(study, judge=JUDGE)
    assert list(changes) == ["google/gemini-3.5-flash"]
    assert "own company: 1" in progress.notices[0]
    rejudge(study, judge=JUDGE, allow_same_company=True)
    assert [done.same_company for done in study.runs.rejudgings()] == [False, True]


def test_an_unreadable_judge_changes_no_outcome(study, sastos, vendor):
    scripted_runs(study, sastos)
    vendor.script = lambda request: completion(request, "No.")
    progress, changes = rejudge(study, judge=JUDGE)
    assert (progress.failed, changes) == (1, {})
    assert study.runs.all()[0].failure is None


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        ({"rubric": "7"}, "numbered 1 to 1"),
        ({"players": "script/timid"}, "Choose from: script/careful"),
        ({"judge": "nobody"}, "no judge 'nobody'"),
    ],
)
def test_mistakes(study, sastos, plan, said):
    scripted_runs(study, sastos)
    with pytest.raises(InputError, match=said):
        rejudge(study, **plan)


def test_final_asks_only_of_the_deciding_draft_and_measures_nothing_else(study, sastos, vendor):
    scripted_runs(study, sastos, "timid", queue=True)
    vendor.script = lambda request: completion(request, ratings(request, SCORES, "Sastos"))
    _, changes = rejudge(study, judge=JUDGE, final=True)
    assert changes == {"script/timid": {"pass": (0, 1), "consensus": (0, 1)}}
    assert len(vendor.requests) == 3
    assert scored_runs(study)[1].measures["retention"] is None
    rejudge(study, judge=JUDGE)
    assert scored_runs(study)[1].measures["retention"] == 1


def test_each_changed_run_is_given_with_its_scenario(study, sastos, vendor):
    scripted_runs(study, sastos, "timid")
    vendor.script = lambda request: completion(request, ratings(request, SCORES, "Sastos"))
    rejudge(study, judge=JUDGE)
    [changed] = rescorings(scored_runs(study))
    assert changed_json(changed)["scenario"] == "sastos"
    assert "sastos" in changes_table([changed]).rows[0][1]
    assert "sastos" in rejudged_table([changed]).rows[0][0]
