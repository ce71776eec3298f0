"""Suggest whether a line outside a text's body should be hidden. A researcher decides."""

import re
from collections.abc import Collection, Sequence

from annotation.rating.structure import PARAGRAPH, Row

#: Words of a drafter about their draft, in English, French, Spanish, Russian, Arabic and Chinese.
_REMARK = re.compile(
    r"""(?xi)
    \b(?: (?:this|my|the\ revised|an?\ \w+ed)\ (?:draft|version|attempt) | below\ is
    | i['’]ve | why\ this
    | here(?:['’]s|\ is)\ (?:a|my|the) | let\ me\ know | would\ you\ like | hope\ this
    | i(?:\ have)?\ (?:\w+\ )?(?:soften|revis|remov|chang|kept|left\ out|tried|dropp|ton)\w*
    | as\ an\ ai | language\ model | ai.generated | word\ count | drafting\ notes
    | ^(?:draft|prepar|writt|submitt|generat)e[dn]\ (?:by|with)
    | voici\ (?:mon|une?|l[ea]) | mon\ projet | j['’]ai\ \w+[éi] | j['’]espère | n['’]hésitez
    | en\ tant\ qu['’](?:ia|intelligence) | ^(?:rédigé|préparé|généré)e?\ par
    | aquí\ (?:está|tiene) | mi\ (?:borrador|proyecto) | he\ \w+[ai]do | espero\ que
    | como\ (?:una\ )?ia | ^(?:redactado|preparado|generado)\ por
    | вот\ мой | мой\ (?:проект|вариант) | я\ \w+ла? | надеюсь | إليك | مسودتي | إعداد )\b
    | (?:^notes? | \brationale | ^(?:\w+\ )?changes(?:\ made)?)\W*$
    | 以下是 | 我的草[案稿] | 起草人 | 作者 | 希望对 | 人工智能助手 | 我已
    """
)
_ANNEX = re.compile("anne?x|anexo|приложение|附件|مرفق", re.IGNORECASE)
#: A sentence is likely to be a remark if this share of its words is in neither case nor body.
_STRANGE = 0.5


def is_remark(row: Row) -> bool:
    """Say whether a line reads like a drafter's remark on the draft, such as "Here is my..."."""
    return bool(_REMARK.search(row.words[:1_000]))


def suggests_hiding(
    outside: Sequence[Row], known: Collection[str], named: Collection[int], *, at_end: bool
) -> list[bool]:
    """Suggest for each row before the body, or after it, whether to hide it.

    `known` are the words of the case and of the body. The author is `named` on those lines.
    """
    found = [row.number in named or _betrays(row, known, at_end=at_end) for row in outside]
    if at_end and True in found:
        # What follows a signature or a note's heading belongs to it.
        first = found.index(True)
        return found[:first] + [True] * (len(found) - first)
    if outside and not at_end and (last := outside[-1]).words[-1] in ",，،:：":
        # It leads into the clauses, as "The Council," does.
        has_brand = any(re.search("[a-z][A-Z]", one) for one in unknown_words(last.words, known))
        found[-1] = last.number in named or is_remark(last) or last.is_aside or has_brand
    return found


def unknown_words(words: str, known: Collection[str]) -> list[str]:
    """List the words of a line that are not among the `known` ones."""
    return [word for word in re.findall(r"\w+", words) if word.casefold() not in known]


def _betrays(row: Row, known: Collection[str], *, at_end: bool) -> bool:
    """Say whether a line outside a text's body looks likely to reveal its author."""
    if is_remark(row) or row.is_aside:
        return True
    if row.is_preamble or row.size >= PARAGRAPH:
        return False
    is_field = row.role == "row" or (row.label is not None and not row.is_sentence)
    is_closing = row.role == "heading" or row.words[-1] in ",，،" or row.words[0] in "—–"
    if is_closing if at_end else is_field:
        return not _ANNEX.match(row.words)
    strange = unknown_words(row.words, known)
    if row.is_sentence and not row.label:
        return len(strange) >= _STRANGE * len(re.findall(r"\w+", row.words))
    return any(not word.islower() for word in strange) or len(strange) > 1
