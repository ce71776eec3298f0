"""The demo's shortcut from the chair to the rating desk."""

from annotation.driver import Play
from annotation.rating.design import Design, plan_round
from annotation.rating.rounds import open_round
from annotation.study import Study


def show_to_panel(study: Study, play: Play) -> None:
    """In the demo, a visitor can rate what they have just chaired without building a round."""
    run, texts = play.run, play.game.texts(play.state)
    with study.writing():
        if texts and not any(entry.run == run.id for entry in study.rounds.sampled()):
            design = Design(
                title="A visitor's run",
                scenario=run.scenario,
                runs=(run.id,),
                minutes=6,
                repeats=0,
                practice=False,
            )
            open_round(study, plan_round(study, design))
