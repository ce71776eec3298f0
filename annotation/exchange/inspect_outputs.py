"""Read any Inspect task's log as outputs: the input is the source, and the model the author."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from annotation.core.errors import InputError
from annotation.core.prose import count, listed
from annotation.exchange.columns import Hints
from annotation.exchange.outputs import ImportedScore, OutputsFile, scale_of

if TYPE_CHECKING:
    from inspect_ai.log import EvalLog, EvalSample

#: Inspect's grades. Where a scorer gives partial credit they are a scale, and otherwise a flag.
_AS_FLAG = {"C": "yes", "I": "no", "N": "no"}
_AS_SCALE = {"C": "2", "P": "1", "I": "0", "N": "0"}
_SEVERAL = "inspect-scorers"


def outputs_of(log: "EvalLog", name: str, hints: Hints) -> OutputsFile:
    """Return a log's finished samples as outputs, with their scorers' values as scores."""
    brought, samples = OutputsFile(task=log.eval.task.rpartition("/")[2]), log.samples or []
    done = sorted((one for one in samples if not one.error), key=lambda one: one.epoch)
    if not done:
        raise InputError(f"{name} has no sample that was finished.")
    if failed := len(samples) - len(done):
        brought.notes.append(f"Left out, since Inspect met an error: {count(failed, 'sample')}.")
    scorers = dict.fromkeys(scorer for one in done for scorer in one.scores or {})
    usual = next(iter(scorers)) if len(scorers) == 1 else _SEVERAL
    judge = hints.judges[0] if len(hints.judges) == 1 else usual
    for row, sample in enumerate(done, 1):
        where, text = f"{name}, sample {sample.id}", sample.output.completion
        one = brought.add(where, str(sample.id), log.eval.model, text, _source(sample))
        brought.scores += [
            ImportedScore(row, one.name, one.author, judge, *s) for s in _scores(sample)
        ]
    brought.judges = [judge]
    _to_levels(brought)
    return brought


def _source(sample: "EvalSample") -> str:
    """Return what the model was asked, with any choices, and the target that its scorer had."""
    parts = [sample.input] if isinstance(sample.input, str) else []
    if not isinstance(sample.input, str):
        alone = len(sample.input) == 1
        parts += [m.text if alone else f"{m.role.capitalize()}: {m.text}" for m in sample.input]
    if sample.choices:
        parts.append("\n".join(f"{chr(65 + n)}) {one}" for n, one in enumerate(sample.choices)))
    targets = [sample.target] if isinstance(sample.target, str) else sample.target
    if any(targets):
        parts.append(f"Target: {'; '.join(targets)}")
    return "\n\n".join(parts)


def _scores(sample: "EvalSample") -> Iterator[tuple[str, str, str]]:
    """Yield each question, value and reason. A scorer is a question, unless it gives a mapping."""
    scores = sample.scores or {}
    keys = [key for one in scores.values() if isinstance(one.value, Mapping) for key in one.value]
    for scorer, score in scores.items():
        values = score.value if isinstance(score.value, Mapping) else {scorer: score.value}
        for key, value in values.items():
            if value is not None and value == value:  # An unscored sample has NaN.
                question = f"{scorer} {key}" if keys.count(key) > 1 else key
                yield question, str(value), score.explanation or ""


def _to_levels(brought: OutputsFile) -> None:
    """Turn grades into levels, and leave out each scorer whose values lie on no short scale."""
    given: dict[str, set[str]] = {}
    for one in brought.scores:
        given.setdefault(one.question, set()).add(one.value)
    grades = {
        question: _AS_SCALE if "P" in values else _AS_FLAG
        for question, values in given.items()
        if values <= _AS_SCALE.keys()
    }
    unfit = [q for q, values in given.items() if q not in grades and scale_of(values) == range(0)]
    if unfit:
        brought.notes.append(
            f"Left out, since raters could not give such values: the scores of {listed(unfit)}."
        )
    brought.scores = [
        one._replace(value=grades.get(one.question, {}).get(one.value, one.value))
        for one in brought.scores
        if one.question not in unfit
    ]
