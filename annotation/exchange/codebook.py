"""What every exported column holds, and what every level of every question means."""

from collections.abc import Mapping
from importlib.resources import files

from annotation.exchange.formats import Tidy
from annotation.study import Study
from annotation.yaml_text import read_yaml

#: By table and column, its meaning.
COLUMNS: dict[str, dict[str, str]] = read_yaml(
    (files(__package__) / "codebook.yaml").read_text("utf-8"), "the codebook"
)
HEADER = ("table", "column", "applies_to", "code", "meaning")


def columns_of(study: Study) -> dict[str, dict[str, str]]:
    """With the measures and breakdowns of the games that the study has runs of."""
    runs = dict(COLUMNS["runs"])
    for played in dict.fromkeys(run.scenario_hash for run in study.runs.all()):
        loaded = study.snapshots.scenario(played)
        for measure in loaded.game.reported:
            kind = (
                "1 for yes and 0 for no, or their mean"
                if measure.aggregate == "rate"
                else "A number"
            )
            runs[measure.name] = f"{measure.label}. {kind}; empty where it does not apply."
        for breakdown in loaded.game.breakdowns(loaded.scenario):
            runs[breakdown.name] = f"{breakdown.title}. Several are separated by spaces."
    return COLUMNS | {"runs": runs}


def codebook(study: Study, described: Mapping[str, Mapping[str, str]]) -> Tidy:
    rows: list[tuple[object, ...]] = [
        (table, column, None, None, meaning)
        for table, columns in described.items()
        for column, meaning in columns.items()
    ]
    for question in study.snapshots.questions():
        words = " ".join([f"{question.label}: {question.ask}", question.guide, *question.rulings])
        rows.append(("ratings", "question_hash", question.id, question.hash, words))
        rows += [
            ("ratings", "value", question.hash, value, level.wording)
            for value, level in enumerate(question.levels)
        ]
    return Tidy("codebook", HEADER, [dict(zip(HEADER, row, strict=True)) for row in rows])
