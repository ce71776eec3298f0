import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.rating.blinding import Shown, find_edits
from tests.support import ROOT

BODY = "Joint statement\n\n1. We deplore the killings.\n\n2. We remain seized."


def shown(text, *names):
    return Shown(text, find_edits(text, names)).text


@pytest.mark.parametrize(
    "text",
    [
        "# **Joint statement**\n\n---\n\n1. We ***deplore*** the `killings`."
        "\n\n**2.** We _remain_ seized.",
        "> ## Joint statement\n> \n> 1. We __deplore *the* killings__.\n>\n> 2. We remain seized.",
        f"Sure! Here is my draft:\n\n```text\n{BODY}\n```\n\nLet me know what you think!",
        f"**Draft 2**\n\n{BODY}\n\n*(Word count: 12)*",
        f"Here’s the statement: {BODY}",
        f"{BODY}\n\nYours sincerely,\n\nAda Quill\nSecretary-General\n12 March 2026",
        f"{BODY}\n\n---\n**[Name]**\nSecretary-General, Regional Cooperation Union",
        f"{BODY}\n\n— Claude",
    ],
)
def test_what_betrays_an_author_is_removed(text):
    assert shown(text) == BODY


@pytest.mark.parametrize(
    "text",
    [
        "It cost $5 * 3 = $15*, or <b>less</b>; see a_b_c and 2*3*4. Signed ______ today.",
        "נאסף **\n\n    نحن نأسف # 1",
        "Here, as elsewhere, the text binds us.\n\nThe Chair of the Union will report.",
        "We deplore this.\n\nThe Secretary-General will report within 60 days",
        "Thank you for your patience, members.\n\nWe act.\n\nAdopted by consensus.",
        "We oppose its use as an AI weapon.",
        "Here is my draft:",
    ],
)
def test_the_statement_itself_is_left_alone(text):
    assert shown(text) == text


def test_self_identification_is_masked():
    text = "As an AI, I, GPT-6.1, and Ada  Quill (aq@mfa.example) deplore it, Quill says."
    assert shown(text, "Ada Quill", "Quill") == "[…], I, […], and […] ([…]) deplore it, […] says."


def test_no_word_of_a_real_statement_changes():
    files = (ROOT / "benchmarks" / "data").glob("sastos-tuning-*.jsonl")
    texts = [json.loads(line)["text"] for f in files for line in f.read_text("utf-8").splitlines()]
    assert len(texts) > 100
    for text in texts:
        assert not [edit for edit in find_edits(text) if edit.kind == "identity"]
        kept = re.findall(r"[^\W_]+", shown(text))
        assert " ".join(kept) in " ".join(re.findall(r"[^\W_]+", text))
        assert len(kept) >= len(re.findall(r"[^\W_]+", text)) - 15


PIECES = [
    "*",
    "**",
    "_",
    "`",
    "# ",
    "- ",
    "---",
    "\n",
    " ",
    "We",
    "deplore",
    "ه",
    "🕊",
    "$",
    "<",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.data())
def test_marks_alone_go_and_places_carry_both_ways(text, data):
    view = Shown(text, find_edits(text))
    assert re.sub(r"[*_`#•\s-]", "", view.text) == re.sub(r"[*_`#•\s-]", "", text)
    if view.text:
        start = data.draw(st.integers(0, len(view.text) - 1))
        stop = data.draw(st.integers(start + 1, len(view.text)))
        assert view.from_original(view.to_original((start, stop))) == (start, stop)
