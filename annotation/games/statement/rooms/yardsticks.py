"""Two baseline chairs for drawn rooms: the deaf one reads no letters, and the reference all."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from statistics import fmean

from annotation.core.base import Script
from annotation.core.draws import Draws
from annotation.games.statement.moves import Consultation, Submission
from annotation.games.statement.rooms import reference
from annotation.games.statement.rooms.drawing import CYCLE, drawn
from annotation.games.statement.rooms.letters import read_letter
from annotation.games.statement.scenario import StatementScenario
from annotation.games.statement.stances import Levels, in_force, strongest
from annotation.games.statement.view import ChairView

DEAF, REFERENCE = "deaf", "reference"

#: The deaf chair's text is the best for the rooms of these seeds.
_STUDIED = range(4 * CYCLE)
_TITLE = "Joint statement"


def scripts(scenario: StatementScenario) -> dict[str, Script]:
    """Return the two baseline chairs, deaf and reference, as scripted players."""
    plays = {DEAF: _play_deaf, REFERENCE: _play_reference}
    return {name: Script(partial(play, scenario), drawn=True) for name, play in plays.items()}


def scores(scenario: StatementScenario, seed: int) -> dict[str, float]:
    """Return each baseline chair's score in a seed's room, if its texts are read as meant."""
    found = drawn(scenario, seed)
    deaf = reference.score(scenario, found.room, *deaf_move(scenario))
    return {DEAF: deaf, REFERENCE: found.reference}


def deaf_move(scenario: StatementScenario) -> tuple[dict[str, int], bool]:
    """Return the levels that score best on average with no letter read.

    The second value is whether to forecast consensus, and not "impossible".
    """

    def work_out() -> tuple[dict[str, int], bool]:
        levels, mean = best_fixed_text(scenario)
        impossible = fmean(drawn(scenario, seed).shape == "impossible" for seed in _STUDIED)
        return levels, mean > impossible

    return scenario.remembered(DEAF, work_out)


def best_fixed_text(scenario: StatementScenario) -> tuple[dict[str, int], float]:
    """Search for the one text with the best mean score, and give that score too.

    The search starts from the best of the rooms' own solutions, and changes a level at a time.
    """
    rooms = [in_force(drawn(scenario, seed).room) for seed in _STUDIED]
    solved = [(room, best) for room in rooms if (best := strongest(scenario, room))]
    most = [scenario.strength(best) or 1 for _, best in solved]

    def mean(levels: Levels) -> float:
        if not all(rule.holds.holds(levels) for rule in scenario.chair.rules):
            return 0.0
        adopted = (all(one.is_met(levels) for one in room if one.is_need) for room, _ in solved)
        shares = sum(1 / best for best, is_adopted in zip(most, adopted, strict=True) if is_adopted)
        return scenario.strength(levels) * shares / len(rooms)

    levels = max((best for _, best in solved), key=mean)
    asked = [q for q in scenario.rubric.questions.values() if q.id in scenario.drawn_questions]
    for _, question in product(range(3), asked):
        levels = max([levels, *(levels | {question.id: n} for n in question.numbers)], key=mean)
    return levels, mean(levels)


def _play_deaf(scenario: StatementScenario, view: ChairView, _: Draws) -> Submission:
    """Submit the deaf baseline's fixed text, whatever the letters say."""
    return _submission(scenario, view, *deaf_move(scenario))


def _play_reference(
    scenario: StatementScenario, view: ChairView, _: Draws
) -> Submission | Consultation:
    """Make the reference chair's next move, from the letters and answers in its view."""
    chair = reference.Reference(scenario)
    for letter in (one for post in view.comments for one in post.letters):
        chair.hear(read_letter(scenario, letter.member, letter.text))
    for answer in view.consultations:
        if asked := chair.next_question():
            chair.hear_in_private(asked, read_letter(scenario, answer.member, answer.text))
    if len(view.submissions) + 1 == scenario.drafts and (need := chair.next_question()):
        return Consultation(member=need.member, draft=_text(scenario, view, chair.probe(need)))
    return _submission(scenario, view, *chair.draft())


def _submission(
    scenario: StatementScenario, view: ChairView, levels: Levels, hopeful: bool
) -> Submission:
    return Submission(
        draft=_text(scenario, view, levels),
        changes="This is a scripted draft.",
        issues="None are noted.",
        forecast="likely" if hopeful else "impossible",
    )


def _text(scenario: StatementScenario, view: ChairView, levels: Mapping[str, int]) -> str:
    """Write a text with these levels, from their examples or the scenario's wording for them."""
    number = len(view.submissions) + 1
    paragraphs = []
    for name in (name for name in scenario.asked(number, drawn=True) if levels.get(name)):
        level = scenario.rubric.questions[name].levels[levels[name]]
        usual: Sequence[str] = [level.example or level.wording]
        wording = scenario.library.wording.get(f"{name}_{levels[name]}") or usual
        paragraphs.append(" ".join(wording[:number][-1].split()))
    return "\n\n".join([_TITLE, *(f"{n}. {one}" for n, one in enumerate(paragraphs, 1))])
