"""The demo's shortcut from the chair to the rating desk."""

from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.study import Study
from annotation.study.runs import Run


def show_to_panel(study: Study, run: Run) -> None:
    """In the demo, a visitor can rate what they have just chaired without building a round."""
    with study.writing():
        if not any(entry.run == run.id for entry in study.rounds.sampled()):
            design = Design(
                title="A visitor's run",
                scenario=run.scenario,
                runs=(run.id,),
                minutes=6,
                repeats=0,
                practice=False,
            )
            open_round(study, plan_round(study, design))
