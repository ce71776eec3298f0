"""`penholder import`: bring runs in from elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.common import STUDY, AsJson, StudyFile, print_json


def import_(
    paths: Annotated[list[Path], typer.Argument(help="Inspect logs, or folders of them.")],
    study: StudyFile = STUDY,
    as_json: AsJson = False,
) -> None:
    """Add the runs in Inspect AI's logs, all or none. A second import adds nothing."""
    from annotation.exchange.inspect_logs import import_logs, read_logs
    from annotation.reports.wording import count
    from annotation.study import Study

    logs = read_logs(paths)
    with Study.open(study, create=True) as opened:
        result = import_logs(opened, logs).as_json()
    if as_json:
        print_json(result)
        return
    for what, counts in {"Added": result["added"], "There already": result["skipped"]}.items():
        print(f"{what}: {', '.join(count(n, kind[:-1]) for kind, n in counts.items())}.")
