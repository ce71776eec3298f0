"""A study's stored rounds as audits: their runs in one order, with the panel's answers to them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from annotation.core.prose import Span, sentences_by_line
from annotation.play import driver
from annotation.play.scoring import as_played
from annotation.rating.audit.lineup import Draw, places
from annotation.rating.audit.screening import screen
from annotation.rating.audit.settling import Ask, Audit, Case, Reading, State
from annotation.rating.passages import key_of
from annotation.rating.timing import SECONDS_A_QUESTION
from annotation.study import Study
from annotation.study.people import PERSON, kind_of
from annotation.study.rounds import Entered, Round

#: The stratum of the runs that count toward the human baseline.
BASELINE = "person"
#: In the name of a stratum of runs that joined an audit after it opened.
LATER = " after "

#: How many studies' layouts are kept.
_KEPT = 4


@dataclass(frozen=True)
class RoundAudit:
    """One round's drawn runs, with the state of its audit."""

    round: int
    audit: Audit
    #: All that it could have drawn, and those of them that joined it after it opened.
    frame: Collection[str]
    later: Collection[str]
    #: The passes that another judge, or one of the judge's own samples, would fail.
    doubtful: Collection[str]
    #: Of every run that any round could have drawn, its place in the study's random order.
    places: Mapping[str, float]


@dataclass
class RoundLayout:
    """The parts of a round that no answer changes: its draw, its cases and its entries."""

    draw: Draw
    cases: list[Case]
    entries: dict[str, Entered]
    #: By item, the first one that must get the same answers.
    same: dict[str, str]
    _sentences: dict[str, list[tuple[Case, Span]]] = field(default_factory=dict)

    def having(self, study: Study, words: str) -> list[tuple[Case, Span]]:
        """Find each run whose text has this sentence, and where."""
        if not self._sentences:
            texts, found = study.items.several(case.item for case in self.cases), defaultdict(list)
            for case in self.cases:
                body = texts[case.item].body
                for span in sentences_by_line(body):
                    found[key_of(body[slice(*span)])].append((case, span))
            self._sentences = dict(found)
        return self._sentences.get(key_of(words), [])


_layouts: dict[object, tuple[dict[int, RoundLayout], dict[str, float]]] = {}


def layouts(
    study: Study, rounds: Sequence[Round]
) -> tuple[dict[int, RoundLayout], dict[str, float]]:
    """Return the cached layout of each round that drew runs, and each run's place in the order."""
    drawn = {one.id: (one, study.rounds.entries(one.id)) for one in rounds if one.staffing.frame}
    key = (study.id, *((n, len(own), own and own[-1].item) for n, (_, own) in drawn.items()))
    if (kept := _layouts.get(str(key))) is None:
        found = {n: _layout(study, *each) for n, each in drawn.items()}
        order = places([one.draw for one in found.values()])
        for one in found.values():
            one.cases.sort(key=lambda case: order[case.run])
        if len(_layouts) >= _KEPT:
            _layouts.clear()
        kept = _layouts[str(key)] = found, order
    return kept


def samples(study: Study, held_since: str = "") -> list[RoundAudit]:
    """Give each round that drew any run whose result rests on scores, with its answers.

    A task that was last seen before `held_since` no longer keeps others from its item.
    """
    rounds, found = study.rounds.all(), []
    laid, order = layouts(study, rounds)
    for round_ in (one for one in rounds if one.id in laid and laid[one.id].cases):
        plan, audit = round_.staffing.audit, _audit(study, round_, laid[round_.id], held_since)
        doubts = zip(round_.staffing.frame, plan.doubtful, strict=True) if plan else ()
        strata, doubtful = laid[round_.id].draw.strata, {run for run, doubt in doubts if doubt}
        later = {run for run, stratum in strata.items() if LATER in stratum}
        found.append(RoundAudit(round_.id, audit, strata, later, doubtful, order))
    screen(one.audit for one in found)
    return found


def readings(found: Iterable[RoundAudit]) -> dict[str, tuple[Case, Reading]]:
    """Give each run's reading, from the round that has got furthest with it."""
    return {run: (case, audit.reading(case)) for run, (audit, case) in furthest(found).items()}


def furthest(found: Iterable[RoundAudit]) -> dict[str, tuple[Audit, Case]]:
    """Give each run's case in the round that has got furthest with it, or else in the latest."""
    order = get_args(State)
    everything = ((one.audit, case) for one in found for case in one.audit.cases)
    ranked = sorted(everything, key=lambda pair: order.index(pair[0].reading(pair[1]).state))
    return {case.run: (audit, case) for audit, case in ranked}


def _layout(study: Study, round_: Round, entries: Sequence[Entered]) -> RoundLayout:
    staffing, plan = round_.staffing, round_.staffing.audit
    entries = [entry for entry in entries if entry.part in {"whole", "passage"}]
    firsts: dict[str, str] = {}
    same = {e.item: firsts.setdefault(e.audit.key, e.item) if e.audit else e.item for e in entries}
    names = plan.strata if plan else [""] * len(staffing.frame)
    strata = dict(zip(staffing.frame, names, strict=True))
    cases = _audited(study, entries, same, strata) if plan else _drawn(study, entries)
    questions = study.snapshots.rubric(round_.rubric_id).questions
    cases = [case for case in cases if set(case.questions) <= questions.keys()]
    order = staffing.frame if plan else [case.run for case in cases]
    draw = Draw(strata, order, (staffing.sampling or {}).get("seed", 0))
    return RoundLayout(draw, cases, {entry.item: entry for entry in entries}, same)


def _audited(
    study: Study, entries: Sequence[Entered], same: dict[str, str], strata: dict[str, str]
) -> list[Case]:
    """Rebuild an audit's cases from its stored entries."""
    cases = []
    for entry in entries:
        if entry.part == "whole" and entry.run and (own := entry.audit):
            loaded = study.snapshots.scenario(own.scenario_hash)
            if settles := loaded.settles(own.version, own.seed):
                item, author = same[entry.item], str(entry.author)
                opening = own.opening and Ask(same[own.opening[0]], own.opening[1])
                cases.append(
                    Case(
                        entry.run,
                        item,
                        entry.questions,
                        own.judged,
                        settles,
                        opening,
                        own.twice,
                        by_person=strata[entry.run].startswith(BASELINE),
                        player="" if kind_of(author) == PERSON else author,
                        source=entry.source,
                    )
                )
    return cases


def _drawn(study: Study, entries: Sequence[Entered]) -> list[Case]:
    """Build the cases of a round that is no audit, sorted by their random item ids.

    They were stored player by player, which is no random order.
    """
    items = study.items.several(e.item for e in entries if e.part == "whole" and e.run)
    runs = {item.id: study.runs.get(str(item.run)) for item in items.values()}
    scores, cases = driver.scores_of(study, list(map(as_played, runs.values()))), []
    for item, run in sorted(runs.items()):
        loaded = study.snapshots.scenario(run.scenario_hash)
        if settles := loaded.settles(run.terms.version, run.terms.seed):
            score = scores[as_played(run)]
            if score["measures"][loaded.game.reported[0].name] is None:
                continue  # No judge has scored it.
            judged = score["ratings"][items[item].key]
            asked = tuple(q for q in loaded.deciding([run.terms.version]) if q in judged)
            cases.append(Case(run.id, item, asked, judged, settles))
    return cases


def _audit(study: Study, round_: Round, layout: RoundLayout, held_since: str) -> Audit:
    """Rebuild a round's audit from its stored tasks and answers."""
    staffing, entries, same = round_.staffing, layout.entries, layout.same
    tops = study.snapshots.rubric(round_.rubric_id).tops
    seconds = {key: e.seconds - SECONDS_A_QUESTION * len(e.questions) for key, e in entries.items()}
    audit = Audit(layout.cases, tops, seconds, staffing.per_item, in_full=staffing.audit is None)
    audit.has_room = bool(staffing.audit and staffing.audit.seconds < staffing.audit.most)
    recurring = (key for key, entry in entries.items() if entry.audit and entry.audit.recurs)
    for item in study.items.several(recurring).values():
        runs = {case.run for case, _ in layout.having(study, item.body[item.start : item.stop])}
        audit.put_to_all(Ask(item.id, entries[item.id].questions), seconds[item.id], runs)
    for entry in (one for one in entries.values() if kind_of(one.author or "") == PERSON):
        audit.bar(same[entry.item], str(entry.author))
    for task in study.tasks.with_purpose("independent"):
        if task.item in same:
            ask, rater = Ask(same[task.item], task.questions), task.asking.rater
            audit.meet(ask.item, rater)
            if task.round == round_.id:
                audit.give(ask, rater, held=task.state == "held" and task.seen_at >= held_since)
            if task.round == round_.id and task.state in {"skipped", "returned"}:
                audit.bar(ask.item, rater, skipped=task.state == "skipped")
    _add_votes(study, round_, audit, same)
    return audit


def _add_votes(study: Study, round_: Round, audit: Audit, same: dict[str, str]) -> None:
    """Add the answers. Of a question's wordings, the latest that was answered on a text stands."""
    ages = {q.hash: (age, q.id) for age, q in enumerate(study.snapshots.questions())}
    given: dict[tuple[str, str], list[tuple[int, str, int | None]]] = defaultdict(list)
    for item, wording, rater, value in study.ratings.votes(round_.id, people=True):
        if item in same:
            age, question = ages[wording]
            given[same[item], question].append((age, rater, value))
    for (item, question), votes in given.items():
        latest = max(age for age, _, _ in votes)
        for age, rater, value in votes:
            if age == latest:
                audit.vote(item, question, rater, value)
            else:
                audit.give(Ask(item, (question,)), rater, held=False)
