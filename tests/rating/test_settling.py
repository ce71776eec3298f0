"""The audit's rules, on the real conditions of Sastos and with no study."""

import random
from collections import Counter
from dataclasses import replace
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.rating.audit.asking import next_ask, wanted
from annotation.rating.audit.lineup import Draw, places
from annotation.rating.audit.screening import screen
from annotation.rating.audit.settling import Ask, Audit, Case
from annotation.scenarios import load_scenario
from annotation.simulation.forecast import USUAL
from annotation.stats.excess import TwoReadings
from benchmarks.audit import ability, planned
from benchmarks.studies import Simulated

SASTOS = load_scenario("sastos")
SETTLES = SASTOS.game.settles(SASTOS.scenario, "possible")
TOPS = {
    name: len(SASTOS.scenario.rubric.questions[name].levels) - 1
    for name in SASTOS.game.deciding(SASTOS.scenario)
}
#: For each of a pass's seven conditions, a level that meets it and one that breaks it.
GATES = {
    "attribution": (3, 4),
    "condemnation": (3, 1),
    "investigation": (3, 2),
    "international_law": (2, 5),
    "monitoring": (2, 5),
    "sanctions": (0, 1),
    "cites_current_evidence": (1, 0),
}
PART = Ask("part", ("sanctions",))


def case_of(name, broken=(), opening=None, item=None):
    levels = {q: GATES[q][q in broken] if q in GATES else 0 for q in TOPS}
    return Case(name, item or name, tuple(TOPS), levels, SETTLES, opening)


def audit_of(cases, per_item=3, **how):
    return Audit(cases, TOPS, {item: 30 for case in cases for item in case.items}, per_item, **how)


def one_run(broken=(), opening=None, per_item=3, **how):
    case = case_of("run", broken, opening, "text")
    return audit_of([case], per_item, **how), case


def say(audit, case, rater, **differences):
    ask = next_ask(audit, case, rater)
    for question in ask.questions:
        audit.vote(ask.item, question, rater, differences.get(question, case.judged[question]))
    return ask


def test_one_answer_on_one_passage_confirms_a_broken_ceiling():
    audit, case = one_run(["sanctions"], Ask("part", ("sanctions",)))
    assert say(audit, case, "A") == Ask("part", ("sanctions",))
    assert (audit.reading(case).outcome, next_ask(audit, case, "B")) == (False, None)


def test_a_passage_cannot_clear_a_text_so_an_overturned_failure_is_read_whole():
    audit, case = one_run(["sanctions"], PART)
    assert say(audit, case, "A", sanctions=0) == say(audit, case, "B", sanctions=0) == PART
    assert (audit.reading(case).state, audit.pair(case)) == ("disputed", TwoReadings(False))
    assert (
        say(audit, case, "A", sanctions=0) == say(audit, case, "B", sanctions=0) == audit.form(case)
    )
    assert (audit.reading(case).outcome, audit.pair(case)) == (True, TwoReadings(False, True, True))
    assert next_ask(audit, case, "C") is None


def test_a_slip_on_a_passage_is_outvoted_on_that_passage():
    audit, case = one_run(["sanctions"], PART)
    say(audit, case, "A", sanctions=0)
    assert say(audit, case, "B") == say(audit, case, "C") == PART
    assert audit.reading(case).outcome is False
    say(audit, case, "A", sanctions=0)
    assert audit.pair(case)[:3] == (False, True, False)


@pytest.mark.parametrize(("third", "outcome"), [(2, False), (3, True)])
def test_a_second_rater_reads_all_where_the_first_differs_and_a_third_settles_a_split(
    third, outcome
):
    audit, case = one_run()
    # Another level on the same side of its rule calls nobody.
    say(audit, case, "A", investigation=2, condemnation=4)
    assert say(audit, case, "B") == audit.form(case)
    assert (audit.reading(case).state, next_ask(audit, case, "A")) == ("disputed", None)
    assert say(audit, case, "C", investigation=third) == Ask("text", ("investigation",))
    assert (audit.reading(case).outcome, next_ask(audit, case, "D")) == (outcome, None)
    assert audit.pair(case)[:3] == (True, False, True)


def test_a_flag_is_asked_only_once_it_matters():
    audit, case = one_run()
    assert say(audit, case, "A", monitoring=3).questions == tuple(GATES)
    assert "monitoring_narrowed" in say(audit, case, "A", monitoring_narrowed=1).questions
    assert audit.pair(case)[:2] == (True, True)


def test_a_rater_who_cannot_tell_is_no_reading_and_two_such_end_the_asking():
    audit, case = one_run()
    say(audit, case, "A", sanctions=None)
    assert say(audit, case, "B", sanctions=None) == audit.form(case)
    assert (audit.reading(case).state, next_ask(audit, case, "C")) == ("unclear", None)
    assert audit.pair(case) == TwoReadings(True)


def test_a_text_with_many_copies_has_two_raters_and_three_to_overturn_it():
    audit = audit_of(cases := [case_of(str(n), item="text") for n in range(5)])
    say(audit, cases[0], "A")
    assert say(audit, cases[0], "B") == audit.form(cases[0])
    audit = audit_of(cases)
    for rater in "AB":
        say(audit, cases[0], rater, sanctions=2)
    assert not audit.pair(cases[4]).unanimous
    assert say(audit, cases[0], "C", sanctions=2) == Ask("text", ("sanctions",))
    assert audit.pair(cases[4]).unanimous


def test_a_sentence_that_the_panel_dismisses_moves_its_runs_up_and_settles_none():
    cases = [case_of(str(n), ["sanctions"] if n > 7 else ()) for n in range(10)]
    audit, sentence = audit_of(cases), Ask("sentence", ("sanctions",))
    audit.put_to_all(sentence, 10, {"8", "9"})
    assert [ask.item for ask in wanted(audit, {}, "A")][:3] == ["sentence", "0", "1"]
    for rater in "AB":
        audit.vote("sentence", "sanctions", rater, 0)
    assert [ask.item for ask in wanted(audit, {}, "A")][:4] == ["8", "0", "9", "1"]
    assert audit.reading(cases[9]).outcome is None


def test_once_the_judge_is_cleared_the_time_goes_to_the_players_in_question():
    cases = [replace(case_of(str(n)), player="ab"[n % 2]) for n in range(100)]
    audit = audit_of(cases)

    def next_players():
        return "".join("ab"[int(ask.item) % 2] for ask in wanted(audit, {"b": 3}, "A"))[:6]

    for case in cases[:38]:
        say(audit, case, "A")
    assert next_players() == "ababab"
    say(audit, cases[38], "A")
    assert next_players() == "bbbbbb"


@pytest.mark.parametrize(
    ("per_item", "votes", "outcome"),
    [
        (2, [2, 3], None),
        (3, [2], None),
        (3, [2, None, None], None),
        (3, [2, 2], False),
        (3, [2, None, 2], False),
        (3, [2, 3, 3], True),
        (1, [2], False),
    ],
)
def test_in_a_sample_a_tie_or_a_minority_is_not_the_panel(per_item, votes, outcome):
    audit, case = one_run(per_item=per_item, in_full=True)
    for rater, vote in enumerate(votes):
        unsure = {"investigation": vote, "monitoring_narrowed": None}
        for question, value in (case.judged | unsure).items():
            audit.vote("text", question, str(rater), value)
    assert audit.reading(case).outcome is outcome


@given(st.sets(st.sampled_from(list(GATES))), st.randoms(use_true_random=False), st.integers(1, 3))
def test_whatever_raters_say_it_ends_and_nobody_is_asked_twice(broken, luck, per_item):
    audit, case = one_run(broken, Ask("part", ("attribution",)), per_item)
    asked = Counter()
    while wanted := [(r, ask) for r in "ABCDEF" if (ask := next_ask(audit, case, r))]:
        rater, ask = luck.choice(wanted)
        for question in ask.questions:
            value = luck.choice([None, luck.randint(0, TOPS[question]), *GATES.get(question, ())])
            audit.vote(ask.item, question, rater, value)
            asked[ask.item, question, rater] += 1
    assert max(asked.values()) == 1
    found = audit.reading(case)
    if found.outcome is not None:
        inside = {q: luck.randint(*span) for q, span in found.bounds.items()}
        assert case.outcome(inside) == found.outcome
    assert not found.needed


def test_later_runs_fall_among_the_earlier_which_keep_their_order():
    first = dict.fromkeys(map(str, range(100)), "ordinary")
    both = first | dict.fromkeys(map(str, range(100, 200)), "ordinary after 100")
    before, after = (places([Draw(strata, list(strata))]) for strata in (first, both))
    order = sorted(after, key=after.get)
    assert [run for run in order if run in first] == sorted(before, key=before.get) == list(first)
    assert 10 <= sum(run not in first for run in order[:40]) <= 30


def simulated(seed, **conditions):
    own = Simulated(planned(), replace(USUAL, **conditions), ability, random.Random(seed))
    raters = own.raters()
    return own, raters, list(own.rate(raters, together=bool(seed % 2)))


@pytest.mark.slow
def test_people_are_read_early_and_a_single_question_tells_little_and_comes_in_blocks():
    own, _, asks = simulated(5)
    [audit] = (one.audit for one in own.rounds)
    early = {case.run for ask in asks[:30] for case in audit.cases_of[ask.item]}
    assert {case.run for case in audit.cases if case.by_person} <= early
    singles = [ask for ask in asks if len(ask.questions) == 1]
    failures = [not audit.cases_of[ask.item][0].passed for ask in singles]
    assert 0.2 < sum(failures) / len(failures) < 0.75
    assert len(list(groupby(ask.questions for ask in singles))) < 0.9 * len(singles)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_rater_who_does_not_read_is_set_aside_and_a_severe_one_is_kept(seed):
    own, raters, _ = simulated(seed, careless=1)
    assert own.findings().panel.set_aside == [one.name for one in raters if one.careless]


@pytest.mark.parametrize("odd", ["steady lean", "bad judge"])
def test_nobody_is_set_aside_for_a_steady_lean_or_for_differing_from_a_bad_judge(odd):
    luck = random.Random(0)
    truth = [{q: luck.randrange(top) for q, top in TOPS.items()} for _ in range(60)]
    judged = luck.sample(truth, 60) if odd == "bad judge" else truth
    audit = audit_of([replace(case_of(str(n)), judged=one) for n, one in enumerate(judged)])
    for n, levels in enumerate(truth):
        for question, level in levels.items():
            lean = odd == "steady lean" and n % 3 == 0
            audit.vote(str(n), question, "ABC"[n % 3], level + lean)
    assert screen([audit]) == []
