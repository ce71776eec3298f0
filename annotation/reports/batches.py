"""A batch and its dry run in words, for a terminal and a page alike."""

from collections.abc import Iterable
from pathlib import Path

from annotation.core.options import in_words
from annotation.core.prose import count, listed
from annotation.llm.costs import Spending
from annotation.play.batch import Progress
from annotation.play.plan import Plan, checked
from annotation.play.protocol import Batch
from annotation.play.rejudging import RejudgePlan
from annotation.play.watching import Watched
from annotation.play.work import ASSUMED_OUTPUT, DryRun
from annotation.questions.wording import cost_of, dollars
from annotation.reports.blocks import Table

_NAMED = 3


def progress_in_words(progress: Progress, spent: Spending | None = None) -> str:
    """Say how much of a batch is done and what it cost: `spent`, or else the whole plan's cost."""
    spent = spent or progress.spent
    words = f"{progress.completed:,} of {count(progress.total, progress.unit)} complete"
    if progress.failed:
        words += f", {progress.failed:,} failed"
    if progress.waiting:
        words += f". {count(progress.waiting, 'request')} with the providers overnight"
        # What they will cost is not known yet, and is in the ledger as unknown.
        return words + (f"; paid so far: {dollars(spent.known)}" if spent.known else "")
    if spent.calls:
        words += f". {count(spent.calls, 'call')}; cost: {cost_of(spent)}"
    return words


def aim_in_words(batch: Watched) -> str:
    """Say what a batch is to do: play runs, tune a judge or rejudge."""
    if batch.subject == "runs":
        plan = checked(Plan, batch.plan)
        judges = (judge for one in plan.players for judge in one.judges or plan.judges)
        words = (
            f"{count(plan.runs, 'run')} of {Path(plan.scenario).name}{in_words(plan.options)} "
            f"({listed(plan.versions) or 'each version'}) by "
            f"{_some(one.player for one in plan.players)}, judged by {_some(judges)}"
        )
        return words + (", overnight" if plan.overnight else "")
    if batch.subject == "tuning":
        words = tuning_in_words(batch.plan["step"], batch.plan["judges"])
        return words[0].upper() + words[1:] + (", overnight" if batch.plan.get("overnight") else "")
    asked = checked(RejudgePlan, batch.plan)
    whose = "people’s runs" if asked.people else "runs"
    parts = {
        f"Rejudging {'the final drafts of ' if asked.final else ''}{whose}": asked.round is None,
        f"Judging round {asked.round}": asked.round is not None,
        f"of {asked.scenario}": asked.scenario,
        f"({listed(asked.versions)})": asked.versions,
        f"by {_some(asked.players)}": asked.players,
        f"with {asked.judge}": asked.judge,
        "with their rivals’ judges" if asked.people else "with their own judges": not asked.judge,
        f"under rubric {Path(str(asked.rubric)).name}": asked.rubric,
    }
    return " ".join(part for part, is_so in parts.items() if is_so) + (
        ", overnight" if asked.overnight else ""
    )


def tuning_in_words(step: str, judges: Iterable[str]) -> str:
    """Name a step of tuning these judges, as a phrase such as "the sealed test of JUDGE"."""
    return {
        "try": "trying {} on the open half",
        "propose": "a proposal of guidance for {}",
        "test": "the sealed test of {}",
        "compare": "comparing {} with the panel",
    }[step].format(_some(judges))


def _some(names: Iterable[str]) -> str:
    """List the distinct names, or of more than three, the first two and a count of the rest."""
    each = list(dict.fromkeys(names))
    return listed(each if len(each) <= _NAMED else [*each[:2], f"{len(each) - 2} more"])


def failures_table(progress: Progress) -> Table:
    rows = [[f"{reason}.", str(runs)] for reason, runs in progress.failures.items()]
    return Table("Failures", ["Why it failed", f"{progress.unit.capitalize()}s"], rows)


def dry_run_table(found: DryRun) -> Table:
    """Tabulate a dry run's estimated calls and costs for each model and role."""
    rows = [
        [
            line.model,
            line.role,
            f"{line.calls:,}",
            dollars(line.cost_at_once),
            dollars(line.cost_overnight),
            dollars(line.worst_cost),
            f"{line.output_tokens // line.calls:,}, {'measured' if line.measured else 'assumed'}",
        ]
        for line in found.lines
    ]
    return Table(
        "Estimate",
        ["Model", "Role", "Calls", "At once", "Overnight", "At most", "Tokens a reply"],
        rows,
    )


def dry_run_notes(found: DryRun) -> list[str]:
    """Say how much work a dry run found, what it should cost, and what the estimate leaves out."""
    work = f"{found.runs:,} to do, {found.done:,} done: {count(found.calls, 'call')}"
    if not found.calls:
        return [f"{work}, so it costs nothing."]
    if found.cost is None:
        unpriced = ", ".join(dict.fromkeys(line.model for line in found.lines if line.cost is None))
        return [f"{work}. The cost is unknown, for want of a price for {unpriced}."]
    both = (
        f"At once that is about {dollars(found.cost_at_once)}. Overnight it is about "
        f"{dollars(found.cost_overnight)}, and each wave of calls may take up to a day."
    )
    return [
        f"{work}, for about {dollars(found.cost)}, or {dollars(found.worst_cost)} if every reply "
        "runs to its cap.",
        *([both] if found.cost_at_once != found.cost_overnight else []),
        "This leaves out replies that must be asked for again, and savings from caching. A reply "
        f"is taken to be {ASSUMED_OUTPUT:,} tokens until the study has measured the model's own.",
    ]


def addition_in_words(model: str, runs: int, cost: float | None, *, amends: bool) -> str:
    """Say what adding a model will cost and change, and whether that `amends` the protocol."""
    price = "of unknown cost" if cost is None else f"at about {dollars(cost)}"
    said = [f"{model} has {count(runs, 'run')} to play, {price}."]
    if amends:
        said.append(
            "The protocol is amended to rank it with the others. Every other question keeps the "
            "models that it had."
        )
    said.append(
        "If the panel has finished its audit, raters are then asked to read as many of these runs "
        "as they did of the least read model, at their own rate of pay."
    )
    return " ".join(said)


def batch_in_words(batch: Batch) -> str:
    """Describe a protocol's batch: its runs, versions, players and scenario."""
    versions = (
        f"the {listed(batch.versions)} version" if len(batch.versions) == 1 else "each version"
    )
    return (
        f"{count(batch.runs, 'run')} of {versions}, by {listed(batch.players)}. The case is "
        f"{batch.scenario}{in_words(batch.options)}."
    )
