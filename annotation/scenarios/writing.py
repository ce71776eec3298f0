"""Files for an author to edit: a starter, any scenario written out, and the schema for both."""

import json
import re
from importlib.resources import files

import yaml

from annotation.errors import InputError
from annotation.files import MAX_FILE_BYTES
from annotation.scenarios.loaded import Loaded

SCHEMA_FILE = "scenario.schema.json"

_HEADER = f"# yaml-language-server: $schema={SCHEMA_FILE}\n"
_OWN_FILE = (
    "rubric",
    "members",
    "rounds",
    "answers",
    "versions",
    "scripts",
    "wording",
    "phrases",
    "parties",
    "products",
    "voice",
    "published",
)


def packaged(name: str) -> str:
    return files(__package__).joinpath("data", name).read_text(encoding="utf-8")


def starter(title: str, *, game: bool) -> str:
    """Named after `title`, as nearly as a scenario's name can be."""
    name = re.sub(r"[^a-z0-9_]+", "-", title.lower()).strip("-_") or "mine"
    text = packaged("game.yaml" if game else "rubric.yaml")
    return text.replace("name: NAME\n", yaml.safe_dump({"name": name}))


def written_out(loaded: Loaded) -> dict[str, str]:
    """By file name, YAML that loads as the very same scenario."""
    data = json.loads(loaded.content)
    parts = {key: {key: data.pop(key)} for key in _OWN_FILE if key in data} | {"scenario": data}
    texts = {
        f"{name}.yaml": yaml.dump(part, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
        for name, part in parts.items()
    }
    for name, text in texts.items():
        if len(text.encode()) > MAX_FILE_BYTES - len(_HEADER):
            raise InputError(f"{name} would be over the limit of {MAX_FILE_BYTES:,} bytes.")
    return texts


def with_schema(texts: dict[str, str], schema: object) -> dict[str, str]:
    headed = {name: _HEADER + text for name, text in texts.items()}
    return headed | {SCHEMA_FILE: json.dumps(schema, indent=2) + "\n"}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, ">" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)
