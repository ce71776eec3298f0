"""Play through an audit of simulated policy briefs, as the rehearsal of a study of outputs."""

import json
import random
from collections.abc import Sequence
from dataclasses import replace

from annotation.actions.outputs import set_purpose
from annotation.actions.panel import draw_round
from annotation.actions.stand_ins import RESEARCHER, SimulatedPanel, simulated_person
from annotation.core.rubric import Answer
from annotation.play.outputs import add_outputs, follow_scores
from annotation.rating import dealing
from annotation.simulation import briefs
from annotation.simulation.briefs import Brief
from annotation.simulation.world import Assumptions
from annotation.study import Study
from annotation.study.file import REHEARSAL, TRUTH
from annotation.study.people import Role
from annotation.study.ratings import Asking

#: Short briefs, so that a visitor can rate one in a minute.
CONDITIONS = replace(Assumptions(), characters=700, favoured=briefs.FAVOURED)


def example_files() -> dict[str, bytes]:
    return briefs.files(briefs.write(CONDITIONS, random.Random(0)))  # noqa: S311


def play_example(study: Study, seed: int = 0) -> str:
    """Fill an empty study with a simulated audit, and describe its judge's planted bias."""
    luck = random.Random(seed)  # noqa: S311
    study.set(REHEARSAL, "")
    simulated_person(study, Role.RESEARCHER, "")
    audit(study, briefs.write(CONDITIONS, luck), CONDITIONS, luck)
    said = (
        f"The judge has a planted bias, for the raters to find: it passes most of the failures of "
        f"{briefs.FAVOURED}. The truth stands beside each finding."
    )
    study.set(REHEARSAL, said)
    return said


def audit(
    study: Study,
    written: Sequence[Brief],
    conditions: Assumptions,
    luck: random.Random,
    raters: int = 3,
) -> None:
    """Store the briefs with their judge's scores, and have the raters audit them for an hour."""
    loaded, asking = briefs.rubric(), Asking(briefs.JUDGE)
    with study.writing():
        set_purpose(study, RESEARCHER, outputs=True)
        runs = [run for run, _ in add_outputs(study, loaded, [one.output for one in written])]
        drafts = {run: one.draft for run, one in zip(runs, written, strict=True)}
        study.people.enrol(briefs.JUDGE)
        for item in study.items.wholes_of(runs):
            judged = drafts[str(item.run)].judged
            for name, question in loaded.scenario.rubric.questions.items():
                answer = Answer(value=judged[name], comment=briefs.reason(judged, name))
                study.ratings.add(asking, item, question, answer)
        follow_scores(study)
        study.set(TRUTH, json.dumps({run: one.passes for run, one in drafts.items()}))
    by_words = {one.body: one for one in drafts.values()}
    panel = SimulatedPanel(study, raters, by_words, conditions, luck)
    blueprint, _ = draw_round(study, RESEARCHER, {"raters": raters, "seed": luck.randrange(10**6)})
    panel.sit(loaded, blueprint.audit.most if blueprint.audit else 0, lambda _: False)
    dealing.read_audits(study)
