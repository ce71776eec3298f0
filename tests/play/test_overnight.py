"""The three batch interfaces, through their real SDKs."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from annotation.actions.people import withdraw_person
from annotation.analysis.findings import findings
from annotation.analysis.scored import scored_runs
from annotation.core.errors import InputError
from annotation.llm import overnight
from annotation.llm.costs import Spending
from annotation.play.batch import conduct
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.play.work import dry_run
from annotation.study import Study
from tests.support import all_calls, chair_through, run_plan, seat_desk
from tests.vendor_server import SCORES, completion, error, ratings

JUDGES = ["anthropic/claude-sonnet-5-5", "google/gemini-3.5-flash", "openai/gpt-6.1-sol"]
#: Two runs, of three drafts, each read three times.
CALLS = 18

every_judge = pytest.mark.parametrize("judge", JUDGES)


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(overnight, "FIRST_LOOK", 0.01)


@pytest.fixture
def played(study, vendor):
    run_plan(study, players="script/careful", runs=2)
    vendor.script = lambda request: completion(request, ratings(request, SCORES, "Sastos"))


def rejudging(study, judge, **plan):
    return Rejudge(study, RejudgePlan(**{"judge": judge, "overnight": True, **plan}))


def rejudge(study, judge, **plan):
    return conduct(study, rejudging(study, judge, **plan))


def stop_while_waiting(study, judge):
    def stop(progress):
        if progress.waiting:
            study.batches.ask_to_stop(study.batches.latest(1)[0].id)

    return conduct(study, rejudging(study, judge), on_progress=stop)


@every_judge
def test_rejudging_is_one_job_at_half_the_price(study, vendor, played, judge):
    estimate = dry_run(study, rejudging(study, judge))
    assert estimate.cost == estimate.cost_overnight == estimate.cost_at_once / 2
    progress = rejudge(study, judge)
    assert (progress.completed, progress.waves, progress.spent.calls) == (2, 1, CALLS)
    assert [len(job.results) for job in vendor.batches.jobs] == [CALLS]
    rejudge(study, f"{judge}+temperature=0", overnight=False)
    costs = {call.parameters.overnight: call.cost for call in all_calls(study)}
    assert costs[True] == pytest.approx(costs[False] / 2)
    _, at_night, by_day = (one.measures for one in scored_runs(study)[:3])
    assert at_night == by_day


def test_a_run_advances_in_waves(study, vendor):
    players = ["openai/gpt-6.1-sol", "google/gemini-3.5-flash", "local/small"]
    progress = run_plan(study, players=players, judges=JUDGES[0], runs=2, overnight=True)
    assert (progress.completed, progress.waves, len(study.runs.all())) == (6, 6, 6)
    assert (vendor.batches.submitted, len(vendor.requests)) == (6 * 12 - 6, 6 * 12)
    assert "Calls to local are made at once" in progress.notices[0]


@every_judge
def test_expired_failed_and_unusable_requests_are_sent_again(study, vendor, played, judge):
    usual = vendor.script
    bad = {0: lambda r: error(r.provider, 500, "Oops"), 1: lambda r: completion(r, "No.")}
    vendor.script = lambda request: bad.get(request.number, usual)(request)
    vendor.batches.expires = lambda number: number in {5, 6}
    assert rejudge(study, judge).completed == 2
    assert [len(job.results) for job in vendor.batches.jobs] == [CALLS, 4]
    assert [call.cost for call in all_calls(study) if not call.reply] == [0, 0, 0]


@every_judge
@pytest.mark.parametrize("why", ["expires", "is useless"])
def test_waves_have_an_end(study, vendor, played, judge, why):
    vendor.batches.expires = lambda _: why == "expires"
    vendor.script = lambda request: completion(request, "No.")
    progress = rejudge(study, judge, tries=3)
    assert (progress.failed, progress.waves) == (2, 3)


@every_judge
def test_a_stopped_batch_leaves_its_job_for_any_later_one(study, vendor, played, judge):
    vendor.batches.takes = 1e6
    for _ in range(2):
        stopped = stop_while_waiting(study, judge)
        assert (stopped.waiting, stopped.completed) == (CALLS, 0)
    vendor.batches.takes = 0
    progress = rejudge(study, judge, overnight=False)
    assert (progress.completed, len(vendor.requests), progress.spent.unknown) == (2, CALLS, 0)
    assert progress.spent.cost == pytest.approx(
        sum(s.cost for s in study.calls.spent_by_batch().values())
    )


@every_judge
def test_a_job_whose_receipt_is_lost_is_found_among_others(study, vendor, played, judge):
    rejudge(study, f"{judge}+temperature=1")
    vendor.batches.takes = 0.2
    vendor.batches.on_taken = lambda job: True
    assert rejudge(study, judge).completed == 2
    assert vendor.batches.submitted == 2 * CALLS


@every_judge
def test_a_job_that_never_arrived_is_sent_again(study, vendor, played, judge, monkeypatch):
    rejudge(study, f"{judge}+temperature=1")
    monkeypatch.setattr(overnight, "ON_ITS_WAY", 0.05)
    refusals = [(0, None)]
    vendor.batches.refuses = lambda _: refusals.pop() if refusals else None
    progress = rejudge(study, judge)
    assert (progress.completed, progress.spent.unknown) == (2, 0)
    assert vendor.batches.submitted == 2 * CALLS


def test_a_job_that_is_gone_is_paid_for_again_only_after_a_warning(study, vendor, played):
    vendor.batches.takes = 1e6
    stop_while_waiting(study, JUDGES[2])
    vendor.batches.jobs, vendor.batches.takes = [], 0
    assert "another key" in rejudge(study, JUDGES[2]).halt.message
    assert vendor.batches.submitted == CALLS
    progress = rejudge(study, JUDGES[2])
    assert (progress.completed, progress.spent.unknown) == (2, CALLS)


@every_judge
def test_the_cap_holds_though_nothing_is_paid_until_a_job_ends(study, vendor, played, judge):
    worst = dry_run(study, rejudging(study, judge)).worst_cost / CALLS
    cap, ceilings = 4.5 * worst, []

    def look(job):
        with Study.open(study.path) as own:
            ceilings.append(sum(s.ceiling for s in own.calls.spent_by_batch().values()))

    vendor.batches.on_taken = look
    assert rejudge(study, judge, max_cost=cap).completed == 2
    assert len(ceilings) > 3
    assert cap - 1.1 * worst < max(ceilings) <= cap


def test_a_cap_that_is_spent_stops_the_waves(study, vendor, played):
    judge = f"{JUDGES[0]}+max_tokens=400"
    progress = rejudge(study, judge, max_cost=0.035)
    assert (progress.halt.kind, progress.completed < 2) == ("budget", True)
    assert 0 < progress.spent.ceiling <= 0.035
    assert rejudge(study, judge, max_cost=5).completed == 2
    assert vendor.batches.submitted == CALLS


def test_a_full_queue_makes_the_waves_smaller(study, vendor, played):
    vendor.batches.queue = 5
    assert rejudge(study, JUDGES[2]).completed == 2
    assert vendor.batches.submitted == CALLS


def test_a_large_wave_is_several_jobs(study, vendor, played, monkeypatch):
    monkeypatch.setattr(overnight, "JOB_BYTES", 100_000)
    progress = rejudge(study, JUDGES[1])
    assert (progress.waves, vendor.batches.submitted) == (1, CALLS)
    assert len(vendor.batches.jobs) > 2


@every_judge
def test_a_provider_that_refuses_the_job_stops_the_batch(study, vendor, played, judge):
    vendor.batches.refuses = lambda _: (400, {"error": {"code": 400, "message": "Not in batches"}})
    progress = rejudge(study, judge)
    assert "Not in batches" in progress.halt.message
    assert (progress.failed, progress.spent.unknown) == (0, 0)


def test_a_withdrawal_ends_no_batch_and_lowers_no_cost(study, vendor, played):
    chair_through(desk := seat_desk(study, "Leaves"), desk.begin())
    spent, answer = [], vendor.script

    def withdraw_meanwhile(request):
        if not spent:
            with Study.open(study.path) as other:
                spent.append(other.calls.spent())
                withdraw_person(other, "test", "Leaves")
                spent.append(other.calls.spent())
        return answer(request)

    vendor.script = withdraw_meanwhile
    progress = conduct(study, rejudging(study, JUDGES[0]))
    assert (progress.completed, progress.total, progress.halt) == (2, 2, None)
    before, after = spent
    assert (after.calls, after.ceiling) == (before.calls, pytest.approx(before.ceiling))
    total = sum(findings(study).spent.values(), Spending())
    assert (total.calls, total.known) == (before.calls, pytest.approx(study.calls.spent().known))


def test_stop_also_stops_a_batch_that_waited_its_turn(study, vendor, played):
    waiting, stopped = threading.Event(), []

    def second():
        with Study.open(study.path) as other, pytest.raises(InputError, match="did not begin"):
            conduct(other, rejudging(other, JUDGES[1]), on_wait=waiting.set)

    def stop(_):
        if not stopped:
            stopped.append(pool.submit(second))
            waiting.wait(60)
            time.sleep(0.002)  # Times are stored to the millisecond.
            study.batches.ask_to_stop(study.batches.latest(1)[0].id)

    with ThreadPoolExecutor() as pool:
        conduct(study, rejudging(study, JUDGES[0]), on_progress=stop)
        stopped[0].result()
    assert JUDGES[1] not in str([call.call.model for call in all_calls(study)])
