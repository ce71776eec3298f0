"""A person's debrief: what the game lays open of their run, and how other players did."""

from pydantic import SerializeAsAny

from annotation import driver
from annotation.games.base import Quotes
from annotation.games.data import Data
from annotation.judges import is_practice_grade, judge_label
from annotation.reports.results import measured, results
from annotation.reports.wording import SCRIPT_NOTE, is_script
from annotation.study import Study
from annotation.study.ratings import Asking


class Rival(Data):
    player: str
    judge: str
    runs: int
    value: float
    ci: tuple[float, float] | None


class Debriefing(Data):
    view: SerializeAsAny[Data]
    #: In the game's own form.
    debrief: SerializeAsAny[Data] | None
    practice_judge: bool
    #: Models and scripts that met the same version and options, by the game's first measure.
    rivals: tuple[Rival, ...]
    rivals_note: str | None


def debriefing(study: Study, run_id: str, seat: str) -> Debriefing:
    play = driver.replay(study, run_id)
    rivals = _rivals(study, play)
    return Debriefing(
        view=play.view(seat),
        debrief=play.game.debrief(play.state, seat, _quotes(study, play)),
        practice_judge=is_practice_grade(play.run.terms.judge),
        rivals=tuple(sorted(rivals, key=lambda rival: (is_script(rival.player), -rival.value))),
        rivals_note=SCRIPT_NOTE if any(is_script(rival.player) for rival in rivals) else None,
    )


def _quotes(study: Study, play: driver.Play) -> Quotes:
    rubric, judge = study.snapshots.rubric(play.run.rubric_id), Asking(str(play.run.terms.judge))
    quotes = {}
    for stored in (item for item in study.items.of_run(play.run.id) if item.whole):
        answers = study.ratings.answers(judge, stored.blind(rubric, rubric.questions))
        quotes[stored.key] = {
            q: stored.body[slice(*a.quote)] for q, a in answers.items() if a.quote
        }
    return quotes


def _rivals(study: Study, play: driver.Play) -> list[Rival]:
    own = play.run
    runs = [
        measured(driver.replay(study, run.id))
        for run in study.runs.all()
        if run.finished_at
        and not run.by_person
        and (run.scenario_hash, run.terms.version) == (own.scenario_hash, own.terms.version)
        and run.terms.options == own.terms.options
    ]
    return [
        Rival(
            player=row.first.player,
            judge=judge_label(row.first.terms.judge),
            runs=found.n,
            value=found.value,
            ci=found.ci,
        )
        for row in results(runs)
        if (found := next(iter(row.measures.values()))).value is not None
    ]
