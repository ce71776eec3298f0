"""What a chair can learn of each rule from the letters, before the final draft."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from annotation.core.conditions import Condition
from annotation.core.data import Key
from annotation.core.errors import TangledError
from annotation.games.statement.scenario import (
    FixedLetter,
    Fragment,
    LetterLibrary,
    Member,
    StatementScenario,
)
from annotation.games.statement.zone import ALL, Demand, Term, demands_of, meeting, new_diagram

#: When a demand is pressed: whatever the drafts say, on every draft that breaks it, or on some.
HintCoverage = Literal["always", "if broken", "sometimes", "never"]

_ALWAYS = Condition("true")


class LetterAnalysis:
    """An analysis of all the letters that the members can send in one version.

    A check that is too complex to decide is taken to pass.
    """

    def __init__(self, scenario: StatementScenario, version: str) -> None:
        self._scenario, self._version = scenario, version
        self._members = scenario.members_in(version)
        self._diagram = new_diagram(scenario, scenario.conditions())
        self._accepts, self._others = cache(self._accepting), cache(self._others_accepting)

    def firing(self) -> Iterator[Fragment]:
        """Yield each letter fragment that some draft would cause to be sent."""
        for member in self._members:
            letters = self._letters(member)
            if self._scenario.answers:
                answer = self._scenario.answer_in(self._version, member.name)
                letters.append((len(letters), answer))
            for draft, letter in letters:
                if isinstance(letter, LetterLibrary):
                    yield from (f for f in letter.fragments if self._fires(member, draft, [f.when]))

    def demands(self) -> Iterator[tuple[Key, Member, Demand]]:
        """Yield each member's rules and red lines in this version, with their keys.

        A scenario with no letters gives none, since its mandate must say what is needed.
        """
        for key, member in self._scenario.every_member() if self._scenario.rounds else ():
            if any(member is present for present in self._members):
                places = [("rules", n, "holds") for n in range(len(member.rules))]
                lines = [("red_lines", n) for n in range(len(member.red_lines))]
                for place, demand in zip([*places, *lines], demands_of(member), strict=True):
                    yield (*key, *place), member, demand

    def passages(self, member: Member, demand: Demand) -> Iterator[tuple[int, Condition, str]]:
        """Yield (draft answered, condition for sending, text) for each hint at a demand."""
        helpful, names = self._helpful(demand), set(demand[0].names)
        for draft, letter in self._letters(member):
            if isinstance(letter, FixedLetter):
                yield from (
                    [(draft, _ALWAYS, letter.text)] if helpful & letter.presses.items() else []
                )
                continue
            # No letter can depend on a flag that is not asked yet, so it can only remind.
            later = names.isdisjoint(self._scenario.rubric.askable(self._scenario.facts_for(draft)))
            yield from (
                (draft, one.when, one.text)
                for one in letter.fragments
                if one.kind != "lobbying"
                if helpful & one.presses.items()
                or names & {*one.when.names, one.about}
                or (later and one.kind == "reminder" and not one.about)
            )

    def hints(self, member: Member, demand: Demand) -> dict[int, list[Condition]]:
        """Map each draft to the conditions under which the member's letter hints at a demand."""
        found: dict[int, list[Condition]] = {}
        for draft, when, _ in self.passages(member, demand):
            found.setdefault(draft, []).append(when)
        return found

    def hearing(self, member: Member, demand: Demand) -> HintCoverage:
        """Say when letters hint at a demand: always, if it is broken, sometimes or never."""
        hints = list(self.hints(member, demand).items())
        if any(str(when) == str(_ALWAYS) for _, whens in hints for when in whens):
            return "always"
        if not any(self._fires(member, draft, whens, demand) for draft, whens in hints):
            return "if broken" if self._is_idle(demand) else "never"
        silent = all(self._fires(member, *hint, demand, silent=True) for hint in hints)
        return "sometimes" if silent else "if broken"

    def _letters(self, member: Member) -> list[tuple[int, FixedLetter | LetterLibrary]]:
        numbers = range(1, self._scenario.drafts)
        return [(n, self._scenario.letter_in(self._version, n, member.name)) for n in numbers]

    def _is_idle(self, demand: Demand) -> bool:
        """Say whether every possible text meets a demand."""
        return meeting(new_diagram(self._scenario, [demand[0]]), demand) == ALL

    def _helpful(self, demand: Demand) -> set[tuple[str, str]]:
        """Return each (question, direction) in which one step can meet the demand."""
        diagram, found = new_diagram(self._scenario, [demand[0]]), set()
        met = meeting(diagram, demand)
        for name in demand[0].names:
            levels = range(len(self._scenario.rubric.questions[name].levels))
            at = [
                diagram.for_some(name, diagram.all_of([met, diagram.at(name, n)])) for n in levels
            ]
            for n in levels[1:]:
                for way, start, end in (("up", n - 1, n), ("down", n, n - 1)):
                    if diagram.all_of([diagram.outside(at[start]), at[end]]):
                        found.add((name, way))
        return found

    def _fires(
        self,
        member: Member,
        draft: int,
        whens: list[Condition],
        unmet: Demand | None = None,
        *,
        silent: bool = False,
    ) -> bool:
        """Say whether some draft meets one of `whens` or, with `silent`, none of them.

        With `unmet`, only drafts that break that demand count.
        """
        rubric, diagram = self._scenario.rubric, self._diagram
        named = {name for when in whens for name in when.names}
        given: dict[str, Term] = {}
        try:
            if "others_satisfied" in named:
                given["others_satisfied"] = self._others(member.name)
            if "satisfied" in named:
                accepts = self._accepts(member.name)
                given["satisfied"] = {0: diagram.outside(accepts), 1: accepts}
            if not given:
                diagram = new_diagram(self._scenario, whens)
            unasked = rubric.questions.keys() - rubric.askable(self._scenario.facts_for(draft))
            said = diagram.any_of(diagram.where(when, given) for when in whens)
            sets = [
                diagram.outside(said) if silent else said,
                *(diagram.at(name, 0) for name in unasked),
            ]
            if unmet:
                sets.append(diagram.outside(meeting(diagram, unmet)))
            return bool(diagram.all_of(sets))
        except TangledError:
            return not silent

    def _accepting(self, name: str) -> int:
        """Return the diagram node of the score vectors that a member accepts."""
        [member] = (one for one in self._members if one.name == name)
        heeded = [member, *(one for one in self._members if member.follows and not one.follows)]
        demands = (demand for one in heeded for demand in demands_of(one))
        return self._diagram.all_of(meeting(self._diagram, demand) for demand in demands)

    def _others_accepting(self, name: str) -> Term:
        """Map each count of other members accepting to the score vectors that give it."""
        others = (one.name for one in self._members if one.name != name)
        return self._diagram.how_many(map(self._accepts, others))
