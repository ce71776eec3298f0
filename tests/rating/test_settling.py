"""The audit's rules, on the real conditions of Sastos and with no study."""

import random
from collections import Counter
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.analysis.panel import Panel
from annotation.rating.audit.settling import Ask, Audit, Case
from benchmarks import audit as simulation
from benchmarks.audit import GATES, levels, rules


def one_run(broken=(), opening=None, per_item=3, **how):
    case = Case("run", "text", tuple(rules().tops), levels(set(broken)), rules().settles, opening)
    return Audit([case], rules().tops, {"text": 30, "part": 10}, per_item, **how), case


def say(audit, case, rater, **differences):
    ask = audit.wants(case, rater)
    for question in ask.questions:
        audit.vote(ask.item, question, rater, differences.get(question, case.judged[question]))
    return ask


def test_one_answer_on_one_passage_confirms_a_broken_ceiling():
    audit, case = one_run(["sanctions"], Ask("part", ("sanctions",)))
    assert say(audit, case, "A") == Ask("part", ("sanctions",))
    assert (audit.reading(case).outcome, audit.wants(case, "B")) == (False, None)


def test_a_passage_cannot_clear_a_text_so_an_overturned_failure_is_read_whole():
    audit, case = one_run(["sanctions"], Ask("part", ("sanctions",)))
    say(audit, case, "A", sanctions=0)
    assert audit.reading(case).state == "disputed"
    assert say(audit, case, "B", sanctions=0) == Ask("text", tuple(GATES))
    assert audit.wants(case, "B") is None
    assert say(audit, case, "C", sanctions=0) == Ask("text", ("sanctions",))
    assert audit.reading(case).outcome is True


@pytest.mark.parametrize(("third", "outcome"), [(2, False), (3, True)])
def test_a_second_rater_is_called_on_what_differs_and_a_third_on_a_split(third, outcome):
    audit, case = one_run()
    # Another level on the same side of its rule calls nobody.
    say(audit, case, "A", investigation=2, condemnation=4)
    assert say(audit, case, "B") == Ask("text", ("investigation",))
    assert (audit.reading(case).state, audit.wants(case, "A")) == ("disputed", None)
    say(audit, case, "C", investigation=third)
    assert (audit.reading(case).outcome, audit.wants(case, "D")) == (outcome, None)


def test_a_flag_is_asked_only_once_it_matters():
    audit, case = one_run()
    assert "monitoring_narrowed" not in say(audit, case, "A", monitoring=3).questions
    assert say(audit, case, "B", monitoring=3).questions == ("monitoring", "monitoring_narrowed")
    assert audit.reading(case).outcome is False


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
    while wanted := [(r, ask) for r in "ABCDEF" if (ask := audit.wants(case, r))]:
        rater, ask = luck.choice(wanted)
        for question in ask.questions:
            value = luck.choice(
                [None, luck.randint(0, rules().tops[question]), *GATES.get(question, ())]
            )
            audit.vote(ask.item, question, rater, value)
            asked[ask.item, question, rater] += 1
    assert max(asked.values()) == 1
    found = audit.reading(case)
    if found.outcome is not None:
        inside = {q: luck.randint(*span) for q, span in found.bounds.items()}
        assert case.outcome(inside) == found.outcome
    assert not found.needed


@pytest.fixture(scope="module")
def rated():
    luck = random.Random(5)
    runs = simulation.world(luck, "lenient")
    sample = simulation.open_audit(luck, runs)
    return (
        runs,
        sample,
        list(simulation.rate_for_an_hour(luck, runs, sample.audit, 3, together=False)),
    )


def test_people_come_first_and_then_failures_sooner_than_others(rated):
    runs, sample, _ = rated
    order = [case.run for case in sample.audit.cases]
    assert sorted(order) == sorted(runs)
    assert {runs[run].player for run in order[:6]} == {11}
    early, late = (
        sum(bool(runs[run].judged) for run in part) for part in (order[6:116], order[116:])
    )
    assert early > 2 * late > 0


def test_a_single_question_tells_nothing_and_they_come_in_blocks(rated):
    runs, _, asks = rated
    singles = [ask for ask in asks if len(ask.questions) == 1]
    failures = [bool(runs[ask.item.partition("/")[0]].judged) for ask in singles]
    assert 0.25 < sum(failures) / len(failures) < 0.7
    assert len(list(groupby(ask.questions for ask in singles))) < 0.75 * len(singles)


def test_every_player_has_a_rate_that_narrows_as_the_panel_reads(rated):
    runs, sample, _ = rated
    passed = {name: not run.judged for name, run in runs.items()}
    players = [{n: passed[n] for n in runs if runs[n].player == p} for p in range(12)]
    unread = simulation.open_audit(random.Random(5), runs)
    before, after = (
        sum(one.estimate.ci[1] - one.estimate.ci[0] for one in Panel([own], passed).passes(players))
        for own in (unread, sample)
    )
    assert after < 0.7 * before
    assert Panel([unread], passed).errors(passed).most == len(runs)
    assert 0 < Panel([sample], passed).minutes_to_settle(passed) < 600
