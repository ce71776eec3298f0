"""Write the JSON Schema of all that the server sends a page, for `make lint` to check scripts by.

python -m tests.wire_types FOLDER
"""

import json
import sys
from pathlib import Path
from typing import get_args, get_type_hints

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from annotation.actions.desk import SaveReply
from annotation.actions.rater import Worklist
from annotation.actions.turns import Turn
from annotation.core.data import Data
from annotation.games.registry import GAMES
from annotation.rating.answering import AnswerChange
from annotation.reports.debrief import Debriefing
from annotation.study.changes import Change


class Sent(GenerateJsonSchema):
    """Every field is sent, default or not, and tuples are written as draft 7 has them."""

    def field_is_required(self, field, total):
        return True

    def field_title_should_be_set(self, schema):
        return False

    def tuple_schema(self, schema):
        found = super().tuple_schema(schema)
        return {("items" if key == "prefixItems" else key): part for key, part in found.items()}


def main(folder):
    groups = {"desks": [Worklist, SaveReply, Change, AnswerChange, Turn, Debriefing]}
    for name, game in GAMES.items():
        given = [get_type_hints(verb)["return"] for verb in (game.view, game.debrief)]
        kinds = [kind for one in given for kind in get_args(one) or [one]]
        groups[name] = [kind for kind in kinds if issubclass(kind, Data)]
    folder.mkdir(parents=True, exist_ok=True)
    for name, kinds in groups.items():
        wanted = [(kind, "serialization") for kind in kinds]
        roots, schema = models_json_schema(wanted, schema_generator=Sent)
        schema |= {"title": "Sent", "anyOf": list(roots.values())}
        (folder / f"{name}.json").write_text(json.dumps(schema))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
