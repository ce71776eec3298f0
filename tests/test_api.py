"""The public interface. A later release may add to what is pinned here, and change none of it."""

import inspect
import json

import pandas as pd
import pytest

import annotation
from tests.cli.test_commands import cli  # noqa: F401
from tests.support import scripted_runs

PROMISED = {
    "agreement": ["ratings", "level", "levels", "judges", "epsilon"],
    "import_outputs": ["study", "outputs", "scenario", "judge"],
    "read_ratings": [
        "file", "yes", "columns", "rows", "headers", "missing", "levels", "judges", "people",
        "sheet", "encoding",
    ],
    "report": ["study", "scenario", "measure"],
    "tables": ["study"],
}  # fmt: skip


def test_the_names_and_their_arguments():
    assert dir(annotation) == sorted(["Agreement", "PenholderError", *PROMISED])
    for name, arguments in PROMISED.items():
        function = getattr(annotation, name)
        assert list(inspect.signature(function).parameters) == arguments
        assert all(f"{argument}:" in function.__doc__ for argument in arguments)


@pytest.mark.slow
def test_the_functions_give_what_the_commands_give(study, sastos, cli):  # noqa: F811
    scripted_runs(study, sastos, runs=2)
    assert json.loads(json.dumps(annotation.report("study.db"))) | {"files": []} == cli(
        "report --json"
    )
    cli("export --to out")
    for name, frame in annotation.tables(study.path).items():
        written = pd.read_csv(f"out/{name}.csv")
        assert (list(frame.columns), len(frame)) == (list(written.columns), len(written))
    assert list(annotation.tables(study.path)["runs"]["pass"]) == [1, 1]


def test_a_missing_study_is_an_error_and_is_not_created(path):
    with pytest.raises(annotation.PenholderError):
        annotation.report(path)
    assert not path.exists()
