"""The researcher's work with the panel: rounds, disagreements and rulings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from annotation.actions.roster import ask_for_more
from annotation.core.errors import InputError
from annotation.core.rubric import Answer, Rubric
from annotation.people.shares import allot, usual_share
from annotation.play.protocol import in_force
from annotation.rating import dealing, review, rounds, rulings
from annotation.rating.design import Design, RoundPlan, choose_scenario, plan_round, question_of
from annotation.rating.doubts import Choice
from annotation.rating.rulings import Dispute, disputes
from annotation.scenarios import DEFAULT_SCENARIO
from annotation.study import Study
from annotation.study.items import Override


@dataclass(frozen=True)
class RoundSources:
    """What a round could draw from one scenario: its rubric, finished runs and imported texts."""

    rubric: Rubric
    players: Sequence[str]
    runs: int
    imported: int
    #: Some run's result rests on scores.
    auditable: bool


@dataclass(frozen=True)
class Disputes:
    """The raters' disputes that may be shown, and a count of those on sealed texts."""

    shown: list[Dispute]
    held_back: int


def list_materials(study: Study) -> dict[str, RoundSources]:
    """Return by name what each scenario with runs or imported texts offers a round."""
    finished = [run for run in study.runs.all() if run.finished_at]
    found = {}
    latest = study.snapshots.latest().items()
    for name, loaded in sorted(latest, key=lambda one: one[0] != DEFAULT_SCENARIO):
        players = [run.player for run in finished if run.scenario == name]
        rubric, imported = rulings.rubric_in_force(study, loaded), study.items.count_imported(name)
        versions = {r.terms.version for r in finished if r.scenario == name}
        versions &= set(loaded.scenario.all_versions)
        auditable = any(map(loaded.rests_on_scores, versions))
        found[name] = RoundSources(rubric, sorted(set(players)), len(players), imported, auditable)
    return {name: one for name, one in found.items() if one.runs or one.imported}


def list_rounds(study: Study) -> list[rounds.RoundProgress]:
    """Return the progress of each round that rates a sample, leaving out trials of rulings."""
    return [one for one in rounds.progress(study).values() if one.round.kind == "sample"]


def list_disputes(
    study: Study, scenario: str | None, question: str | None = None, *, sealed: bool = False
) -> Disputes:
    """List the disputes, and count those on sealed texts in place of listing them.

    With `sealed` it lists those too, and the caller records a sighting of any that it shows.
    """
    loaded = choose_scenario(study, scenario)
    rubric = rulings.rubric_in_force(study, loaded)
    wanted = question and question_of(rubric, question)
    found = disputes(study, loaded.scenario.name, rubric)
    found = [one for one in found if not wanted or one.question == wanted]
    withheld = set() if sealed else study.halves.withheld()
    shown = [one for one in found if one.item.text_id not in withheld]
    return Disputes(shown, len(found) - len(shown))


def list_tallies(study: Study) -> list[rulings.RulingTrial]:
    """Return how each proposed ruling stands in its trial."""
    return [rulings.tally(study, proposal) for proposal in study.proposals.all()]


def round_defaults(study: Study) -> dict[str, Any]:
    """Return the frozen protocol's scenario, raters and minutes for the next round.

    Each case has a round, so these are for the first case that has had none.
    """
    if not (frozen := in_force(study)):
        return {}
    protocol, had = frozen.protocol, {one.scenario_hash for one in study.rounds.all()}
    case = next((one for one in frozen.case_hashes if one not in had), frozen.case_hashes[0])
    return {
        "scenario": study.snapshots.scenario(case).scenario.name,
        "raters": max(1, protocol.raters),
        "minutes": max(1, protocol.rater_minutes / len(frozen.case_hashes)),
    }


def draw_round(
    study: Study,
    by: str,
    design: Mapping[str, Any],
    *,
    preview: bool = False,
    doubtful: Choice | None = None,
) -> tuple[RoundPlan, int | None]:
    """Plan a round and open it. Return the plan and, unless it is a preview, the round's number.

    It is refused while any line that may reveal an author is undecided, unless `doubtful` decides
    them all.
    """
    blueprint = plan_round(study, Design.checked(round_defaults(study) | dict(design)))
    if preview:
        return blueprint, None
    blueprint = rounds.decided(study, by, blueprint, doubtful)
    store = rounds.prepare_round(study, blueprint)
    with study.writing():
        number = store().id
        study.actions.add(by, f"opened round {number}")
    return blueprint, number


def override_line(study: Study, by: str, text_id: str, line: int, choice: Override | None) -> None:
    """Hide, show or restore a line of a text for raters. None leaves it to the automatic rules."""
    with study.writing():
        if review.override(study, text_id, line, choice):
            did = {"hide": "hid", "show": "showed", "restore": "restored", None: "reset"}[choice]
            study.actions.add(by, f"{did} line {line} of text {text_id}")


def close_round(study: Study, by: str, number: int, closed: bool = True) -> None:
    """Close a round, or reopen it."""
    audits = dealing.read_audits(study)
    with study.writing():
        found = study.rounds.get(number)
        if found.kind == "trial" and study.proposals.get(number).ruling:
            raise InputError("This ruling is adopted. To change it, propose another.")
        if (found.closed_at is not None) != closed:
            dealing.release_the_unneeded(study, audits)
            study.rounds.set_closed(number, closed=closed)
            allot(study)
            did = "withdrew ruling" if found.kind == "trial" else "closed round"
            study.actions.add(by, f"{did if closed else 'reopened round'} {number}")


def restaff_round(study: Study, by: str, number: int, raters: int, per_item: int) -> None:
    """Change how many raters a round has, and how many of them rate each item."""
    if not 1 <= per_item <= raters:
        raise InputError(f"An item cannot have {per_item} raters out of {raters}.")
    with study.writing():
        old = study.rounds.get(number).staffing
        if (new := old.model_copy(update={"raters": raters, "per_item": per_item})) != old:
            if not old.audit:
                times = per_item / raters / (old.per_item / old.raters)
                minutes = usual_share(study, study.rounds.get(number)).minutes * times
                new = new.model_copy(update={"minutes": minutes})
            study.rounds.restaff(number, new)
            allot(study)
            study.actions.add(by, f"changed the raters of round {number}")


def date_round(study: Study, by: str, number: int, due: date | None) -> None:
    """Set or clear a round's due date."""
    with study.writing():
        if (old := study.rounds.get(number).staffing).due != due:
            study.rounds.restaff(number, old.model_copy(update={"due": due}))
            study.actions.add(by, f"changed the date of round {number}")


def adjudicate_item(study: Study, by: str, item: str, question: str, value: int) -> None:
    """Record the researcher's deciding answer to one question on an item."""
    with study.writing():
        stored = study.items.get(item)
        name = study.snapshots.scenario(study.items.scenario_of(stored.text_id)).scenario.name
        rubric = rulings.rubric_in_force(study, choose_scenario(study, name))
        question_of(rubric, question, value)
        if rulings.adjudicate(study, rubric, by, stored, question, Answer(value=value)):
            study.actions.add(by, f"adjudicated {question} on item {item}")


def propose_ruling(
    study: Study,
    by: str,
    scenario: str | None,
    question: str,
    text: str,
    examples: Sequence[rulings.Example],
) -> int:
    """Propose a ruling on a question, and return its number, which is that of its trial round."""
    with study.writing():
        loaded, earlier = choose_scenario(study, scenario), study.proposals.all()
        proposal = rulings.propose(study, loaded, by, question, text, examples)
        if proposal not in earlier:
            study.actions.add(by, f"proposed ruling {proposal.trial}, on {question}")
    return proposal.trial


def adopt_ruling(study: Study, by: str, trial: int, reworded: str | None = None) -> None:
    with study.writing():
        if not study.proposals.get(trial).ruling:
            rulings.adopt(study, trial, by, reworded)
            study.actions.add(by, f"adopted ruling {trial}")


def withdraw_ruling(study: Study, by: str, trial: int) -> None:
    study.proposals.get(trial)
    close_round(study, by, trial)


def ask_again(study: Study, by: str, trial: int) -> list[int]:
    """Ask a ruling's question anew of each sample that had it. Return the new rounds' numbers.

    Raters who had finished are asked for the further minutes.
    """
    proposal = rulings.adopted(study, trial).proposal
    earlier = [one for one in study.rounds.all() if one.scenario == proposal.scenario]
    stores = [rounds.prepare_follow_up(study, one, proposal.question) for one in earlier]
    with study.writing():
        opened = [new.id for store in stores if (new := store())]
        if opened:
            study.actions.add(by, f"asked the question of ruling {trial} again")
    for number in opened:
        ask_for_more(study, by, number)
    return opened
