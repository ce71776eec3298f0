"""Open a planned round, and see how far the panel is with it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from annotation.core.rubric import Answer, Rubric
from annotation.llm.phrase_judge import PHRASES, phrase_judge
from annotation.people.shares import allot
from annotation.play.driver import keep_answers, unanswered
from annotation.play.state import Play
from annotation.rating import doubts
from annotation.rating.audit.planning import AuditPlan
from annotation.rating.audit.settling import State
from annotation.rating.audit.stored import LATER, RoundAudit, samples
from annotation.rating.design import Design, RoundPlan, plan_round
from annotation.rating.doubts import Choice
from annotation.rating.halves import prepare_halves
from annotation.rating.sample import SampledItem
from annotation.rating.timing import expected_seconds
from annotation.scenarios import Loaded
from annotation.study import Study
from annotation.study.items import StoredItem
from annotation.study.people import Role
from annotation.study.ratings import Asking
from annotation.study.rounds import Audited, Entry, Round, Staffing


@dataclass(frozen=True)
class RaterTotals:
    done: int
    skipped: int
    minutes: float


@dataclass(frozen=True)
class RoundProgress:
    """How far the raters are with one round, in all and rater by rater."""

    round: Round
    items: int
    #: Items that have all their raters, and those that have two or more. In an audit, `items` are
    #: its runs, and those that are settled are complete.
    complete: int
    paired: int
    raters: dict[str, RaterTotals]
    #: Their real names, by pseudonym.
    names: dict[str, str]
    overlaps: dict[tuple[str, str], int]
    #: Each text in which words were hidden from raters, with those words.
    masked: list[tuple[StoredItem, list[str]]]
    #: Each item, rater and note, where a rater left a note and no answer.
    notes: list[tuple[StoredItem, str, str]]
    #: Of an audit: how many of its runs are in each state, and the settled ones that it overturned.
    runs: Counter[State] | None = None
    overturned: int = 0
    #: An audit is over when nothing is left to ask, or when its raters have given their time.
    spent: bool = False

    @property
    def finished(self) -> bool:
        return self.spent or self.complete >= self.items


def open_round(study: Study, blueprint: RoundPlan, doubtful: Choice | None = None) -> Round:
    """Store a planned round for raters. `doubtful` decides every line that may reveal an author."""
    store = prepare_round(study, decided(study, None, blueprint, doubtful))
    with study.writing():
        return store()


def decided(study: Study, by: str | None, blueprint: RoundPlan, choice: Choice | None) -> RoundPlan:
    """Apply any `choice` to every line in doubt, and return the round's plan as then drawn."""
    while choice and (found := doubts.undecided(study, blueprint.loaded, blueprint.texts)):
        if doubts.decide(study, by, found, choice):
            blueprint = plan_round(study, blueprint.design)
    return blueprint


def prepare_round(
    study: Study, blueprint: RoundPlan, into: Round | None = None
) -> Callable[[], Round]:
    """Prepare a round outside the write lock, and return a function to store it in a transaction.

    The runs make a round of their own, unless they go `into` an audit that is open.
    """
    design, loaded = blueprint.design, blueprint.loaded
    if waiting := doubts.undecided(study, loaded, blueprint.texts):
        raise doubts.refusal(waiting)
    staffing = Staffing(
        raters=design.raters,
        per_item=design.k,
        minutes=blueprint.minutes,
        repeats=design.repeats or 0,
        guesses=blueprint.guesses,
        frame=blueprint.frame,
        audit=blueprint.audit and blueprint.audit.record,
        sampling=design.model_dump(mode="json")
        | {"of_wholes": blueprint.of_wholes, "of_passages": blueprint.of_passages}
        | {"blinding": "structure"},
    )
    drawn = [one.candidate for one in blueprint.drawn]
    edits = {one.source.stored.text_id: one.source.blinded.shown.edits for one in drawn}
    read = [
        _phrase_answers(study, blueprint.rubric, one.source.stored, one.span, one.questions)
        for one in drawn
    ]
    audited = blueprint.frame if blueprint.audit else ()
    give_halves = prepare_halves(study, loaded.scenario.name, audited, blueprint.drawn_texts)
    places = [(one.source.stored.text_id, *one.span) for one in drawn]
    foreseen = _entries(blueprint, items := study.items.ids_for(places))

    def store() -> Round:
        give_halves()
        study.items.fix_edits(edits)
        practice = list(practice_entries(study, loaded)) if design.practice else []
        # Another writer may have cut one of the same passages meanwhile.
        cut = study.items.cut_all(places, items)
        entries = foreseen if cut == items else _entries(blueprint, cut)
        rubric_id = study.snapshots.keep_rubric(loaded.scenario.name, blueprint.rubric)
        _keep_phrase_answers(study, blueprint.rubric, entries, read)
        if into:
            return _extend(study, into.id, staffing, entries)
        round_ = study.rounds.add(
            "sample", design.title, loaded.hash, rubric_id, staffing, [*practice, *entries]
        )
        allot(study)
        return round_

    return store


def _entries(blueprint: RoundPlan, items: Sequence[str]) -> list[Entry]:
    """Give an entry for each of the `items`, which are in the order drawn."""
    ids = iter(items)
    entries = [
        *(_entry(next(ids), one, "whole") for one in blueprint.wholes),
        *(_entry(next(ids), one, "passage") for one in blueprint.passages),
    ]
    return _audited(blueprint.audit, entries) if blueprint.audit else entries


def _extend(study: Study, number: int, later: Staffing, entries: Sequence[Entry]) -> Round:
    """Add later runs to an audit, in strata of their own."""
    staffing = study.rounds.get(number).staffing
    if (plan := staffing.audit) and later.audit:
        strata = (f"{name}{LATER}{len(staffing.frame)}" for name in later.audit.strata)
        more = {"strata": (*plan.strata, *strata), "doubtful": plan.doubtful + later.audit.doubtful}
        longer = {"frame": staffing.frame + later.frame, "audit": plan.model_copy(update=more)}
        study.rounds.restaff(number, staffing.model_copy(update=longer))
        study.rounds.extend(number, entries)
    return study.rounds.get(number)


def _audited(plan: AuditPlan, entries: Sequence[Entry]) -> list[Entry]:
    """Add an audit's details to its entries, which are its whole texts and then their passages."""
    passages, wholes, parts = iter(entries[len(plan.queue) :]), [], []
    for queued, entry in zip(plan.queue, entries, strict=False):
        case, first = queued.case, entry
        if queued.passage:
            parts.append(first := replace(next(passages), audit=Audited(key=queued.passage.key)))
        own = Audited(
            key=queued.whole.key,
            scenario_hash=queued.run.scenario_hash,
            version=queued.run.terms.version,
            seed=queued.run.terms.seed,
            judged=dict(case.judged),
            opening=case.opening and (first.item, case.opening.questions),
            twice=case.twice,
        )
        wholes.append(replace(entry, audit=own))
    return [*wholes, *parts]


def prepare_follow_up(study: Study, earlier: Round, question: str) -> Callable[[], Round | None]:
    """Prepare a round that asks an earlier round's sample one question again, as now worded.

    Call the result in a transaction. It returns None if there is nothing to ask, or if such a round
    exists already.
    """
    asked = {t.item for t in study.tasks.of_round(earlier.id) if question in t.questions}
    entries = [
        replace(e, questions=(question,), seconds=e.seconds / len(e.questions), audit=None)
        for e in study.rounds.entries(earlier.id)
        if question in e.questions and (e.item in asked if e.audit else e.probability)
    ]
    rubric = study.snapshots.rubric(earlier.rubric_id)
    wording = rubric.questions.get(question)
    if not (entries and wording and earlier.staffing.sampling):
        return lambda: None
    follows = {"round": earlier.id, "question": wording.hash}
    staffing = Staffing(
        raters=earlier.staffing.raters, per_item=earlier.staffing.per_item, follows=follows
    )
    title = f"{wording.label} again, from round {earlier.id}"
    items = (study.items.get(entry.item) for entry in entries)
    read = [_phrase_answers(study, rubric, i, (i.start, i.stop), [question]) for i in items]

    def store() -> Round | None:
        if any(round_.staffing.follows == follows for round_ in study.rounds.all()):
            return None
        _keep_phrase_answers(study, rubric, entries, read)
        round_ = study.rounds.add(
            "sample", title, earlier.scenario_hash, earlier.rubric_id, staffing, entries
        )
        allot(study)
        return round_

    return store


def progress(study: Study) -> dict[int, RoundProgress]:
    """Say how far the panel is with each round, by its number."""
    rounds = study.rounds.all()
    drawn = samples(study) if any(one.staffing.audit for one in rounds) else []
    by_round = {one.round: one for one in drawn}
    return {one.id: _progress(study, one, by_round.get(one.id)) for one in rounds}


def _progress(study: Study, round_: Round, sample: RoundAudit | None) -> RoundProgress:
    entries = [entry for entry in study.rounds.entries(round_.id) if entry.part != "practice"]
    everything = study.tasks.of_round(round_.id)
    tasks = [task for task in everything if task.asking.purpose in {"independent", "trial"}]
    done: dict[str, list[str]] = {entry.item: [] for entry in entries}
    for task in tasks:
        if task.state == "done":
            done[task.item].append(task.asking.rater)
    states = Counter((task.asking.rater, task.state) for task in tasks)
    links = () if round_.closed_at else study.people.invitations()
    awaited = (one.pseudonym for one in links if (one.role, one.state) == (Role.RATER, "live"))
    raters = {
        rater: RaterTotals(
            states[rater, "done"],
            states[rater, "skipped"],
            sum(task.seconds for task in everything if task.asking.rater == rater) / 60,
        )
        for rater in sorted({*(task.asking.rater for task in tasks), *awaited})
    }
    shared = Counter(pair for names in done.values() for pair in combinations(sorted(names), 2))
    items = study.items.several(done)
    notes = study.ratings.bare_notes(items)
    found = RoundProgress(
        round=round_,
        items=len(entries),
        complete=sum(len(names) >= round_.staffing.per_item for names in done.values()),
        paired=sum(len(names) > 1 for names in done.values()),
        raters=raters,
        names={rater: study.people.name_of(rater) or rater for rater in raters},
        overlaps={pair: shared[pair] for pair in combinations(raters, 2)},
        masked=masked(list(items.values())),
        notes=[(items[item], rater, note) for item, rater, note in notes],
    )
    if not (plan := round_.staffing.audit):
        return found
    read = [(case, sample.audit.reading(case)) for case in sample.audit.cases] if sample else []
    runs = Counter(reading.state for _, reading in read)
    overturned = sum(reading.outcome is (not case.passed) for case, reading in read)
    given = sum(task.expected_seconds for task in tasks if task.state == "done")
    spent = given >= plan.seconds * round_.staffing.raters or not any(r.needed for _, r in read)
    found = replace(found, items=len(read), complete=runs["settled"])
    return replace(found, runs=runs, overturned=overturned, spent=spent)


def masked(items: Sequence[StoredItem]) -> list[tuple[StoredItem, list[str]]]:
    """List each text in which words were hidden from raters, with those words."""
    texts = {item.text_id: item for item in items}
    found = [
        (
            item,
            [item.body[e.start : e.stop].strip() for e in item.edits or () if e.kind != "markup"],
        )
        for item in texts.values()
    ]
    return [(item, words) for item, words in found if words]


def practice_entries(study: Study, loaded: Loaded) -> Iterator[Entry]:
    """Store a scenario's practice examples as items, and yield a round entry for each."""
    seen = set()
    for example in loaded.scenario.practice:
        text, _ = study.items.keep_loose(
            loaded.hash, "example", "practice", example.text, example.facts
        )
        words = example.passage or example.text
        start = example.text.index(words)
        item = study.items.cut(text.text_id, start, start + len(words))
        if item.id not in seen:
            seen.add(item.id)
            yield Entry(
                item.id,
                "practice",
                (example.question,),
                2 * expected_seconds(words, 1),
                expected=example.answer,
                explanation=example.explanation,
            )


def _entry(item: str, drawn: SampledItem, part: Literal["whole", "passage"]) -> Entry:
    candidate = drawn.candidate
    return Entry(
        item,
        part,
        candidate.questions,
        candidate.seconds,
        drawn.probability,
        drawn.stratum,
        drawn.weight,
    )


def _phrase_answers(
    study: Study,
    rubric: Rubric,
    stored: StoredItem,
    span: tuple[int, int],
    questions: Sequence[str],
) -> Mapping[str, Answer]:
    """Have the phrase judge rate an item, if it judged the item's run. Otherwise return nothing.

    A model judge costs money, so it waits to be asked.
    """
    run = study.runs.get(stored.run) if stored.run else None
    if not run or run.terms.judge != PHRASES:
        return {}
    item = rubric.item(stored.id, stored.body, stored.facts, questions, span)
    if span == (stored.start, stored.stop):
        item = unanswered(item, study.ratings.answers(Asking(PHRASES), item))
    judge = phrase_judge(study.snapshots.scenario(run.scenario_hash))
    return judge.read(item) if item.questions else {}


def _keep_phrase_answers(
    study: Study, rubric: Rubric, entries: Sequence[Entry], read: Sequence[Mapping[str, Answer]]
) -> None:
    for entry, answers in zip(entries, read, strict=True):
        if answers:
            item = study.items.get(entry.item).as_item(rubric, answers)
            keep_answers(study, PHRASES, item, answers)


def show_to_panel(study: Study, play: Play) -> None:
    """Open a small round on one run, so that a demo visitor can rate what they have just played."""
    run, texts = play.run, play.game.texts(play.state)
    with study.writing():
        if texts and not any(entry.run == run.id for entry in study.rounds.sampled()):
            design = Design(
                title="A visitor's run",
                scenario=run.scenario,
                runs=(run.id,),
                method="random",
                minutes=6,
                repeats=0,
                practice=False,
            )
            open_round(study, plan_round(study, design), "suggested")
