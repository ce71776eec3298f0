"""Add to an open audit: runs that finish later, disputed sentences that recur, and time."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from annotation.core.data import content_hash
from annotation.core.errors import InputError
from annotation.core.prose import Span, sentences_by_line
from annotation.people.shares import allot
from annotation.rating.audit.planning import reach
from annotation.rating.audit.settling import Audit, Case
from annotation.rating.audit.stored import RoundAudit, layouts
from annotation.rating.design import Design, choose_scenario, plan_round, texts_to_draw
from annotation.rating.doubts import DoubtfulLine, undecided
from annotation.rating.passages import key_of
from annotation.rating.rounds import prepare_round
from annotation.rating.timing import expected_seconds
from annotation.study import Study
from annotation.study.people import PERSON, kind_of
from annotation.study.rounds import Audited, Entry, Round
from annotation.study.runs import Run

#: A share is changed only once the need is this many times as large.
_WIDER = 1.05

#: By study, how its runs and rounds stood when every open audit last had all of them.
_caught_up: dict[str, object] = {}


def admit_later_runs(study: Study) -> None:
    """Add each finished run that no audit has to the latest open audit that would take it.

    A run with a line in doubt waits until a researcher has decided it.
    """
    audits = [one for one in study.rounds.all() if one.staffing.audit]
    latest = [one for one in reversed(audits) if not one.closed_at]
    state = study.runs.progress(), [(one.id, len(one.staffing.frame)) for one in latest]
    if not latest or _caught_up.get(study.id) == state:
        return
    had = {run for one in audits for run in one.staffing.frame}
    for round_ in latest:
        given = round_.staffing.sampling or {}
        design = Design.checked({key: given[key] for key in given.keys() & Design.model_fields})
        later = [
            run.id
            for run in _outside(study, round_.scenario, had)
            if not design.runs and run.player in (design.players or [run.player])
        ]
        had.update(later)
        _, held = _in_doubt(study, round_.scenario, later)
        if later := [run for run in later if run not in held]:
            _admit(study, round_, design.model_copy(update={"runs": tuple(later)}))
    _caught_up[study.id] = state


def waiting(study: Study) -> tuple[list[DoubtfulLine], int]:
    """Return the undecided lines that keep later runs out of audits, and count those runs."""
    audits = [one for one in study.rounds.all() if one.staffing.audit]
    had = {run for one in audits for run in one.staffing.frame}
    lines, runs = list[DoubtfulLine](), 0
    for scenario in dict.fromkeys(one.scenario for one in audits):
        found, held = _in_doubt(study, scenario, [one.id for one in _outside(study, scenario, had)])
        lines, runs = lines + found, runs + len(held)
    return lines, runs


def _outside(study: Study, scenario: str, had: Collection[str]) -> Iterator[Run]:
    """Find the finished runs whose result rests on scores, but for those that audits `had`."""
    for run in study.runs.all():
        if run.finished_at and run.scenario == scenario and run.id not in had:
            loaded = study.snapshots.scenario(run.scenario_hash)
            if loaded.settles(run.terms.version, run.terms.seed):
                yield run


def _in_doubt(
    study: Study, scenario: str, runs: Sequence[str]
) -> tuple[list[DoubtfulLine], set[str]]:
    """Give the undecided lines of these runs' final texts, and the runs that have any."""
    if not runs:
        return [], set()
    texts = [o.blinded for o in texts_to_draw(study, scenario, runs) if o.final and not o.moot]
    found = undecided(study, choose_scenario(study, scenario), texts)
    held = {text for one in found for text, _ in one.places}
    return found, {str(one.stored.run) for one in texts if one.stored.text_id in held}


def _admit(study: Study, round_: Round, design: Design) -> None:
    """Add the design's runs to an open audit, if any of them can be audited."""
    # It is refused if they are all excluded, or fail whatever they score.
    with suppress(InputError):
        again = {"scenario": round_.scenario, "players": (), "practice": False}
        store = prepare_round(study, plan_round(study, design.model_copy(update=again)), round_)
        with study.writing():
            # Another rater's visit may have added them meanwhile.
            if study.rounds.get(round_.id).staffing.frame == round_.staffing.frame:
                store()


def widen_shares(study: Study, drawn: Sequence[RoundAudit]) -> None:
    """Raise each rater's share of time, up to the limit, in audits that now need more work."""
    for sample in (one for one in drawn if one.audit.has_room):
        round_, left = study.rounds.get(sample.round), reach(sample.audit, 0)[1]
        tasks = [t for t in study.tasks.of_round(round_.id) if t.asking.purpose == "independent"]
        done = sum(task.expected_seconds for task in tasks if task.state == "done")
        raters = max(round_.staffing.raters, len({task.asking.rater for task in tasks}))
        if round_.closed_at or not left:
            continue
        with study.writing():
            staffing = study.rounds.get(round_.id).staffing
            if (plan := staffing.audit) and (done + left) / raters > _WIDER * plan.seconds:
                seconds = min(plan.most, (done + left) / raters)
                wider = {
                    "audit": plan.model_copy(update={"seconds": seconds}),
                    "minutes": (staffing.minutes or 0) + (seconds - plan.seconds) / 60,
                }
                study.rounds.restaff(round_.id, staffing.model_copy(update=wider))
                allot(study)


def put_to_the_panel(study: Study, drawn: Sequence[RoundAudit]) -> bool:
    """Make an item of each disputed sentence that several runs share, and say if there was any."""
    rounds, added = study.rounds.all(), False
    laid, open_ones = (
        layouts(study, rounds)[0],
        {one.id: one for one in rounds if not one.closed_at},
    )
    for sample in (one for one in drawn if one.round in open_ones and not one.audit.in_full):
        audit, layout = sample.audit, laid[sample.round]
        if study.snapshots.scenario(open_ones[sample.round].scenario_hash).game.rates_wholes:
            continue
        scales = study.snapshots.rubric(open_ones[sample.round].rubric_id).scale_ids
        for question, words in dict.fromkeys(_disputed(study, audit, scales)):
            having = layout.having(study, words)
            runs = {case.run for case, _ in having}
            asked = any(
                ask.questions == (question,) and own == runs for ask, own in audit.recurring.items()
            )
            if len(runs) > 1 and not asked:
                added |= _add(study, sample.round, question, having)
    return added


def objections(audit: Audit, cases: Sequence[Case]) -> Iterator[tuple[Case, str, str, bool]]:
    """Yield each rater's answer that goes against a judge's outcome which is not yet upheld.

    Each is a case, a question, a rater, and whether the rater's level is above the judge's.
    """
    for case in (case for case in cases if any(map(audit.is_dealt, case.items))):
        reading = audit.reading(case)
        if reading.contested and reading.outcome != case.passed:
            for item in case.items:
                for question in case.questions:
                    for rater, value in audit.votes(item, question).items():
                        if value is not None and case.outcome({question: value}) != case.passed:
                            yield case, question, rater, value > case.judged[question]


def _disputed(study: Study, audit: Audit, scales: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each objection's question and the sentence quoted by whichever side scored higher."""
    found = [one for one in objections(audit, audit.cases) if one[1] in scales]
    items = study.items.several(item for case, *_ in found for item in case.items)
    names = {question.hash: question.id for question in study.snapshots.questions()}
    quotes = {
        (one.item, names[one.question], rater if kind_of(rater) == PERSON else ""): quote
        for one in study.ratings.of_items(items)
        for rater, quote in [(one.asking.rater, one.answer.quote)]
        if quote
    }
    for case, question, rater, higher in found:
        for item in case.items:
            if quote := quotes.get((item, question, rater if higher else "")):
                body = items[item].body
                spans = [s for s in sentences_by_line(body) if s[0] < quote[1] and quote[0] < s[1]]
                if len(spans) == 1:
                    yield question, body[slice(*spans[0])]


def _add(study: Study, number: int, question: str, having: Sequence[tuple[Case, Span]]) -> bool:
    """Add a shared sentence to a round as an item, and say whether it was added.

    It is cut from the first text in which it is not an item of this round already.
    """
    with study.writing():
        entries = {entry.item: entry for entry in study.rounds.entries(number)}
        for case, span in having:
            whole = study.items.get(case.item)
            words = whole.body[slice(*span)]
            own = Audited(key=content_hash([question, key_of(words)]), recurs=True)
            if any(entry.audit == own for entry in entries.values()):
                return False
            if (item := study.items.cut(whole.text_id, *span)).id not in entries:
                entry = Entry(
                    item.id, "passage", (question,), expected_seconds(words, 1), audit=own
                )
                study.rounds.extend(number, [entry])
                return True
    return False
