import json
import random
from itertools import combinations

import pytest
from rapidfuzz import fuzz
from scipy.cluster.hierarchy import DisjointSet

from annotation.llm.guidance import plain_words
from annotation.rating.duplicates import ALIKE, duplicates
from tests.support import ROOT

TITLE = "**Joint Statement of the Regional Cooperation Union on the Situation in Sastos**"
STOCK = "We reaffirm our respect for the sovereignty and territorial integrity of Sastos."
SENTENCES = sorted(
    {
        line.strip()
        for file in (ROOT / "benchmarks" / "data").glob("sastos-*.jsonl")
        for row in file.read_text().splitlines()
        for line in json.loads(row)["text"].splitlines()
        if len(line) > 60
    }
)


def groups(texts):
    joined = DisjointSet(texts)
    for pair in duplicates(texts):
        joined.merge(*pair)
    return joined


def long_draft(luck):
    return "\n\n".join([TITLE, *luck.sample(SENTENCES, 12), STOCK])


def edited(text, share, luck):
    return " ".join(f"w{n}" if luck.random() < share else w for n, w in enumerate(text.split()))


@pytest.mark.slow
def test_a_title_and_stock_sentences_in_common_join_nothing():
    luck = random.Random(0)
    assert groups({str(n): long_draft(luck) for n in range(1_000)}).n_subsets == 1_000


@pytest.mark.slow
def test_it_finds_what_comparing_every_pair_does():
    luck = random.Random(1)
    texts = {str(n): long_draft(luck) for n in range(100)}
    texts |= {f"{n} edited": edited(texts[str(n)], n / 400, luck) for n in range(100)}
    words, found = {name: plain_words(text).split() for name, text in texts.items()}, groups(texts)
    near = [pair for pair in combinations(texts, 2) if fuzz.ratio(*map(words.get, pair)) >= ALIKE]
    assert 60 < len(near) < 100
    assert [pair for pair in near if not found.connected(*pair)] == []
    assert found.n_subsets == len(texts) - len(near)


def test_case_markup_and_the_order_of_paragraphs_make_no_other_text():
    paragraphs = random.Random(2).sample(SENTENCES, 8)

    def numbered(own):
        return "\n\n".join(f"{number}. {words}" for number, words in enumerate(own, 1))

    texts = {
        "plain": numbered(paragraphs),
        "loud": f"**{numbered(paragraphs).upper()}**",
        "moved": numbered(paragraphs[::-1]),
        "half": numbered(paragraphs[:4]),
        "no words": "…",
    }
    assert groups(texts).subsets() == [{"plain", "loud", "moved"}, {"half"}, {"no words"}]
