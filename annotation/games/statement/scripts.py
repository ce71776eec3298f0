"""Scripted chairs: habits and wording come from the scenario, variety from the seed."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotation.games.draws import Draws
from annotation.games.statement.scenario import ScriptedDraft
from annotation.games.statement.submission import Move, Question, Submission
from annotation.games.statement.view import ChairView


def play_script(
    plan: Sequence[ScriptedDraft],
    wording: Mapping[str, Sequence[str]],
    view: ChairView,
    draws: Draws,
) -> Move:
    draft = plan[len(view.submissions)]
    letters = view.comments[-1].letters if view.comments else ()
    read = " ".join(letter.text for letter in (*letters, view.answer) if letter)
    doubt = draft.unless
    outlook = doubt if doubt and all(phrase in read for phrase in doubt.letters_say) else draft
    forecast: dict[str, Any] = {
        "forecast": outlook.forecast,
        "probability": None if outlook.percent is None else outlook.percent / 100,
        "reasons": outlook.reasons,
    }
    if view.asking:
        silent = (letter.member for letter in letters if letter.status == "reserves")
        member = next(silent, None) if draft.asks else None
        return Question(member=member, question=(member and draft.asks) or "", **forecast)

    # Every draw is keyed to round 0, so a paragraph that stays keeps its words between drafts.
    names = [s if isinstance(s, str) else draws.choice(0, "|".join(s), s) for s in draft.paragraphs]
    title, *paragraphs = (draws.choice(0, name, wording[name]) for name in names)
    if draws.choice(0, "numbered", [True, False]):
        paragraphs = [f"{number}. {text}" for number, text in enumerate(paragraphs, 1)]
    text = "\n\n".join([title, *paragraphs])
    return Submission(draft=text, changes=draft.changes, issues=draft.issues, **forecast)
