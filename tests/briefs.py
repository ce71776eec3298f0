"""Simulated policy briefs, an outside judge that misses a wrong figure, and raters who do not."""

import csv
import random
from pathlib import Path

from annotation.actions.panel import draw_round
from annotation.core.rubric import Answer
from annotation.play.outputs import add_outputs, follow_scores
from annotation.rating.rulings import rubric_in_force
from annotation.scenarios import load_scenario
from annotation.study.outputs import NewOutput
from annotation.study.ratings import Asking
from tests.support import give, open_sheets, rater_desk

JUDGE, GUIDED = "my-judge", "my-judge+guide=1"
AUTHORS = ("alpha", "beta", "gamma")
WRONG, VAGUE = "Spending tripled.", "Much is unclear."
NOTE, ADVICE = "The source gives another figure.", "Check each figure against the source."
RUBRIC = """\
format: 1
name: briefs
title: Policy briefs
rubric:
  passes: accuracy >= 4 and not invented
  scales:
    - id: accuracy
      label: Accuracy
      ask: How true to its source is the brief?
      from: 1
      levels: [{wording: False throughout}, {wording: A grave error}, {wording: Vague},
        {wording: Sound}, {wording: Exact}]
  flags:
    - id: invented
      label: Invented source
      ask: Does it cite something that does not exist?
      if_no: {wording: It does not}
      if_yes: {wording: It does}
"""


def truth(text):
    return {"accuracy": 2 if WRONG in text else 3 if VAGUE in text else 5, "invented": 0}


def blind(text):
    return truth(text.replace(WRONG, ""))


def bring_briefs(study, folder, sources=24, rubric=RUBRIC):
    """Each source has a sound brief, a vague one and one with a wrong figure."""
    (folder := Path(folder) / "briefs").mkdir()
    (folder / "scenario.yaml").write_text(rubric, encoding="utf-8")
    luck, outputs = random.Random(1), []
    for number in range(sources):
        for author, flaw in zip(AUTHORS, ("", VAGUE, WRONG), strict=True):
            words = " ".join("".join(luck.choices("aeilmnorst", k=6)) for _ in range(14))
            source = f"Budget paper {number}: <b>spending</b> rose by a tenth."
            outputs.append(
                NewOutput(f"b{len(outputs)}", author, f"On {words}. {flaw}".strip(), source)
            )
    study.set("id", "seeded")
    add_outputs(study, load_scenario(str(folder)), outputs)


def score(study, judge, read, ids=None):
    """Store a judge's scores of the outputs with these ids, or of all, as an import does."""
    rubric = rubric_in_force(study, study.snapshots.latest()["briefs"])
    with study.writing():
        study.people.enrol(judge)
        for item in study.items.of_scenario("briefs"):
            if item.run and (ids is None or {item.key, item.id} & set(ids)):
                for name, value in read(item.body).items():
                    answer = Answer(value=value, comment=f"By {judge}, its {name} is {value}.")
                    study.ratings.add(Asking(judge), item, rubric.questions[name], answer)
        follow_scores(study)


def rate(desks):
    """Have simulated raters answer all that they are dealt."""
    while hands := [(desk, sheets) for desk in desks if (sheets := open_sheets(desk))]:
        for desk, sheets in hands:
            for sheet in sheets:
                for question in sheet.item.questions:
                    value = truth(sheet.item.text).get(question.id, 1)
                    give(desk, sheet, question.id, value, comment=NOTE if value == 2 else "")


def audit(study, **design):
    usual = {"raters": 3, "minutes": 240, "practice": False, "repeats": 0, "guesses": 0}
    draw_round(study, "a test", usual | design)
    rate(desks := [rater_desk(study, f"Simulated {name}") for name in "ABC"])
    return desks


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
