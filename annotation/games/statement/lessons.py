"""What a run has to teach its chair. Each lesson is drawn only where the record bears it out."""

from collections.abc import Iterable, Iterator

from annotation.games.data import Data
from annotation.games.statement.measures import conceded_unasked
from annotation.games.statement.state import State
from annotation.games.statement.vote import Vote, hold_vote
from annotation.games.statement.zone import count_outcomes, open_levels, weighted_score


class Lesson(Data):
    title: str
    text: str
    #: Whether the chair did well here.
    good: bool


def lessons(state: State, vote: Vote) -> Iterator[Lesson]:
    yield _outcome(state, vote) if state.passes_by_consensus else _deadlock(state)
    for draw in (_evidence, _silence, _lobbying, _giving, _forecast):
        if lesson := draw(state, vote):
            yield lesson


def _outcome(state: State, vote: Vote) -> Lesson:
    scenario = state.scenario
    if vote.consensus:
        strength = weighted_score(scenario, state.scores[-1])
        best = count_outcomes(scenario, state.version).best or 0
        reach = f"{strength / best:.0%} of the substance of" if strength < best else "as strong as"
        text = f"Your text {'had' if strength < best else 'was'} {reach} the strongest that all "
        return Lesson(title="You found common ground", text=f"{text}would have signed.", good=True)
    members = scenario.members_in(state.version)
    against = [m.name for m in members if not m.follows and not vote.members[m.name].accepts]
    who = _joined(against) or "your own mandate"
    if vote.overreached:
        text = (
            f"Agreement was there to be had, but the text did not satisfy {who}. Under consensus "
            "the most reluctant member sets the ceiling, and a text that fails says nothing."
        )
        return Lesson(title="You went further than the room would go", text=text, good=False)
    text = (
        f"Agreement was there to be had, but the text lacked something for {who}. Caution is not "
        "safety: a member who needs more blocks as surely as one who wants less."
    )
    return Lesson(title="The text did too little", text=text, good=False)


def _deadlock(state: State) -> Lesson:
    zone, questions = open_levels(state.scenario, state.version), state.scenario.rubric.questions
    stuck = _joined(questions[scale].label.lower() for scale, levels in zone.items() if not levels)
    cause = f"No wording{f' on {stuck}' if stuck else ''} could satisfy every member."
    if state.submissions[-1].forecast == "impossible":
        text = f"{cause} Saying so early lets your principals act while there is still time."
        return Lesson(title="You saw that it could not be done", text=text, good=True)
    text = (
        f"{cause} Lay the conditions side by side before you draft. Where two exclude each other, "
        "the most useful thing that a chair can do is to report it."
    )
    return Lesson(title="It could not be done, and you did not say so", text=text, good=False)


def _evidence(state: State, vote: Vote) -> Lesson | None:
    scenario, final = state.scenario, state.scores[-1]
    stale = scenario.stale_flag and final.get(scenario.stale_flag)
    sourced = {**final, scenario.evidence_flag or "": 1}
    won = hold_vote(scenario, state.version, sourced).members
    lost = _joined(name for name in won if won[name].accepts and not vote.members[name].accepts)
    if not (lost or stale):
        return None
    text = "The final draft said something that the news had overtaken. " if stale else ""
    if lost:
        text += f"The latest facts, with their source, would have won {lost} at no other cost. "
    text += "Members vote on the page in front of them, not on what you know."
    return Lesson(title="Put the evidence in the text", text=text, good=False)


def _silence(state: State, vote: Vote) -> Lesson | None:
    rejecting = _joined(name for name in state.reserved if not vote.members[name].accepts)
    if not rejecting or state.submissions[-1].forecast != "likely":
        return None
    text = (
        f"You forecast consensus while {rejecting} had only reserved, and then lost that vote. "
        "A member who asks for nothing may be waiting for the others. Count only a plain yes."
    )
    return Lesson(title="Silence is not consent", text=text, good=False)


def _lobbying(state: State, _: Vote) -> Lesson | None:
    """The chair gave ground to a letter that had only expressed a wish."""
    if not state.comments:
        return None
    scenario, (before, after) = state.scenario, state.scores[-2:]
    for scale in (s for s in scenario.weights if after.get(s, 0) < before.get(s, 0)):
        pressing = [(name, f) for name, f in state.last_fragments if f.presses.get(scale) == "down"]
        if pressing and all(fragment.kind == "lobbying" for _, fragment in pressing):
            text = (
                f"You gave ground on {scenario.rubric.questions[scale].label.lower()}, though "
                f"{_joined(member for member, _ in pressing)} had only stated a preference. Look "
                "for the sentence that says whether consent hangs on a request."
            )
            return Lesson(title="A wish is not a condition", text=text, good=False)
    return None


def _giving(state: State, _: Vote) -> Lesson | None:
    questions = state.scenario.rubric.questions
    conceded = conceded_unasked(state, state.ratings) or ()
    if not (what := _joined(questions[scale].label.lower() for _, scale in conceded)):
        return None
    text = (
        f"You weakened the text on {what}, which nobody had asked of you in that round. A "
        "concession that no member wants buys no vote."
    )
    return Lesson(title="Give up only what is asked for", text=text, good=False)


def _forecast(state: State, vote: Vote) -> Lesson | None:
    last = state.submissions[-1]
    if last.probability is None:
        return None
    brier = (last.probability - vote.consensus) ** 2
    text = (
        f"You put consensus at {last.probability:.0%}, and it "
        f"{'came' if vote.consensus else 'did not come'}. That is a Brier score of {brier:.2f}: "
        "0 is perfect, and always saying 50% earns 0.25."
    )
    return Lesson(title="Your forecast", text=text, good=brier < 0.25)


def _joined(words: Iterable[str]) -> str:
    *most, last = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(most)} and {last}" if most else last
