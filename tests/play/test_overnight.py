"""The three batch interfaces, through their real SDKs."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import genai_prices
import pytest

from annotation.actions.people import withdraw_person
from annotation.analysis.findings import findings
from annotation.analysis.scored import scored_runs
from annotation.core.errors import InputError, ModelError
from annotation.llm import overnight
from annotation.llm.costs import Spending
from annotation.llm.overnight import FIRST_WAVE
from annotation.play.batch import conduct
from annotation.play.rejudging import Rejudge, RejudgePlan
from annotation.play.work import dry_run
from annotation.study import Study
from tests.support import all_calls, chair_through, run_plan, seat_desk
from tests.vendor_server import SCORES, completion, error, ratings

JUDGES = ["anthropic/claude-sonnet-5-5", "google/gemini-3.8-flash", "openai/gpt-6.1-sol"]
#: Two runs, of three drafts, each read three times.
CALLS = 18

every_judge = pytest.mark.parametrize("judge", JUDGES)


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(overnight, "FIRST_LOOK", 0.001)
    monkeypatch.setattr(overnight, "FIRST_WAVE", 1_000)


@pytest.fixture
def small_first_wave(_quick, monkeypatch):
    monkeypatch.setattr(overnight, "FIRST_WAVE", FIRST_WAVE)


@pytest.fixture
def played(study, vendor):
    run_plan(study, players="script/careful", runs=2)
    vendor.script = lambda request: completion(request, ratings(request, SCORES, "Sastos"))


def rejudging(study, judge, **plan):
    return Rejudge(study, RejudgePlan(**{"judge": judge, "overnight": True, **plan}))


def rejudge(study, judge, **plan):
    return conduct(study, rejudging(study, judge, **plan))


def sizes(vendor):
    return [len(job.results) for job in vendor.batches.jobs]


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
    assert sizes(vendor) == [CALLS]
    rejudge(study, f"{judge}+max_tokens=9000", overnight=False)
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
    assert sizes(vendor) == [CALLS, 4]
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
    rejudge(study, f"{judge}+max_tokens=9000")
    vendor.batches.takes = 0.2
    vendor.batches.on_taken = lambda job: True
    assert rejudge(study, judge).completed == 2
    assert vendor.batches.submitted == 2 * CALLS


@every_judge
def test_a_job_that_never_arrived_is_sent_again(study, vendor, played, judge, monkeypatch):
    rejudge(study, f"{judge}+max_tokens=9000")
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


@every_judge
def test_a_models_first_wave_is_small(study, vendor, played, small_first_wave, judge):
    assert rejudge(study, judge).completed == 2
    assert sizes(vendor) == [FIRST_WAVE, CALLS - FIRST_WAVE]
    run_plan(study, players="script/careful", runs=4)
    assert (rejudge(study, judge).completed, sizes(vendor)[2:]) == (4, [CALLS])


@every_judge
def test_a_first_wave_of_useless_replies_is_the_last(
    study, vendor, played, small_first_wave, judge
):
    usual, vendor.script = vendor.script, lambda request: completion(request, "{}")
    progress = rejudge(study, judge)
    assert "None of the first overnight replies" in progress.halt.message
    assert (sizes(vendor), progress.waves, progress.failed) == ([FIRST_WAVE], 1, 0)
    vendor.script = usual
    assert rejudge(study, judge, overnight=False).completed == 2


@every_judge
@pytest.mark.parametrize("is_watched", [True, False])
def test_a_cancelled_job_is_bought_again_only_when_asked(study, vendor, played, judge, is_watched):
    answered = 0 if "google" in judge else 5
    if is_watched:
        vendor.batches.on_taken = lambda job: job.cancel(answered)
    else:
        vendor.batches.takes = 1e6
        stop_while_waiting(study, judge)
        vendor.batches.jobs[0].cancel(answered)
    progress = rejudge(study, judge)
    assert "was cancelled at" in progress.halt.message
    assert (sizes(vendor), progress.failed, progress.waiting) == ([CALLS], 0, 0)
    vendor.batches.on_taken, vendor.batches.takes = lambda _: None, 0
    assert (rejudge(study, judge).completed, sizes(vendor)) == (2, [CALLS, CALLS - answered])


@every_judge
@pytest.mark.parametrize("first", [0, 1])
def test_passing_rate_limits_leave_a_wave_whole(study, vendor, played, monkeypatch, judge, first):
    monkeypatch.setattr(overnight, "_JOB_CALLS", CALLS // 3)
    refusals = [None] * first + [(429, {"error": {"code": 429, "message": "Slow down"}})] * 4
    vendor.batches.refuses = lambda _: refusals.pop(0) if refusals else None
    progress = rejudge(study, judge)
    assert (progress.completed, progress.waves, sizes(vendor)) == (2, 1, [CALLS // 3] * 3)


def test_waves_grow_again_once_the_queue_has_room(study, vendor, played):
    vendor.batches.queue = 1

    def make_room(job):
        if job.results:
            vendor.batches.queue = CALLS

    vendor.batches.on_taken = make_room
    assert rejudge(study, JUDGES[2], tries=2).completed == 2
    assert [size for size in sizes(vendor) if size] == [1, 2, 4, 8, 3]


def test_a_rate_limit_that_never_passes_stops_the_batch_and_fails_no_run(study, vendor, played):
    vendor.batches.refuses = lambda _: (429, {"error": {"code": 429, "message": "Quota"}})
    progress = rejudge(study, JUDGES[1])
    assert (progress.halt.kind, progress.failed, progress.spent.unknown) == ("rate_limit", 0, 0)


def _failed(code):
    state = {"state": "BATCH_STATE_FAILED"}
    return lambda shown: shown | {"metadata": state, "error": {"code": code, "message": "Because"}}


def _unnamed(shown):
    for one in shown["metadata"]["output"]["inlinedResponses"]["inlinedResponses"]:
        del one["metadata"]
    return shown


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (_failed(3), "Because"),
        (_failed(13), "Because"),
        (lambda _: {"done": True, "error": {"code": 13, "message": "Because"}}, "Because"),
        (lambda _: {"done": True, "error": {"code": 1}}, "cancelled"),
        (lambda _: {"metadata": {"state": "BATCH_STATE_FAILED"}}, "no reason"),
        (lambda _: {"done": True}, "without results"),
        (_unnamed, "which request they answer"),
    ],
)
def test_a_gemini_job_that_fails_says_why_and_is_not_sent_again(study, vendor, played, edit, cause):
    vendor.batches.on_taken = lambda job: setattr(job, "edit", edit)
    progress = rejudge(study, JUDGES[1])
    assert cause in progress.halt.message
    assert (sizes(vendor), progress.completed, progress.failed) == ([CALLS], 0, 0)


def test_a_gemini_job_without_metadata_is_read_all_the_same(study, vendor, played):
    def bare(shown):
        output = shown["metadata"]["output"]
        for one in output["inlinedResponses"]["inlinedResponses"]:
            one["response"]["candidates"][0]["someNewField"] = 1
        return {"name": shown["name"], "done": True, "response": output}

    vendor.batches.on_taken = lambda job: setattr(job, "edit", bare)
    assert (rejudge(study, JUDGES[1]).completed, sizes(vendor)) == (2, [CALLS])


def test_gemini_is_sent_a_schema_only_by_day(study, vendor, played):
    rejudge(study, JUDGES[1])
    by_day, by_night = (one[0].body["generationConfig"] for one in (vendor.trials, vendor.requests))
    assert by_day.keys() - by_night.keys() == {"responseJsonSchema"}
    assert by_night["responseMimeType"] == "application/json"
    with pytest.raises(ModelError, match="cannot be called overnight"):
        run_plan(study, players=f"{JUDGES[1]}+reply=json", judges="phrases", overnight=True)


@pytest.mark.parametrize("where", ["job", "request", "upload"])
def test_what_openai_keeps_from_its_batches_is_to_be_tried_at_once(study, vendor, played, where):
    usual = vendor.script
    if where == "job":
        errors = [{"code": "model_not_found", "message": "It is not supported by the Batch API."}]
        failed = {"status": "failed", "errors": {"data": errors}}
        vendor.batches.on_taken = lambda job: setattr(job, "edit", lambda _: failed)
    elif where == "request":
        vendor.script = lambda _: error("openai", 404, "No such model", code="model_not_found")
    else:
        vendor.batches.refuses_files = (
            401,
            {"error": {"message": "Missing scopes: api.files.write"}},
        )
    halt = rejudge(study, JUDGES[2]).halt
    assert halt.command == "Try it without --overnight."
    assert any(words in halt.message for words in ("Batch API", "No such model", "api.files.write"))
    vendor.script = usual
    assert rejudge(study, JUDGES[2], overnight=False).completed == 2


@pytest.mark.parametrize("judge", [*JUDGES, "google/gemini-3.1-pro-preview", "openai/gpt-4.1"])
def test_a_job_costs_its_listed_batch_rates(study, vendor, played, judge):
    rejudge(study, judge)
    provider, _, model = judge.partition("/")
    usage = genai_prices.Usage(input_tokens=1000, cache_read_tokens=600, output_tokens=300)
    listed = genai_prices.calc_price(
        usage, model, provider_id=provider, price_context={"processing": "batch"}
    )
    costs = [call.cost for call in all_calls(study)]
    assert costs == pytest.approx([float(listed.total_price)] * CALLS)


def test_without_a_batch_rate_all_but_cache_reads_cost_half(study, vendor, played):
    rejudge(study, JUDGES[0], prices={JUDGES[0]: {"input": 10, "output": 20, "cache_read": 1}})
    assert all_calls(study)[0].cost == pytest.approx((400 * 5 + 300 * 10 + 600 * 1) / 1e6)
