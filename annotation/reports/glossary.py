"""Explain each name and option of a study's cases where it first appears."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from annotation.analysis.findings import Comparison
from annotation.core.options import in_words
from annotation.core.prose import listed
from annotation.reports.blocks import AnswerBlock, Quotation, Table, Words
from annotation.reports.printed import Printed, Section, words_in


class Glossary:
    """Explains each scenario, option and party of a document once, where it first appears."""

    def __init__(self, conditions: Iterable[Comparison], mask: Callable[[str], str] = str) -> None:
        self._mask = mask
        #: By term, the sentence that explains it.
        self._terms: dict[str, str] = {}
        #: By a party's name, the title of its case.
        self._parties: dict[str, str] = {}
        for one in conditions:
            game, scenario = one.loaded.game, one.loaded.scenario
            self._terms[scenario.name] = f"“{scenario.name}” is the case “{scenario.title}”."
            self._parties |= dict.fromkeys(game.parties(scenario), scenario.title)
            for option in (o for o in game.options(scenario) if o.name in one.options):
                term = in_words({option.name: one.options[option.name]}).removeprefix(", ")
                label = option.label[:1].lower() + option.label[1:]
                self._terms[term] = f"“{term[:1].upper()}{term[1:]}” is an option: {label}."

    def explain(self, text: str) -> str:
        """Explain the terms in a text that have not been explained yet."""

        def met(terms: Iterable[str]) -> list[str]:
            return [t for t in terms if re.search(rf"(?<![\w-]){re.escape(t)}(?![\w~-])", text)]

        said = [self._terms.pop(term) for term in met(self._terms)]
        cases = defaultdict(list)
        for name in met(self._parties):
            cases[self._parties.pop(name)].append(name)
        for title, names in cases.items():
            are = "are fictional parties" if names[1:] else "is a fictional party"
            said.append(f"{listed(names)} {are} at the table in “{title}”.")
        return self._mask(" ".join(said))

    def annotated(self, sections: Sequence[Section]) -> list[Section]:
        """Return the sections with each new term explained in a note on the block that uses it."""
        return [Section(one.title, list(self._annotated(one.blocks))) for one in sections]

    def _annotated(self, blocks: Iterable[Printed]) -> Iterator[Printed]:
        for block in blocks:
            said = self.explain(block.about if isinstance(block, Quotation) else words_in(block))
            match block:
                case _ if not said:
                    yield block
                case Quotation():
                    yield replace(block, about=f"{block.about} {said}")
                case Table():
                    yield replace(block, notes=[*block.notes, said])
                case AnswerBlock():
                    yield replace(block, note=f"{block.note} {said}".strip())
                case _:
                    yield from (block, Words(said, "note"))
