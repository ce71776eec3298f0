"""Bring each `.po` file up to date with the words in the source, or begin a language.

python -m tests.catalogue [LANGUAGE]
"""

import sys

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from annotation.core.catalogue import FOLDER

PACKAGE = FOLDER.parent
_PYTHON = {"gettext": None, "ngettext": (1, 2), "translatable": None}
_KINDS = {
    "**/*.py": ("python", _PYTHON),
    "web/static/**/*.js": ("javascript", {"t": None, "tn": (1, 2)}),
    "web/static/*.html": ("jinja2.ext:babel_extract", {"gettext": None}),
}


def in_source():
    """Give every marked message, with the files that use it."""
    found = Catalog()
    for pattern, (method, keywords) in _KINDS.items():
        for path in sorted(PACKAGE.glob(pattern)):
            if method == "python" and not any(name in path.read_text() for name in keywords):
                continue
            options = {"parse_template_string": True} if method == "javascript" else {}
            for _, words, _, _ in extract_from_file(method, path, keywords, options=options):
                found.add(words, locations=[(path.relative_to(PACKAGE).as_posix(), None)])
    return found


def read(language):
    with (FOLDER / f"{language}.po").open("rb") as file:
        return read_po(file)


def write(language, messages):
    with (FOLDER / f"{language}.po").open("wb") as file:
        write_po(file, messages, width=100, ignore_obsolete=True)


def main(new):
    for language in new:
        if not (FOLDER / f"{language}.po").exists():
            locale = language.replace("-", "_")
            write(language, Catalog(locale, project="Penholder", header_comment="", fuzzy=False))
    source = in_source()
    for path in FOLDER.glob("*.po"):
        messages = read(path.stem)
        messages.update(source, no_fuzzy_matching=True, update_creation_date=False)
        write(path.stem, messages)


if __name__ == "__main__":
    main(sys.argv[1:])
