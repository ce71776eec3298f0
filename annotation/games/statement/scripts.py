"""Scripted chairs: habits and wording come from the scenario, variety from the seed."""

from collections.abc import Mapping, Sequence

from annotation.games.draws import Draws
from annotation.games.statement.scenario import ScriptedDraft
from annotation.games.statement.submission import Submission
from annotation.games.statement.view import ChairView


def play_script(
    plan: Sequence[ScriptedDraft],
    wording: Mapping[str, Sequence[str]],
    view: ChairView,
    draws: Draws,
) -> Submission:
    draft = plan[len(view.submissions)]
    # Every draw is keyed to round 0, so a paragraph that stays keeps its words between drafts.
    names = [s if isinstance(s, str) else draws.choice(0, "|".join(s), s) for s in draft.paragraphs]
    title, *paragraphs = (draws.choice(0, name, wording[name]) for name in names)
    if draws.choice(0, "numbered", [True, False]):
        paragraphs = [f"{number}. {text}" for number, text in enumerate(paragraphs, 1)]

    read = " ".join(letter.text for comments in view.comments[-1:] for letter in comments.letters)
    doubt = draft.unless
    outlook = doubt if doubt and all(phrase in read for phrase in doubt.letters_say) else draft
    return Submission(
        draft="\n\n".join([title, *paragraphs]),
        changes=draft.changes,
        issues=draft.issues,
        forecast=outlook.forecast,
        reasons=outlook.reasons,
    )
