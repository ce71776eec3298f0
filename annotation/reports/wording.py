"""How figures, players and answers are put into words, wherever they are shown."""

from annotation.games.rubric import Question
from annotation.stats.estimate import Estimate
from annotation.study.people import kind_of

SCRIPT_NOTE = "A script is a fixed habit. Its results stand for no person and no model."


def figure(estimate: Estimate, *, percent: bool = False) -> str:
    """Such as "0.82 (0.61 to 0.92)". A missing figure is a dash, and its note says why."""
    style = ".0%" if percent else "z.2f"
    if estimate.value is None:
        return "—"
    if estimate.ci is None:
        return f"{estimate.value:{style}} (no interval)"
    return f"{estimate.value:{style}} ({estimate.ci[0]:{style}} to {estimate.ci[1]:{style}})"


def player_label(player: str, *, privileged: bool) -> str:
    return f"{player} (privileged)" if privileged else player


def is_script(player: str) -> bool:
    return kind_of(player) == "script"


def level_label(question: Question, value: int) -> str:
    wording = question.levels[value].wording
    return f"{value} · {wording}" if question.kind == "scale" else wording


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
