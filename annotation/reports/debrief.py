"""A person's debrief: what the game reveals once their run is over, and how other players did."""

from collections.abc import Sequence
from operator import attrgetter

from pydantic import SerializeAsAny

from annotation.analysis.scored import (
    JUDGED_BY,
    Pool,
    ScoredRun,
    attempts,
    in_play,
    pool,
    scored_runs,
)
from annotation.core.base import Measure, Quotes
from annotation.core.data import Data
from annotation.llm.judges import is_practice_grade, judge_label
from annotation.play import driver
from annotation.play.state import Play
from annotation.questions.wording import SCRIPT_NOTE, is_script
from annotation.stats.estimate import Estimate, share_of
from annotation.study import Study
from annotation.study.ratings import Asking

_OTHER_LETTERS = (
    "Players whose letters came from another kind of judge than yours are left out, since their "
    "runs cannot be compared with yours."
)


class Rival(Data):
    """Another player's result, shown in a debrief beside the person's own."""

    player: str
    judge: str | None = None
    found: Estimate


class PublishedResults(Data):
    """Another study's published results, with a note of their source."""

    note: str
    rivals: tuple[Rival, ...]


class Debriefing(Data):
    """All that the debrief page shows a person about their run and about other players."""

    title: str
    view: SerializeAsAny[Data]
    #: In the game's own form.
    debrief: SerializeAsAny[Data] | None
    practice_judge: bool
    #: The game's first measure, and the person's own value of it.
    measure: Measure
    own: float | None
    #: Models and scripts that met the same version, options and kind of judge, by that measure.
    rivals: tuple[Rival, ...]
    rivals_note: str | None
    published: PublishedResults | None


def debriefing(study: Study, run_id: str, seat: str) -> Debriefing:
    """Build the debrief of a run for the person in `seat`."""
    play = driver.replay(study, run_id)
    own = play.run
    setting = (own.scenario_hash, own.terms.version, own.terms.options)
    runs = (
        r
        for r in study.runs.all()
        if (r.scenario_hash, r.terms.version, r.terms.options) == setting
    )
    scored = scored_runs(study, runs)
    [mine] = [one for one in in_play(scored) if one.run.id == run_id]
    players = pool(attempts(scored), "practice_letters", *JUDGED_BY, "player")
    alike = [one for one in players if one.runs and one.kind in {"model", "script"}]
    peers = [one for one in alike if one.first.practice_letters == mine.practice_letters]
    rivals = _rivals(mine, peers)
    notes = {
        SCRIPT_NOTE: any(one.kind == "script" for one in peers),
        _OTHER_LETTERS: len(peers) < len(alike),
    }
    return Debriefing(
        title=play.loaded.scenario.title,
        view=play.view(seat),
        debrief=play.game.debrief(play.state, seat, _quotes(study, play)),
        practice_judge=is_practice_grade(play.run.terms.judge),
        measure=mine.headline,
        own=mine.measures[mine.headline.name],
        rivals=tuple(rivals),
        published=_cited(play),
        rivals_note=" ".join(note for note, applies in notes.items() if applies) or None,
    )


def _quotes(study: Study, play: Play) -> Quotes:
    """Return the words that the run's judge quoted, by text and then by question."""
    rubric, judge = study.snapshots.rubric(play.run.rubric_id), Asking(str(play.run.terms.judge))
    quotes = {}
    for stored in (item for item in study.items.of_run(play.run.id) if item.whole):
        answers = study.ratings.answers(judge, stored.as_item(rubric, rubric.questions))
        quotes[stored.key] = {
            q: stored.body[slice(*a.quote)] for q, a in answers.items() if a.quote
        }
    return quotes


def _rivals(mine: ScoredRun, peers: Sequence[Pool]) -> list[Rival]:
    """Return each other player's result once, the highest first and scripts last.

    The result is under the person's own judge and rubric, or else those of the player's most runs.
    """
    judged_by = attrgetter(*JUDGED_BY)
    nearest = sorted(
        peers, key=lambda one: (judged_by(one.first) == judged_by(mine), len(one.runs))
    )
    rivals = [
        Rival(
            player=one.label,
            judge=one.first.judge and judge_label(one.first.judge),
            found=one.estimate(mine.headline),
        )
        for one in {one.label: one for one in nearest}.values()
    ]
    return sorted(rivals, key=lambda rival: (is_script(rival.player), -(rival.found.value or 0)))


def _cited(play: Play) -> PublishedResults | None:
    """Return the published results for this run's version and first measure, if there are any."""
    published, wanted = play.loaded.scenario.published, play.game.reported[0].name
    for column in published.columns if published else ():
        fits = (column.measure, column.version) == (wanted, play.run.terms.version)
        if published and column.of and fits:
            rows = sorted(published.counts(column).items(), key=lambda row: -row[1])
            rivals = (Rival(player=name, found=share_of(n, column.of)) for name, n in rows)
            return PublishedResults(
                note=f"{published.source} {published.caution}", rivals=tuple(rivals)
            )
    return None
