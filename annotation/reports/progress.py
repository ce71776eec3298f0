"""Where a study stands, in the steps of `docs/running-a-study.md`, and what to do next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from annotation.analysis.shortfall import shortfalls
from annotation.core.prose import count, listed
from annotation.llm import providers
from annotation.llm.gateway import ATTEMPTS
from annotation.llm.judges import is_practice_grade
from annotation.llm.names import is_model, models_in
from annotation.people import consent
from annotation.people.baseline import releases, standings
from annotation.play.playing import Playing
from annotation.play.protocol import Frozen, Protocol, draft_of, in_force
from annotation.play.watching import watch
from annotation.questions.wording import is_script
from annotation.rating.audit_growth import waiting
from annotation.rating.rounds import progress as rounds_progress
from annotation.reports.latest import latest_agreement
from annotation.reports.roster import due_date, roster, shortfall_in_words
from annotation.scenarios import restore
from annotation.study import Study
from annotation.study.file import PURPOSE
from annotation.study.people import PERSON, Role, kind_of
from annotation.study.runs import Run
from annotation.study.store import day_in_words

State = Literal["Not begun", "Begun", "To do", "Waiting", "Rehearsed", "Done", "Ready", "Later"]

#: Past so many ratings, the verdict takes too long for a front page.
_QUICK = 20_000


@dataclass(frozen=True)
class NextStep:
    """One step of running a study, with its state and a link to what to do about it."""

    title: str
    state: State
    words: str
    #: What to do, and the page for it.
    action: str
    page: str


def progress(study: Study) -> list[NextStep]:
    """Return every step of running this study, in order, each with its present state."""
    runs, frozen = study.runs.all(), in_force(study)
    if study.is_for_outputs:
        return _of_outputs(study, runs)
    models, people = _models(study, frozen, runs), _people(study, frozen)
    panel = _panel(study, frozen, runs, [models, people])
    steps = [
        _setting_up(study, frozen),
        _planning(study),
        models,
        people,
        panel,
        _judge(study, panel),
    ]
    return [*steps, _publishing(runs, steps)]


def is_blank(study: Study) -> bool:
    """Say whether nothing yet shows what a study is for."""
    invited = any(one.role is not Role.RESEARCHER for one in study.people.invitations())
    begun = invited or study.snapshots.editions() or study.drafts.all() or study.protocols.all()
    return not (study.setting(PURPOSE) or begun or study.is_demo or draft_of(study) != Protocol())


def _of_outputs(study: Study, runs: Sequence[Run]) -> list[NextStep]:
    """Give the four steps of a study that checks a judge on imported outputs."""
    outputs, rubric = _outputs(study, runs), _rubric(study)
    panel = _panel(study, None, runs, [outputs])
    if panel.state == "Later" and not runs:
        panel = replace(panel, words="It needs the outputs, and their rubric.")
    elif not (study.is_rehearsal or consent.is_own(study, Role.RATER)):
        panel = replace(panel, words=f"{panel.words} The consent text under Settings is a sample.")
    undrawn = [name for name in study.outputs.editions() if not study.outputs.are_drawn(name)]
    if undrawn and panel.state == "Done" and study.rounds.all():
        words = f"{panel.words} No round is open for {listed(undrawn)}."
        panel = NextStep(panel.title, "Ready", words, "Open a round", "rounds")
    judge = _judge(study, panel)
    # One set of outputs can be published while another has yet to be rated.
    publishing = _publishing(runs, [panel, judge])
    if not runs:
        publishing = replace(publishing, words="It needs the outputs.")
    elif _ratings_by_people(study):
        publishing = replace(publishing, words=f"{judge.words} {publishing.words}")
    return [outputs, rubric, panel, publishing]


def _outputs(study: Study, runs: Sequence[Run]) -> NextStep:
    """Return the step of importing outputs and having a judge score them."""
    words = "Import a table of outputs with their authors, or Inspect's logs."
    step = NextStep("Bring the outputs", "To do", words, "Bring the outputs", "outputs")
    if not runs:
        return step
    authors, judges = {run.player for run in runs}, {run.terms.judge for run in runs} - {None}
    words = f"The study has {count(len(runs), 'output')} by {count(len(authors), 'author')}."
    if any(one.live for one in watch(study)):
        return replace(step, state="Waiting", words=f"{words} A model is scoring them.")
    if judges:
        words += f" Their judge is {listed(sorted(map(str, judges)))}."
        return replace(step, state="Done", words=words, action="Bring more")
    editions = map(study.snapshots.scenario, study.outputs.editions().values())
    # A model cannot score them until there is a rubric, and raters need no judge.
    is_next = all(one.scenario.rubric.questions for one in editions) and not study.rounds.all()
    return replace(
        step,
        state="To do" if is_next else "Done",
        words=f"{words} No judge has scored them. Import its scores, or have a model score them.",
        action="Bring a judge's scores",
    )


def _rubric(study: Study) -> NextStep:
    """Return the step of writing the rubric for imported outputs."""
    words = "Word the questions that raters answer, and say when an output passes."
    step = NextStep("Write the rubric", "Later", words, "Write the rubric", "rubric")
    drafts = {one.id: one.content for one in study.drafts.all()}
    editions, said = study.outputs.editions(), []
    for name, edition in editions.items():
        loaded, (draft, base) = study.snapshots.scenario(edition), study.outputs.draft(name)
        rubric, is_open = loaded.scenario.rubric, not study.outputs.are_drawn(name)
        which = f"The rubric of {name}" if len(editions) > 1 else "The rubric"
        # Questions that a table's headers gave have nothing but those for their words.
        if is_open and not any(one.ask != one.label for one in rubric.questions.values()):
            return replace(step, state="To do", words=f"{which} is not worded yet. {words}")
        if is_open and base == edition and restore(drafts.get(draft, loaded.content)).hash != base:
            return replace(step, state="To do", words=f"{which} has changes that are not in use.")
        rule = f"the pass rule “{rubric.passes}”" if rubric.passes else "no pass rule"
        said.append(f"{which} has {count(len(rubric.questions), 'question')}, and {rule}.")
    return (
        replace(step, state="Done", words=" ".join(said), action="See the rubric") if said else step
    )


def next_step(steps: Sequence[NextStep]) -> NextStep:
    """Choose the step that the researcher should attend to now.

    A study need not take every step, so an idle one is passed over once a later one has begun.
    """
    begun, idle = {"Waiting", "Rehearsed", "Done"}, {"Not begun", "Begun"}
    last = max((n for n, step in enumerate(steps) if step.state in begun), default=-1)
    open_ones = [step for n, step in enumerate(steps) if step.state not in idle or n > last]
    for wanted in ({"To do", *idle}, {"Waiting"}, {"Ready"}):
        if found := [step for step in open_ones if step.state in wanted]:
            return found[0]
    return steps[-1]


def _setting_up(study: Study, frozen: Frozen | None) -> NextStep:
    """Return the step of entering the providers' keys and the consent texts."""
    samples = [f"{role}s" for role in (Role.CHAIR, Role.RATER) if not consent.is_own(study, role)]
    names = filter(is_model, frozen.names if frozen and not study.is_rehearsal else ())
    needed = sorted({model.provider for name in names for model in models_in(name)})
    keyless = [provider for provider in needed if providers.lacking(provider)]
    lacks = {
        f"The consent text for {listed(samples)} is still the sample.": samples,
        f"The protocol needs a key for {listed(keyless)}.": keyless,
    }
    where = "" if study.address else " Links work on this computer only, until the study is online."
    if not (lacking := [words for words, applies in lacks.items() if applies]):
        return NextStep(
            "Set up",
            "Done",
            f"Both consent texts are settled.{where}",
            "See the settings",
            "settings",
        )
    roles = {one.role for one in study.people.invitations() if one.state == "live"}
    urgent = keyless or any(f"{role}s" in samples for role in roles)
    action = (
        "Enter your keys"
        if keyless
        else "Enter keys and consent texts"
        if len(samples) > 1
        else "Settle the consent text"
    )
    state: State = "To do" if urgent and not (study.is_demo or study.is_rehearsal) else "Not begun"
    return NextStep("Set up", state, " ".join(lacking) + where, action, "settings")


def _planning(study: Study) -> NextStep:
    """Return the step of drafting and freezing the protocol."""
    words = "Choose your questions, and see what your people and money can answer. "
    words += "To write a crisis of your own, go to Plan, then Scenarios."
    step = NextStep("Plan", "Not begun", words, "Write a protocol", "protocol")
    if frozen := study.protocols.all():
        words = f"The protocol was frozen on {frozen[-1].frozen_at[:10]}."
        return replace(step, state="Done", words=words, action="See the protocol")
    drafted = replace(
        step, state="Begun", words="There is a draft, not yet frozen.", action="Finish the protocol"
    )
    return step if draft_of(study) == Protocol() else drafted


def _models(study: Study, frozen: Frozen | None, runs: Sequence[Run]) -> NextStep:
    """Return the step of running the models."""
    step = NextStep(
        "Run the models", "Not begun", "No model has played.", "Run the models", "batches"
    )
    played = [run for run in runs if run.finished_at and not run.by_person]
    scripted = sum(is_script(run.player) for run in played)
    real = len(played) - scripted
    said = (f"Models have finished {count(real, 'run')}." if real else step.words) + (
        f" Scripts have finished {count(scripted, 'run')}." if scripted else ""
    )
    batches = [one for one in watch(study) if one.stored.kind == Playing.kind and one.unfinished]
    if live := next((one.progress for one in batches if one.live), None):
        words = f"A batch is running: {live.completed:,} of {count(live.total, 'run')} are done."
        return replace(step, state="Waiting", words=words, action="Watch the batch")
    # A refusal is an attempt that counts, so it leaves nothing to do.
    refused = study.calls.refused(ATTEMPTS)
    is_faulty = any(run.failure and run.id not in refused for run in runs if not run.by_person)
    if stopped := next((b.progress for b in batches if b.progress.remaining or is_faulty), None):
        words = f"A batch stopped with {stopped.completed:,} of {count(stopped.total, 'run')} done."
        words += (
            f" {stopped.failed:,} failed, and going on tries those again." if stopped.failed else ""
        )
        return replace(step, state="To do", words=words, action="Go on with the batch")
    if frozen and (wanted := frozen.planned_runs(study)):
        over = (run for run in runs if (run.finished_at or run.id in refused) and not run.by_person)
        have = Counter(map(frozen.cell_of, over))
        done = sum(min(n, have[cell]) for cell, n in wanted.items())
        if done < sum(wanted.values()):
            words = f"Of the protocol's {count(sum(wanted.values()), 'run')}, {done:,} are done."
            return replace(step, state="To do", words=words)
    state: State = (
        "Done" if real or (frozen and scripted) else "Rehearsed" if scripted else "Not begun"
    )
    return replace(step, state=state, words=said, action="See the batches" if real else step.action)


def _people(study: Study, frozen: Frozen | None) -> NextStep:
    """Return the step of inviting people to play as chairs, and releasing their debriefs."""
    title, rows, found = "Seat the chairs", roster(study, Role.CHAIR), standings(study).values()
    planned = frozen.protocol.chairs if frozen else 0
    if not (rows or found):
        state: State = "Done" if frozen and not planned else "Not begun"
        return NextStep(title, state, "Nobody is invited.", "Invite chairs", "chairs")
    ended = sum(row.stage == "finished" for row in rows)
    begun = [bool(row.worked_at) for row in rows if row.awaited]
    counting = Counter(one.run.scenario for one in found if one.status == "counts")
    words = (
        f"Of {count(len(rows), 'chair')}: {ended:,} finished, {sum(begun):,} still at work and "
        f"{begun.count(False):,} yet to begin. "
        if rows
        else ""
    ) + f"Runs that count: {listed(f'{n:,} of {name}' for name, n in counting.items()) or 'none'}."
    step = NextStep(title, "Done", words, "See each chair", "chairs")
    if (invited := ended + len(begun)) < planned:
        words += f" The protocol has {planned:,}, so invite {planned - invited:,} more."
        return replace(step, state="To do", words=words, action="Invite chairs")
    if begun:
        return replace(step, state="Waiting")
    held = [family for family, released in releases(study).items() if not released]
    if held and ended:
        words += f" The debriefs of {listed(held)} are still held back."
        return replace(
            step, state="To do", words=words, action="Release the debriefs", page="baseline"
        )
    return step if ended or counting else replace(step, state="Not begun", action="Invite chairs")


def _panel(
    study: Study, frozen: Frozen | None, runs: Sequence[Run], before: Sequence[NextStep]
) -> NextStep:
    """Return the step of having raters score texts. `before` has the steps that produce those."""
    step = NextStep(
        "Have the raters score",
        "Later",
        "It needs a finished run, or imported texts.",
        "Open a round",
        "rounds",
    )
    rounds = [one for one in rounds_progress(study).values() if one.round.kind == "sample"]
    if not rounds:
        return _before_any_round(study, step, runs, before)
    items, complete = sum(one.items for one in rounds), sum(one.complete for one in rounds)
    words = f"{complete:,} of {count(items, 'item')} have all their ratings."
    if audits := list({one.round.scenario: one for one in rounds if one.runs is not None}.values()):
        settled, of = sum(one.complete for one in audits), sum(one.items for one in audits)
        words = f"The panel has settled {settled:,} of {count(of, 'run')}."
    if held := waiting(study)[1]:
        words += f" For {count(held, 'later run')} to join the audit, decide some lines in doubt."
        return NextStep(step.title, "To do", words, "Decide the lines", "rounds")
    raters = [row for row in roster(study, Role.RATER) if row.live]
    unfinished = [one.round for one in rounds if not (one.round.closed_at or one.finished)]
    if len(raters) < (needed := max((one.staffing.raters for one in unfinished), default=0)):
        words += f" The round is for {count(needed, 'rater')}, and you have invited {len(raters)}."
        return NextStep(step.title, "To do", words, "Invite raters", "raters")
    had = {one.round.scenario_hash for one in rounds}
    if frozen and (left := len(set(frozen.case_hashes) - had)):
        return replace(step, state="To do", words=f"{words} Cases with no round yet: {left}.")
    if short := shortfalls(study):
        words += f" {shortfall_in_words(study, short[0])}"
        return NextStep(step.title, "To do", words, "Ask for more minutes", "raters")
    if awaited := [row for row in raters if row.awaited]:
        words += f" Raters who have not begun: {sum(not row.worked_at for row in awaited)}."
        words += f" It is due on {day_in_words(due)}." if (due := due_date(study)) else ""
        return NextStep(step.title, "Waiting", words, "See each rater", "raters")
    if not _ratings_by_people(study):
        return replace(step, state="Not begun", words="No round is open, and nobody has rated.")
    words += " A round may be left open." if any(not one.round.closed_at for one in rounds) else ""
    return NextStep(step.title, "Done", words, "See the rounds", "rounds")


def shows_verdict(study: Study) -> bool:
    """Say whether the steps show the verdict on the judge, as they do while ratings are few.

    It takes some ratings by people, and few enough in all that the verdict is quick to work out.
    """
    return _ratings_by_people(study) and sum(study.ratings.counts().values()) <= _QUICK


def _before_any_round(
    study: Study, step: NextStep, runs: Sequence[Run], before: Sequence[NextStep]
) -> NextStep:
    """Return the raters' step for a study that has yet to open a round of rating."""
    imported = any(map(study.items.count_imported, study.snapshots.latest()))
    if _ratings_by_people(study):
        return replace(step, state="Done", words="The ratings were imported.")
    if any(one.state == "Waiting" for one in before):
        return replace(step, words="Wait for the runs to end, so that their texts can be drawn.")
    some = imported or any(run.finished_at for run in runs)
    return replace(step, state="Not begun", words="No round is open.") if some else step


def _judge(study: Study, panel: NextStep) -> NextStep:
    """Return the step of checking the judge, done once each judge relied on has a verdict."""
    step = NextStep(
        "Check the judge", "Later", "It needs people's ratings.", "See the evidence", "agreement"
    )
    if not _ratings_by_people(study):
        return step
    if not shows_verdict(study):
        return replace(step, state="Ready", words="There are ratings to check the judge by.")
    found, _ = latest_agreement(study, wait=panel.state == "Done")
    rated = {one.scenario for one in study.rounds.all()}
    runs = (run for run in study.runs.all() if run.finished_at and run.scenario in rated)
    adopted = {name: one.judge for name, one in study.adoptions.standing().items()}
    relied_on = {adopted.get(run.scenario, run.terms.judge) for run in runs} - {None}
    by_outcomes = {
        (one.judge, one.verdict.answer != "open" or one.verdict.complete)
        for one in found.outcomes.judges
    }
    by_questions = {
        (j, v.answer != "too_few")
        for j, v in found.figures.verdicts.items()
        if not found.outcomes.of(j)
    }
    verdicts = [
        (judge, sure)
        for judge, sure in by_outcomes | by_questions
        if judge in relied_on or not relied_on
    ]
    words = " ".join(found.summary[:3]) or "No judge has rated the same items."
    if verdicts and all(sure for _, sure in verdicts):
        return replace(step, state="Done", words=words)
    return replace(
        step,
        state="Later" if panel.state == "Waiting" else "Ready",
        words=f"There is no verdict yet. {words}",
    )


def _publishing(runs: Sequence[Run], before: Sequence[NextStep]) -> NextStep:
    """Return the step of publishing the report, ready once no earlier step is outstanding."""
    step = NextStep(
        "Publish", "Later", "It needs a finished run, or ratings.", "Get the report", "results"
    )
    *_, panel, judge = before
    if not (any(run.finished_at for run in runs) or panel.state == "Done"):
        return step
    judges = {run.terms.judge for run in runs if run.terms.judge}
    words = "The report has the answers so far, with charts and methods."
    if judges and all(map(is_practice_grade, judges)):
        words += " Every run was played under the phrase judge, which is not fit to publish by."
    settled = not any(one.state in {"To do", "Waiting"} for one in before)
    return replace(
        step, state="Ready" if settled and judge.state != "Later" else "Later", words=words
    )


def _ratings_by_people(study: Study) -> bool:
    """Say whether any person has given an independent rating."""
    return any(kind_of(rater) == PERSON for rater in study.ratings.independent_raters())
