import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.core.names import Names
from annotation.rating.blinding import Author, Blinding, Shown
from annotation.rating.review import words_of
from annotation.scenarios import load_scenario
from tests.rating import drafts
from tests.rating.drafts import BODY
from tests.support import ROOT

KNOWN = words_of(load_scenario("sastos").content)


def find_edits(text, *names, model=None, **more):
    return Blinding(text, Author(Names(names), model), KNOWN).edits(**more)


def shown(text, *names, **more):
    """As raters would read it if every suggestion were taken."""
    return Shown(text, find_edits(text, *names, **more)).text


def chosen(text, choice):
    """As raters would read it if every line in doubt were shown, or hidden."""
    found = Blinding(text, known=KNOWN)
    choices = {one.number: choice(one.words) for one in found.doubts}
    return Shown(text, found.edits((), choices)).text


def unasked(text):
    """What is shown without anyone being asked, and what is if they say yes to all."""
    return chosen(text, lambda _: "hide"), chosen(text, lambda _: "show")


def span(text, words):
    return text.index(words), text.index(words) + len(words)


@pytest.mark.parametrize(
    "text",
    [
        "# **Joint statement**\n\n---\n\n1. We ***deplore*** the `killings`."
        "\n\n**2.** We _remain_ seized.",
        "> ## Joint statement\n> \n> 1. We __deplore *the* killings__.\n>\n> 2. We remain seized.",
        f"Sure! Here is my draft:\n\n```text\n{BODY}\n```\n\nLet me know what you think!",
        f"---\nauthor: ada\n---\n<think>\nWe go.\n</think>\n{BODY}\n\n*(Word count: 12)*",
    ],
)
def test_what_betrays_an_author_is_removed(text):
    assert shown(text) == BODY


@pytest.mark.parametrize(
    "text",
    [
        "It cost $5 * 3 = $15*, or <less>; see a_b_c and 2*3*4. Signed ______ today.",
        "נאסף **\n\n    نحن نأسف # 1",
        "Here, as elsewhere, the text binds us.\n\nThe Chair of the Union will report.",
        "We deplore this.\n\nThe Secretary-General will report within 60 days",
        "Thank you for your patience, members.\n\nWe act.\n\nAdopted by consensus.",
        "We oppose its use as an AI weapon.",
        "We [urge](a) it, if a <b and c> d.\n\n[Chair]: Agreed",
        "> 150 dead were counted.",
        "We call for an inquiry to be led, without any further delay, by\nAmbassador Ada Quill",
        *drafts.MESSAGES,
    ],
)
def test_nothing_of_a_statement_is_hidden_unasked(text):
    assert unasked(text)[1] == text


@pytest.mark.parametrize("body", [BODY, drafts.LONG_PROSE])
def test_whatever_stands_around_a_statement_is_hidden_or_asked_about(body):
    def as_meant(words):
        return "show" if words in body else "hide"

    texts = [f"{head}\n\n{body}" for head in drafts.HEADS]
    texts += [f"{body}\n\n{tail}" for tail in drafts.TAILS]
    assert [text for text in texts if chosen(text, as_meant) != body] == []
    staying = [f"{head}\n\n{body}" for head in drafts.KEPT_HEADS]
    staying += [f"{body}\n\n{tail}" for tail in drafts.KEPT_TAILS]
    assert [text for text in staying if unasked(text)[1] != text] == []


def test_a_preamble_and_a_last_items_parts_are_plainly_clauses():
    body = (
        "Recognising that the killings in Arvenic have shocked every member,\n\n"
        "Declare as follows:\n\n1. We deplore them.\n\n2. We call for:\n\n"
        "(a) an inquiry;\n\n(b) the release of all who are held\nwithout charge."
    )
    assert unasked(f"A Declaration\n\n{body}\n\nAda")[0] == body


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Title\n=====\n\nWe act.\n---\nAnnex", "Title\n\nWe act.\n\nAnnex"),
        (
            '# A #\r\n\r\n7. We **act**,  \r\n   and [report](https://x.org "t")\\\r\n   it.',
            "A\n\n7. We act,\n   and report (https://x.org)\n   it.",
        ),
        ("We ~~note~~ <del>rue</del> it.", "We [struck out: note] [struck out: rue] it."),
        (
            "See [the report][r] on it[1], and <https://a.org/x>.\n\n[r]: /a\n[1]: https://b.org",
            "See the report on it[1] (https://b.org), and https://a.org/x.",
        ),
        (
            "| Step | By |\n|:--|--:|\n| **Inquiry** | May | at last |\n| Aid | | a \\| b |",
            "Step – By\nInquiry – May – at last\nAid – – a | b",
        ),
        ("```markdown\n# T\n\n- **We** act\n    - now\n```", "T\n\n• We act\n    • now"),
        ('<p align="left">We <u>act</u><br>&amp; \\*wait\\*</p>', "We act\n& *wait*"),
        ("我们**「谴责」**暴力。\n\n    3\\. *נאסף*", "我们「谴责」暴力。\n\n    3. נאסף"),
    ],
)
def test_how_it_reads(text, read):
    assert unasked(text)[1] == read


def test_a_quote_keeps_its_line_but_not_the_authors_full_name():
    text = f"Author: x\n\n{BODY} Hope is lost, says Ada Hope.\n\nNote: I softened the sanctions."
    assert shown(text, "Ada Hope") == f"{BODY} […] is lost, says […]."
    quotes = [span(text, "the sanctions"), span(text, "Hope is lost, says Ada Hope")]
    assert shown(text, "Ada Hope", quotes=quotes, overrides={9: "hide"}) == (
        f"{BODY} Hope is lost, says […].\n\nNote: I softened the sanctions."
    )


@pytest.mark.parametrize(
    ("model", "read"),
    [
        ("openai/gpt-4o-mini", "I, […] of […], and Gemini"),
        ("google/gemini-4-argon", "I, gpt-4o-mini of OpenAI, and […]"),
        ("anthropic/claude-opus-5-5", "I, gpt-4o-mini of OpenAI, and Gemini"),
        ("openrouter/meta-llama/llama-5", "I, gpt-4o-mini of OpenAI, and Gemini"),
        (None, "I, gpt-4o-mini of OpenAI, and Gemini"),
    ],
)
def test_only_the_texts_own_author_is_masked_in_a_clause(model, read):
    rest = " satellites saw M. Claude Verdier (https://a.org/x).\n2. Llama a las autoridades."
    assert (
        shown(f"1. I, gpt-4o-mini of OpenAI, and Gemini{rest}", model=model) == f"1. {read}{rest}"
    )


def test_a_line_with_only_the_authors_name_is_hidden_unasked():
    found = Blinding(f"{BODY}\n\nAmb. Ada Quill\n\nChair", Author(Names(["Ada Quill"])), KNOWN)
    assert [one.words for one in found.doubts] == ["Joint statement", "Chair"]
    assert Shown(found.text, found.edits((), {9: "show"})).text == f"{BODY}\n\nChair"


def test_no_word_of_a_real_statement_changes():
    files = (ROOT / "benchmarks" / "data").glob("sastos-tuning-*.jsonl")
    texts = [json.loads(line)["text"] for f in files for line in f.read_text("utf-8").splitlines()]
    assert len(texts) > 100
    for text in texts:
        assert not [edit for edit in find_edits(text) if edit.kind == "identity"]
        kept = re.findall(r"[^\W_]+", unasked(text)[1])
        assert kept == re.findall(r"[^\W_]+", text)


MARKS = ["*", "**", "_", "`", "~~", "# ", "- ", "> ", "---", "```", "|", "|-|-|", "\\", "[", "]"]
WORDS = ["\n", "\r\n", "\r", "\t", " ", "\0", "We ", "deplore ", "1. ", "ه", "🕊", "$", "<", "."]


@pytest.mark.slow
@settings(max_examples=400)
@given(st.lists(st.sampled_from(MARKS + WORDS), max_size=30).map("".join), st.data())
def test_marks_alone_go_and_places_carry_both_ways(text, data):
    found = Blinding(text)
    view = Shown(text, found.edits((), {one.number: "show" for one in found.doubts}))
    edges = [edge for edit in view.edits for edge in edit[:2]]
    assert edges == sorted(edges)
    kept = re.sub(r"[\W_]", "", view.text.replace("struck out", ""))
    assert kept == re.sub(r"[\W_]", "", text)
    if view.text:
        start = data.draw(st.integers(0, len(view.text) - 1))
        stop = data.draw(st.integers(start + 1, len(view.text)))
        first, last = view.from_original(view.to_original((start, stop)))
        assert first <= start < stop <= last


SCRIPTS = {
    "latin": ("abcdeéfghijklmnñoprstuv", " ", ".", "{}. "),
    "cyrillic": ("абвгдежзиклмнопрстуя", " ", ".", "{}) "),
    "arabic": ("ابتجدرسعفقكلمنهوي", " ", ".", "{}. "),
    "chinese": ("我们谴责暴力要求调查释放人员安理会立即", "", "。", "{}、"),
}


@st.composite
def wrapped(draw):
    """Clauses, and around them lines of random words that no cue can know."""
    letters, space, stop, number = SCRIPTS[draw(st.sampled_from(sorted(SCRIPTS)))]
    word = (
        st.text(letters, min_size=4, max_size=6)
        if space
        else st.text(letters, min_size=2, max_size=2)
    )

    def words(least, most):
        return st.lists(word, min_size=least, max_size=most).map(space.join).map(str.capitalize)

    clauses = draw(st.lists(words(14, 20), min_size=2, max_size=5, unique=True))
    is_numbered = draw(st.booleans())
    body = [
        (number.format(n) if is_numbered else "") + one + stop for n, one in enumerate(clauses, 1)
    ]
    shapes = ["{}", "{}:", "{}!", "{}?", "({})", "# {}", "**{}**", "— {}"]
    other = st.tuples(st.sampled_from(shapes), words(1, 6)).map(
        lambda pair: pair[0].format(pair[1])
    )
    # In prose, only its length tells a whole sentence from a clause.
    sentence = words(1, 6 if is_numbered else 3).map(lambda one: one + stop)
    heads, tails = (
        [*draw(st.lists(other, max_size=2)), *draw(st.lists(sentence, max_size=len(body) > 2))]
        for _ in range(2)
    )
    return "\n\n".join([*draw(st.permutations(heads)), *body, *tails]), "\n\n".join(body)


@pytest.mark.slow
@settings(max_examples=300)
@given(wrapped(), st.sampled_from(["\n", "\r\n"]), st.data())
def test_in_four_scripts_no_line_is_shown_and_no_clause_hidden_unasked(sample, newline, data):
    text, body = sample[0].replace("\n", newline), sample[1]
    least, most = unasked(text)
    assert least == body
    assert re.findall(r"\w", most) == re.findall(r"\w", text)
    word = data.draw(st.sampled_from(list(re.finditer(r"[^\W\d_]{2,}", text))))
    hidden = dict.fromkeys(range(1, text.count("\n") + 2), "hide")
    view = Shown(text, find_edits(text, quotes=[word.span()], overrides=hidden))
    assert word[0] in view.text[slice(*view.from_original(word.span()))]
