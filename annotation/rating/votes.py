"""Say whether a disagreement about a run's last draft would change the vote on it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from annotation.core.base import Settles
from annotation.core.rubric import Question
from annotation.play import driver
from annotation.play.scoring import as_played
from annotation.rating.audit.settling import exact_bounds
from annotation.rating.audit.stored import readings, samples
from annotation.study import Study
from annotation.study.items import StoredItem


@dataclass(frozen=True)
class Vote:
    """The pass rule for a run's last draft, with the scores that the draft was given."""

    settles: Settles
    #: The draft's scores as it was played, and as far as the panel has corrected them.
    scores: Sequence[Mapping[str, int]]

    def turns_on(self, item: StoredItem, question: Question, values: Collection[int]) -> bool:
        """Say whether these answers to one question lead to different votes.

        A passage shows only that its text reaches a level, so the text may go higher.
        """
        top = question.top
        spans = [(value, value if item.whole else top) for value in values]
        return any(
            len({self.settles(exact_bounds(own) | {question.id: span}) is False for span in spans})
            > 1
            for own in self.scores
        )


def votes_on(study: Study, items: Sequence[StoredItem]) -> dict[str, Vote]:
    """Give, by text, the vote on each of these items' texts whose scores decide a run."""
    wanted = {item.run for item in items}
    runs = [run for run in study.runs.all() if run.id in wanted and run.finished_at]
    scores = driver.scores_of(study, [as_played(run) for run in runs])
    read, votes = readings(samples(study)) if runs else {}, {}
    for run in runs:
        loaded, score = study.snapshots.scenario(run.scenario_hash), scores[as_played(run)]
        settles = loaded.settles(run.terms.version, run.terms.seed)
        last = next(reversed(list(score["texts"])), "")
        if settles and not score["fails_regardless"] and (played := score["ratings"].get(last)):
            bounds = read[run.id][1].bounds if run.id in read else {}
            nearest = {
                q: min(max(played.get(q, 0), low), high) for q, (low, high) in bounds.items()
            }
            votes[run.id, last] = Vote(settles, [played, {**played, **nearest}])
    return {i.text_id: votes[i.run, i.key] for i in items if i.run and (i.run, i.key) in votes}
