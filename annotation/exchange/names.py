"""Infer a column's role from the words of its header."""

import re
from collections import Counter
from collections.abc import Sequence

from annotation.core.spelling import fold
from annotation.exchange.columns import Column
from annotation.llm.names import model_likeness

#: Each role's documented headers. An item's or a rater's may end in one of `_ENDINGS`.
NAMES = {
    "item": "item unit subject passage stimulus example sample case document doc file task "
    "instance",
    "rater": "rater annotator coder observer worker reviewer evaluator assessor grader judge "
    "expert respondent participant ratedby scorer labeler labeller user",
    "value": "value score rating label answer code grade response annotation category level",
    "question": "question questionid criterion criteria dimension scale variable aspect attribute",
    "text": "text body content drafttext itemtext passagetext",
    "comment": "comment comments note notes remark remarks reason rationale explanation",
    "time": "time ratedat timestamp date createdat datetime",
    "draft": "draft draftid",
    **{name: name for name in ("weight", "author", "length")},
}
_ENDINGS = ("id", "name", "no", "number", "email")
SUMMARIES = {
    "mean", "average", "avg", "median", "total", "totals", "sum", "sd", "stdev", "grandtotal",
    "count",
}  # fmt: skip

_ROLES = {
    name + ending: role
    for role, names in NAMES.items()
    for name in names.split()
    for ending in (("", *_ENDINGS) if role in {"item", "rater"} else ("",))
}
#: What else a header's last word suggests. A "part" tells apart the outputs for one item.
_SUGGESTS = {
    **dict.fromkeys(["author", "by", "who", "person", "email"], "rater"),
    **dict.fromkeys(["id", "idx", "index", "question", "prompt", "text"], "item"),
    **dict.fromkeys(["model", "system", "turn"], "part"),
    **dict.fromkeys(["name", "metric", "key"], "question"),
    **dict.fromkeys(["winner", "preference", "choice", "verdict"], "value"),
}
_DESCRIBES = re.compile(
    r"""(?x)\b(?:age|old|gender|sex|years?|experience|education|country|language|occupation|role
    |consent|condition|group|batch|session|round|turn|order|weight|trial|version|seed|id|index|row|number
    |duration|seconds|minutes|time|attention|model|system|source|topic|type|domain|dataset|split
    |gold|truth|majority|consensus|final|agreement|confidence|difficulty|count|words|tokens|min
    |mean|average|median|mode|total|sum|adjudicated|resolved|yes|no|unnamed|alter|âge|edad)\b"""
)
_QUALITY = re.compile(r"[a-z]{3}(?:ness|ity|[ae]nc[ey]|acy|tion|ment)$")
_RATER_LIKE = re.compile(
    rf"(?:{NAMES['rater'].replace(' ', '|')}|human|person|ann|r(?=\d))s?(?: ?\d+| [a-z])?\b"
)
_ITEM_LIKE = re.compile(
    rf"(?:{NAMES['item'].replace(' ', '|')}|text|statement|draft|pair|[dipqstu]) ?\d+\b"
)


def simple(header: str) -> str:
    """Strip case, spacing, marks, and a note in brackets: "Score (0-5)" is "score"."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=\S) ?\([^()]*\)$", "", fold(header[:300])))


def words(header: str) -> list[str]:
    """Cut a header into words: "authorUserId" and "author_user_id" have three."""
    return re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:300])))


def role_named(header: str) -> str:
    """Return the role of which this is a documented header, or "" if there is none."""
    return _ROLES.get(simple(header), "")


def role_suggested(header: str) -> str:
    """Return the role that a header's last words hint at, as "traceId" and "model_a" do."""
    *_, before, last = "", "", *words(header)
    for word in (before, last) if last in _ENDINGS or len(last) == 1 else (last,):
        if role := _SUGGESTS.get(word) or _ROLES.get(word):
            return role
    return ""


def is_raters(name: str) -> bool:
    """Say whether a name is plainly a rater's, as "coder 2" and "GPT-4" are."""
    return bool(_RATER_LIKE.fullmatch(" ".join(words(name))) or model_likeness(name))


def is_items(name: str) -> bool:
    """Say whether a name is plainly an item's, as "item 3" and "Q12" are."""
    return bool(_ITEM_LIKE.fullmatch(" ".join(words(name))))


def is_quality(name: str) -> bool:
    """Say whether a name is a quality's, and so a question's, as "fluency" and "firmness" are."""
    return bool(_QUALITY.search(simple(name)))


def is_metadata(name: str) -> bool:
    """Say whether a header names a fact about its row, such as age or model, and no rating.

    A long header does not count, since a statement to rate may speak of age.
    """
    own = words(name)
    brief = len(own) <= 4 or not {"you", "your", "consent"}.isdisjoint(own)
    return brief and bool(_DESCRIBES.search(" ".join(own))) and not is_raters(name)


def split_headers(columns: Sequence[Column]) -> dict[Column, tuple[str, str]]:
    """Cut in two the headers that name two things, such as "How firm? [p1]" or "ana_tone".

    A cut counts if both halves recur, or if it sets a survey's question apart from its rows.
    """

    def cut(pattern: str) -> dict[Column, tuple[str, str]]:
        found = ((column, re.fullmatch(pattern, column.name[:2000])) for column in columns)
        return {column: (one[1], one[2]) for column, one in found if one}

    nested = {column: (column.parts[-2], column.parts[-1]) for column in columns if column.parts}
    grids = [nested, cut(r"(?=.*\]$)(.+?) ?\[(.+)\]"), cut(r"(.+?) [-–] (.+)")]
    others = map(cut, [r"(.+) [-–] (.+)", r"(.+)[_.: ]([^_.: ]+)", r"(.+?)[_.: ]+(.+)"])
    for found in (*grids, *others):
        sizes = [len({pair[n] for pair in found.values()}) for n in (0, 1)]
        if 2 * len(found) >= len(columns) and len(found) >= 2 * max(sizes) > 0:
            return found
    for found in grids:
        stems = Counter(first for first, _ in found.values())
        kept = {column: pair for column, pair in found.items() if stems[pair[0]] > 1}
        if 2 * len(kept) >= len(columns) or len(found) == len(columns) == len(nested):
            return kept or found
    return {}
