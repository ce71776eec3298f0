"""How figures, players and answers are put into words, wherever they are shown."""

from annotation.core.base import Measure
from annotation.core.prose import count
from annotation.core.rubric import Answer, Question, Sampled
from annotation.llm.costs import Spending
from annotation.stats.estimate import Estimate
from annotation.study.people import kind_of

SCRIPT_NOTE = "A script is a fixed habit. Its results stand for no person and no model."
SAME_COMPANY_NOTE = "Some runs were judged by a model from the player's own company, by override."
FAILED_NOTE = "The fault was a provider's or a judge's, so such a run is in no figure."


def figure(estimate: Estimate, *, percent: bool = False) -> str:
    """Format an estimate and its interval, as in "0.82 (0.61 to 0.92)", or a dash if missing."""
    style = ".0%" if percent else "z.2f"
    if estimate.value is None:
        return "—"
    if estimate.ci is None:
        return f"{estimate.value:{style}} (no interval)"
    return f"{estimate.value:{style}} ({estimate.ci[0]:{style}} to {estimate.ci[1]:{style}})"


def out_of(rate: Estimate) -> str:
    """Format a rate as a count, such as "18 of 20"."""
    return f"{round((rate.value or 0) * rate.n):,} of {rate.n:,}"


def head_count(people: int) -> str:
    return "1 person" if people == 1 else f"{people:,} people"


def is_script(player: str) -> bool:
    return kind_of(player) == "script"


def level_label(question: Question, value: int) -> str:
    wording = question.numbered[value].wording
    return f"{value} · {wording}" if question.kind == "scale" else wording


def answer_label(question: Question, answer: Answer) -> str:
    """Format an answer, with its reason and whatever casts doubt on it."""
    lacking = "Unreadable" if answer.state == "unreadable" else "Can't tell"
    lines = [lacking if answer.value is None else level_label(question, answer.value)]
    lines += [answer.comment] if answer.comment else []
    if isinstance(answer, Sampled):
        if answer.split:
            values = ("unreadable" if s.value is None else str(s.value) for s in answer.samples)
            lines.append(f"The samples differ: {', '.join(values)}.")
        if answer.unquoted:
            lines.append("No quote for this was found in the text.")
    return "\n".join(lines)


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"


def cost_of(spent: Spending) -> str:
    """Format spending in dollars, naming any calls of unknown cost so that they never seem free."""
    if not spent.unknown:
        return dollars(spent.known)
    # Trial calls are among those of unknown cost, and not among the calls.
    unknown = f"{count(min(spent.unknown, spent.calls) or spent.unknown, 'call')} of unknown cost"
    return f"{dollars(spent.known)} and {unknown}" if spent.known else unknown


def measure_value(measure: Measure, value: float | None) -> str:
    """Format one run's value of a measure: "yes", "no", a number or "does not apply"."""
    if value is None:
        return "does not apply"
    is_rate = measure.over([value]).aggregate == "rate"
    return ("no", "yes")[int(value)] if is_rate else f"{round(value, 2):g}"


def measure_figure(measure: Measure, estimate: Estimate) -> str:
    return figure(estimate, percent=measure.aggregate == "rate")


def worded(question: Question, level: int) -> str:
    """Return a level's wording, led by its number or by Yes or No unless it begins so already."""
    wording = question.numbered[level].wording
    mark = str(level) if question.kind == "scale" else ("No", "Yes")[level]
    return wording if wording.replace(",", " ").split()[0] == mark else f"{mark}: {wording}"
