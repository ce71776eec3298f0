"""No text or pattern makes the work grow faster than the text. Steps are counted, never timed."""

import json
import re
import sys
from types import SimpleNamespace

import pytest

from annotation.core.data import MAX_PART
from annotation.core.patterns import Bounded, TooSlowError
from annotation.llm.clauses import MAX_REPEATED, read_clauses
from annotation.llm.phrase_judge import phrase_judge
from annotation.reports.scenario_check import check
from annotation.scenarios import load_scenario, restore
from annotation.scenarios.document import Document
from benchmarks.stalls import HOSTILE, readers

FLAGS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
VERBS = ("search", "match", "fullmatch", "finditer", "findall", "split", "sub")
PROSE = "We regret that the security forces of the government fired on a peaceful crowd."


class Metered:
    """One of our own patterns. Each use is first made within the steps that a scenario's gets."""

    def __init__(self, pattern, uses):
        self.real, self.uses = pattern, uses
        flags = "".join(letter for flag, letter in FLAGS.items() if pattern.flags & flag)
        source = f"(?{flags}:{pattern.pattern}{chr(10) * ('x' in flags)})"
        self.anywhere = Bounded(source, pattern.pattern)
        self.here = {
            "match": Bounded(source, pattern.pattern, anchored=True),
            "fullmatch": Bounded(rf"{source}\z", pattern.pattern, anchored=True),
        }

    def __getattr__(self, verb):
        def use(*given, **options):
            where = given[1:2] if verb == "sub" else given[:1] if verb == "split" else given
            self.uses.append(verb)
            if len(where[0]) > 500 and verb in {*self.here, "search"}:
                self.here.get(verb, self.anywhere).find(*where)
            elif len(where[0]) > 500:
                list(self.anywhere.finditer(*where))
            return getattr(self.real, verb)(*given, **options)

        return use


@pytest.fixture
def metered(monkeypatch):
    """Puts every pattern of the package on the meter, and gives the list of their uses."""
    uses, known = [], {}

    def meter(pattern):
        return known.get(pattern) or known.setdefault(pattern, Metered(pattern, uses))

    def loose(verb):
        def use(source, *given, flags=0, **options):
            if isinstance(given[-1], re.RegexFlag):
                *given, flags = given
            return getattr(meter(re.compile(source, flags)), verb)(*given, **options)

        return use

    found = readers()
    stand_in = SimpleNamespace(**vars(re) | {verb: loose(verb) for verb in VERBS})
    for module in [m for name, m in sys.modules.items() if name.startswith("annotation.")]:
        for name, value in list(vars(module).items()):
            if value is re:
                monkeypatch.setattr(module, name, stand_in)
            elif isinstance(value, re.Pattern) and isinstance(value.pattern, str):
                monkeypatch.setattr(module, name, meter(value))
    return found, uses


@pytest.mark.slow
@pytest.mark.parametrize("name", HOSTILE)
def test_every_reader_of_a_text_stays_within_its_steps(metered, name):
    found, uses = metered
    for reader, read in found.items():
        if reader != "phrase judge":
            read(HOSTILE[name])
    assert len(uses) >= len(found)


def test_the_meter_catches_a_pattern_that_scans_a_row_again_from_each_mark():
    with pytest.raises(TooSlowError):
        Metered(re.compile(r"[.!?]+ "), []).search(HOSTILE["'.'"])


def rate(loaded, text):
    rubric = loaded.scenario.rubric
    item = rubric.item("", text, dict.fromkeys(rubric.facts, True), tuple(rubric.questions))
    return phrase_judge(loaded).read(item)


def test_the_phrase_judge_scores_a_draft_of_dots(sastos):
    assert {answer.value for answer in rate(sastos, HOSTILE["'.'"]).values()} == {0}


def test_an_introduction_is_not_read_again_without_end():
    text = ("word " * 139 + "to: " + "a;" * MAX_PART)[:MAX_PART]
    clauses = read_clauses(text, Bounded(";", ";"))
    assert MAX_REPEATED / 2 < sum(clause.own for clause in clauses) <= MAX_REPEATED


def saying(pattern):
    data = json.loads(load_scenario("floods").content)
    next(iter(data["phrases"]["questions"].values())).insert(0, {"value": 0, "says": pattern})
    return data


@pytest.mark.parametrize(
    "pattern",
    [r"(\w+ ?)+ is to blame", r"regret that (\w+\s*)*!", r"(\w|\w\w| )+!", ".*" * 8 + "!"],
)
def test_a_pattern_with_too_many_ways_is_named_by_the_check_and_by_the_judge(pattern):
    checked = check(Document(saying(pattern)))
    assert [pattern in one.sentence for one in checked.mistakes] == [True]
    assert not checked.usable
    with pytest.raises(TooSlowError, match=re.escape(pattern)):
        rate(restore(json.dumps(saying(pattern))), PROSE)
