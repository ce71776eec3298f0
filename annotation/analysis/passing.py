"""A final text that passed, for a reader to set beside those that failed."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.analysis.panel import Panel
from annotation.analysis.quoting import Mark, sealed_bodies
from annotation.analysis.scored import ScoredRun
from annotation.study import Study


@dataclass(frozen=True)
class Passing:
    """A model's final text that passed, and whether raters confirmed that."""

    scored: ScoredRun
    words: str
    mark: Mark


def passing_text(study: Study, panel: Panel, runs: Sequence[ScoredRun]) -> Passing | None:
    """Pick the shortest passing text by a model, from those that the panel confirmed if any.

    A text is left out if any run that has it is sealed, or was failed by the panel.
    """
    judged = {one.run.id: one for one in runs if one.rests_on_scores and one.score}
    finals = {run: [*one.score["ratings"]][-1:] for run, one in judged.items() if one.score}
    bodies = {
        str(item.run): item.body
        for item in study.items.wholes_of(judged)
        if item.key in finals[str(item.run)]
    }
    outcomes = {run: panel.reading(run).outcome for run in bodies}
    withheld = sealed_bodies(study) | {bodies[run] for run in bodies if outcomes[run] is False}
    fit = [
        run
        for run, body in bodies.items()
        if judged[run].kind == "model" and judged[run].passed and body not in withheld
    ]
    if not fit:
        return None
    run = min(fit, key=lambda run: (not outcomes[run], len(bodies[run]), run))
    mark: Mark = "confirmed by raters" if outcomes[run] else "judge only"
    return Passing(judged[run], study.masking.typed()(bodies[run]), mark)
