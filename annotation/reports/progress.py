"""Where a study stands, step by step, and what to do next. It replays no run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from annotation.baseline.protocol import releases
from annotation.baseline.standing import standings
from annotation.judges import is_practice_grade
from annotation.rating.rounds import standing
from annotation.reports.wording import count, is_script, listed
from annotation.study import Study
from annotation.study.people import PERSON, Role, kind_of
from annotation.study.runs import Run

State = Literal["Not begun", "To do", "Waiting", "Done", "Ready", "Later"]


@dataclass(frozen=True)
class Step:
    title: str
    state: State
    words: str
    #: The page for it, and what to do there.
    page: str
    action: str


def progress(study: Study) -> list[Step]:
    runs = study.runs.all()
    people = _people(study)
    rating, judging = _panel(study, runs)
    finished = any(run.finished_at for run in runs)
    report = Step(
        "Publish",
        "Ready" if finished else "Later",
        "The report has the results, charts and methods."
        if finished
        else "It needs a finished run.",
        "results",
        "See the results",
    )
    return [_models(runs), people, _debriefs(study, people), rating, judging, report]


def next_step(steps: Sequence[Step]) -> Step:
    """A study need not take every step, so one is passed over once a later one has begun."""
    begun = max((n for n, s in enumerate(steps) if s.state in {"Waiting", "Done"}), default=-1)
    due = (
        s
        for n, s in enumerate(steps)
        if s.state == "To do" or (s.state == "Not begun" and n > begun)
    )
    waiting = (step for step in steps if step.state == "Waiting")
    ready = (step for step in steps if step.state == "Ready")
    return next(due, None) or next(waiting, None) or next(ready, steps[0])


def _models(runs: Sequence[Run]) -> Step:
    step = Step("Run the models", "Not begun", "No model has played.", "batches", "Start a batch")
    played = [run for run in runs if not run.by_person]
    scripted = sum(is_script(run.player) for run in played if run.finished_at)
    own = [run for run in played if not is_script(run.player)]
    aside = f" Scripts have finished {count(scripted, 'run')}." if scripted else ""
    if not own:
        return replace(step, words=step.words + aside)
    done, failed = (sum(bool(getattr(r, key)) for r in own) for key in ("finished_at", "failure"))
    words = f"Models have finished {count(done, 'run')} of {len(own):,}.{aside}"
    if failed:
        words += f" {count(failed, 'run')} failed, and the same batch tries those again."
        return replace(step, state="To do", words=words, action="Go on with the batch")
    return replace(
        step, state="Done" if done == len(own) else "Waiting", words=words, action="See the batches"
    )


def _people(study: Study) -> Step:
    step = Step(
        "Seat the practitioners",
        "Not begun",
        "Nobody is invited to chair.",
        "people",
        "Invite a chair",
    )
    found = standings(study).values()
    invited = _invited(study, Role.CHAIR)
    if not (invited or found):
        return step
    totals = Counter(one.status for one in found)
    awaited = len(invited - {one.person for one in found})
    words = (
        f"Runs that count: {totals['counts']}. In progress: {totals['in_progress']}. "
        f"Left out: {len(found) - totals['counts'] - totals['in_progress']}. "
        f"Invited and yet to start: {awaited}."
    )
    state: State = "Waiting" if awaited or totals["in_progress"] else "Done"
    return Step(step.title, state, words, "baseline", "See who has chaired")


def _debriefs(study: Study, people: Step) -> Step:
    known = releases(study)
    step = Step(
        "Release the debriefs",
        "Later",
        "They wait until every chair has finished.",
        "baseline",
        "Release them",
    )
    if held := [family for family, released in known.items() if not released]:
        words = f"Every chair has finished, and the debriefs of {listed(held)} are held back."
        return replace(step, state="To do", words=words) if people.state == "Done" else step
    return (
        replace(step, state="Done", words="They are released.", action="Hold them back")
        if known
        else step
    )


def _panel(study: Study, runs: Sequence[Run]) -> tuple[Step, Step]:
    rounds = [standing(study, one) for one in study.rounds.all() if one.kind == "sample"]
    rated = any(kind_of(rater) == PERSON for rater in study.ratings.counts())
    items, complete = sum(one.items for one in rounds), sum(one.complete for one in rounds)
    raters, words = (
        len(_invited(study, Role.RATER)),
        f"Items with all their raters: {complete:,} of {items:,}.",
    )
    unfinished = [one for one in rounds if not one.round.closed_at and one.complete < one.items]
    needed = max((one.round.staffing.per_item for one in unfinished), default=0)
    rating = Step(
        "Have the panel rate",
        "Waiting" if unfinished else "Done",
        words,
        "rounds",
        "See the rounds",
    )
    if raters < needed:
        words += f" Each needs {count(needed, 'rater')}, and {raters} can sign in."
        rating = replace(rating, state="To do", words=words, page="people", action="Invite raters")
    elif not rounds and rated:
        rating = replace(rating, words="The ratings were imported.")
    elif not rounds:
        some = any(run.finished_at for run in runs) or any(
            map(study.items.count_imported, study.snapshots.latest())
        )
        words = "No round is open yet." if some else "It needs a finished run, or imported texts."
        rating = replace(
            rating, state="Not begun" if some else "Later", words=words, action="Open a round"
        )
    judges = {run.terms.judge for run in runs if run.terms.judge}
    words = "There are ratings to check the judge by." if rated else "It needs people's ratings."
    if judges and all(map(is_practice_grade, judges)):
        words += " So far the only judge is the practice-grade one."
    return rating, Step(
        "Check the judge", "Ready" if rated else "Later", words, "agreement", "See the verdict"
    )


def _invited(study: Study, role: Role) -> set[str]:
    return {i.pseudonym for i in study.people.invitations() if (i.role, i.state) == (role, "live")}
