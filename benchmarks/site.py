"""How long `penholder report --site` takes on a rehearsal of the published study's size.

Eleven simulated models play 440 runs of full-length drafts, beside twelve simulated chairs and an
audit by five simulated raters. The time is that of the whole command, from a cold start.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from annotation.actions.protocol import save_protocol
from annotation.actions.rehearsal import rehearse
from annotation.study import Study
from annotation.study.actions import COMMAND_LINE

MODELS = [f"local/stand-in-{n}" for n in range(11)]
TRIES = 3


def rehearsal(folder: Path) -> Path:
    with Study.open(folder / "study.db", create=True) as study:
        save_protocol(study, COMMAND_LINE, {"players": MODELS, "judges": "local/llama", "runs": 20})
        return rehearse(study, study.path)[0]


def cpu_seconds(*arguments: str | Path) -> float:
    def spent() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    before, command = spent(), [sys.executable, "-m", "annotation.cli", *arguments]
    subprocess.run(command, check=True, capture_output=True)  # noqa: S603
    return spent() - before


def main() -> None:
    with TemporaryDirectory() as name:
        path, folder = rehearsal(Path(name)), Path(name) / "site"
        with Study.open(path) as study:
            runs = study.runs.all()
            words = [len(one.body.split()) for one in study.items.wholes_of(r.id for r in runs)]
        times = [cpu_seconds("report", "--site", folder, "--study", path) for _ in range(TRIES)]
        sizes = [one.stat().st_size for one in folder.rglob("*") if one.is_file()]
        people, pages = sum(run.by_person for run in runs), len(list((folder / "runs").iterdir()))
    print(f"Simulated: {len(runs) - people} runs by models and {people} by people")
    print(f"{len(words):,} drafts, with a median of {median(words):.0f} words")
    print(f"{len(sizes):,} files, {pages} of them runs, {sum(sizes) / 1e6:.1f} MB")
    print(f"CPU seconds on {os.cpu_count()} cores: {', '.join(f'{one:.1f}' for one in times)}")


if __name__ == "__main__":
    main()
