"""The process in which batches that a page has started do their work."""

import json
import sys
from pathlib import Path

from annotation.actions.adding import top_up_audits
from annotation.actions.batches import work_of
from annotation.llm import keys
from annotation.play.batch import conduct
from annotation.study import Study


def _main(path: Path, given: str) -> None:
    """Run in turn the batches that the JSON in `given` orders, until one halts."""
    order = json.loads(given)
    keys.use_those_of(path)
    with Study.open(path) as study:
        for plan, notices in order["plans"]:
            work = work_of(study, order["kind"], plan)
            work.notices = notices
            if conduct(study, work, order["by"]).halt:
                return
        if order["added"]:
            top_up_audits(study, order["by"], order["added"])


if __name__ == "__main__":
    _main(Path(sys.argv[1]), sys.stdin.read())
