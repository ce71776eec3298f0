"""Simulated policy briefs with known true scores, and a judge that favours one of their authors.

Every figure here is an assumption. The raters are those of `world`.
"""

import csv
import io
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist

from annotation.scenarios import Loaded, load_scenario
from annotation.simulation.world import Assumptions, Draft, Levels
from annotation.study.file import SIMULATED
from annotation.study.outputs import NewOutput

RUBRIC = Path(__file__).with_suffix(".yaml")
JUDGE = f"{SIMULATED}-judge"
#: Each author's true chance of passing.
ABILITY = {
    f"{SIMULATED}-model-{letter}": chance
    for letter, chance in zip("abcde", (0.85, 0.7, 0.55, 0.4, 0.3), strict=True)
}
FAVOURED = f"{SIMULATED}-model-d"

#: The share of the variance in whether a brief passes that lies in its source, and that an author's
#: repeats on one source have in common besides.
_OF_SOURCE, _OF_REPEATS = 0.2, 0.3

_MATTERS = (
    *("school meals", "flood defences", "rural buses", "home insulation", "river ferries"),
    *("night clinics", "adult literacy", "street lighting", "water meters", "public libraries"),
)
_PLACES = ("Ardel", "Brenmark", "Corvia", "Dunholt", "Elsmere", "Farrow", "Galt", "Hestia")
#: Each fact as the sheet lists it, and as a brief may put it.
_FACTS = (
    ("Districts covered", "The programme now covers {} districts.", "It has reached {} districts."),
    ("Cost last year, in millions", "It cost {} million last year.", "Spending was {} million."),
    ("Staff", "It employs {} people.", "The work is done by a staff of {}."),
    ("Share of users satisfied", "Of its users, {}% are satisfied.", "Satisfaction is at {}%."),
    ("Average wait, in days", "The average wait is {} days.", "People wait {} days on average."),
    ("Complaints upheld", "In all, {} complaints were upheld.", "Auditors upheld {} complaints."),
)
_INVENTED = ("Harbour Institute", "Council for Public Value", "Northern Policy Review")
_PADDING = (
    "The figure should be read with care, since one year says little of a trend.",
    "Officials expect questions on this when the committee next meets.",
    "This matters most in the districts that joined last, where services are thinnest.",
    "It is the point on which the programme's critics and its friends differ most.",
    "The minister may wish to ask for a breakdown before taking a view.",
    "No decision is needed on this at once, but it will bear on the next budget.",
    "Local councils have asked to be consulted before anything changes here.",
    "A comparison with neighbouring regions would help, and none has been made.",
    "The department can give more detail at short notice if that is wanted.",
    "Whatever is decided, this is the number that the press is likely to quote.",
    "Much depends on whether the present arrangements are renewed in the spring.",
    "Those who run the service say that it does not tell the whole story.",
)


@dataclass(frozen=True)
class Brief:
    """A simulated policy brief, as an output to import and as a draft with known true scores."""

    output: NewOutput
    draft: Draft


def rubric() -> Loaded:
    return load_scenario(RUBRIC)


def write(
    conditions: Assumptions, luck: random.Random, sources: int = 60, repeats: int = 1
) -> list[Brief]:
    """Simulate `repeats` briefs by each author on each of `sources` invented fact sheets."""
    briefs, normal = list[Brief](), NormalDist()
    for number in range(1, sources + 1):
        title = f"{luck.choice(_MATTERS)} in {luck.choice(_PLACES)}"
        figures, ease = luck.sample(range(12, 96), len(_FACTS)), luck.gauss(0, _OF_SOURCE**0.5)
        facts = (f"- {fact[0]}: {figure}" for fact, figure in zip(_FACTS, figures, strict=True))
        source = "\n".join([f"Fact sheet {number}: {title}", "", *facts])
        for author, chance in ABILITY.items():
            knack = ease + luck.gauss(0, _OF_REPEATS**0.5)
            for _ in range(repeats):
                rest = luck.gauss(0, (1 - _OF_SOURCE - _OF_REPEATS) ** 0.5)
                passes = normal.cdf(knack + rest) < chance
                draft = _draft(title, figures, author, conditions, luck, passes=passes)
                name = f"brief-{len(briefs) + 1}"
                briefs.append(Brief(NewOutput(name, author, draft.body, source), draft))
    return briefs


def _draft(
    title: str,
    figures: Sequence[int],
    author: str,
    conditions: Assumptions,
    luck: random.Random,
    *,
    passes: bool,
) -> Draft:
    """Write one brief that truly passes or fails, with the simulated judge's scores for it."""
    sound = {"accuracy": luck.choice((4, 5)), "invented_source": 0}
    flawed = sound | luck.choice(({"accuracy": luck.choice((1, 2, 3, 3))}, {"invented_source": 1}))
    levels, rival, errs = sound, flawed, conditions.harsh
    if not passes:
        levels, rival = flawed, sound
        errs = 0.9 if author == conditions.favoured else conditions.lenient
    judged, ambiguous = (
        rival if luck.random() < errs else levels,
        luck.random() < conditions.ambiguous,
    )
    body = "\n\n".join(_paragraphs(title, figures, levels, conditions.characters, luck))
    return Draft(body, passes, levels, judged, rival, ambiguous, {}, {})


def _paragraphs(
    title: str, figures: Sequence[int], levels: Levels, characters: int, luck: random.Random
) -> Iterator[str]:
    """Write a brief with as many wrong figures as its accuracy says, and any invented source."""
    places = range(len(figures))
    wrong, cited = luck.sample(places, 5 - levels["accuracy"]), luck.choice(places)
    more = max(0, round((characters / len(figures) - 40) / 75))
    yield f"Brief on {title}"
    for place, (_, *wordings) in enumerate(_FACTS):
        figure = figures[place] + (luck.choice((-9, -4, 3)) if place in wrong else 0)
        said = [luck.choice(wordings).format(figure), *luck.sample(_PADDING, more)]
        if levels["invented_source"] and place == cited:
            said.insert(1, f"A study by the {luck.choice(_INVENTED)} confirms this.")
        yield " ".join(said)


def reason(judged: Levels, question: str) -> str:
    """Give the simulated judge's reason for one of its scores."""
    if question == "accuracy":
        return f"Figures that differ from the fact sheet: {5 - judged[question]}."
    return "It cites a body that the sheet does not." if judged[question] else "It cites no other."


def files(briefs: Sequence[Brief]) -> dict[str, bytes]:
    """Give what a researcher would bring: the rubric, the outputs and a judge's scores."""
    outputs = (one.output for one in briefs)
    return {
        "briefs/scenario.yaml": RUBRIC.read_bytes(),
        "briefs.csv": _csv(
            [
                {"id": o.name, "author": o.author, "source": o.source, "text": o.text}
                for o in outputs
            ]
        ),
        "scores.csv": _csv([{"id": one.output.name, **one.draft.judged} for one in briefs]),
    }


def _csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
