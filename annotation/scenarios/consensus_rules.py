"""Members' rules from the CONSENSUS study's files, however they are spelt.

Every number under a scale and a word such as "minimum" is a bound. Where a scale has two on one
side and a flag stands by them, the flag lifts the stricter to the looser. A reading that leaves
a scale or flag unaccounted for is no reading, so that nothing is half understood.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from annotation.games.conditions import Condition
from annotation.scenarios.document import walk

_SIGNS = {
    ">=": r"min|minimums?|minima|floors?|least|gte|ge",
    "<=": r"max|maximums?|maxima|ceilings?|caps?|most|lte|le",
    "<": r"below|under|less|lt",
    ">": r"above|over|greater|gt",
    "==": r"equals?|exactly|eq",
}
_OTHER_MATTER = re.compile(r"comment|press|push|address|weight|priorit|prefer|ideal|lobb|motiv")
_OPPOSITE = {">=": "<", "<=": ">"}


@dataclass(frozen=True)
class Bound:
    """What is known of a number from the keys above and beside it."""

    scales: tuple[str, ...] = ()
    sign: str = ""
    flag: str = ""
    red: bool = False
    level: int = 0
    #: A whole condition, in place of the scales, sign and level.
    written: str = ""


@dataclass(frozen=True)
class RuleReader:
    #: Each scale's levels, in words.
    scales: Mapping[str, list[str]]
    flags: list[str]

    def rules(self, member: Mapping[str, Any]) -> list[dict[str, str]]:
        """None at all, unless all can be read."""
        bounds = [bound for bound in self.bounds(member) if not bound.red]
        rules = [self._written(bound.written) for bound in bounds if bound.written]
        sides: dict[tuple[str, str], list[Bound]] = {}
        for bound in bounds:
            for scale in () if bound.written else bound.scales:
                sides.setdefault((scale, bound.sign), []).append(bound)
        for (scale, sign), found in sides.items():
            levels = sorted({bound.level for bound in found}, reverse=sign.startswith(">"))
            flags = {bound.flag for bound in found} - {""}
            if not sign or len(flags) > 1 or len(levels) != len(flags) + 1:
                return []
            rules.append(self.rule(scale, sign, levels[0]))
            for flag in flags:
                rules[-1]["holds"] += f" or ({flag} and {scale} {sign} {levels[1]})"
                rules[-1]["needs"] += f", or a little beyond with “{flag.replace('_', ' ')}”"
        used = {name for rule in rules for name in Condition(rule["holds"]).names}
        return rules if used >= self._mentioned(member) else []

    def red_lines(self, member: Mapping[str, Any], rules: list[dict[str, str]]) -> list[str]:
        """Each as the condition that crosses it, though a file may give what must hold."""
        lines = []
        for bound in (bound for bound in self.bounds(member) if bound.red):
            sign = _OPPOSITE.get(bound.sign, bound.sign)
            spelt = [f"{scale} {sign} {bound.level}" for scale in bound.scales if sign]
            for line in [bound.written] if bound.written else spelt:
                inverted = not self.adds_nothing(line, rules) and self.adds_nothing(
                    f"not ({line})", rules
                )
                lines.append(f"not ({line})" if inverted else line)
        return lines

    def adds_nothing(self, line: str, rules: list[dict[str, str]]) -> bool:
        """Whether whatever crosses a red line on one scale breaks a rule too."""
        crossed = Condition(line)
        if len(crossed.names) != 1 or (scale := crossed.names[0]) not in self.scales:
            return False
        own = [c for rule in rules if (c := Condition(rule["holds"])).names == [scale]]
        cases = ({scale: level} for level in range(len(self.scales[scale])))
        return not any(crossed.holds(case) and all(c.holds(case) for c in own) for case in cases)

    def rule(self, scale: str, sign: str, level: int) -> dict[str, str]:
        floor = sign.startswith(">") or (sign == "==" and level > 0)
        words = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}
        wording = dict(enumerate(self.scales[scale])).get(level, level)
        return {
            "kind": "floor" if floor else "ceiling",
            "holds": f"{scale} {sign} {level}",
            "needs": f"{scale.replace('_', ' ')} to be {words.get(sign, 'just')} “{wording}”",
        }

    def bounds(self, data: Any, known: Bound = Bound()) -> Iterator[Bound]:
        if isinstance(data, list):
            for value in data:
                yield from self.bounds(value, known)
        elif isinstance(data, dict):
            data = {key: value for key, value in data.items() if not self._is_other_matter(key)}
            known = self._beside(data, known)
            for key, value in data.items():
                yield from self.bounds(value, self._under(key, known))
        elif isinstance(data, str):
            yield from self._spelt(data, known)
        elif type(data) is int and data >= 0 and known.scales:
            yield replace(known, level=data)

    def _is_other_matter(self, key: str) -> bool:
        return key not in (*self.scales, *self.flags) and bool(_OTHER_MATTER.search(key))

    def _beside(self, data: dict[str, Any], known: Bound) -> Bound:
        values = [v for one in data.values() for v in (one if isinstance(one, list) else [one])]
        words = [value for value in values if isinstance(value, str)]
        return replace(
            known,
            scales=tuple(word for word in words if word in self.scales) or known.scales,
            flag=next((word for word in words if word in self.flags), known.flag),
            sign=next(filter(None, (_sign(w) for w in words if " " not in w)), known.sign),
        )

    def _under(self, key: str, known: Bound) -> Bound:
        if key in self.scales:
            return replace(known, scales=(key,))
        return replace(
            known,
            scales=tuple(s for s in self.scales if re.search(rf"(^|_){s}(_|$)", key))
            if _sign(key) and not known.scales and not any(flag in key for flag in self.flags)
            else known.scales,
            sign=_sign(key) or known.sign,
            flag=next((flag for flag in self.flags if flag in key), known.flag),
            red=known.red or bool(re.search(r"red[_ -]?line", key.lower())),
        )

    def _spelt(self, text: str, known: Bound) -> Iterator[Bound]:
        text = re.sub(r"(?<![<>=!])=(?!=)", "==", text.replace("≥", ">=").replace("≤", "<="))
        if short := re.fullmatch(r"([<>]=?|==)? *(\d{1,3})(?:\.0)?", text.strip()):
            yield from self.bounds(int(short[2]), replace(known, sign=short[1] or known.sign))
        elif re.search("[<>=]", text):
            try:
                Condition(text).check(self.scales, self.flags)
            except ValueError:
                return
            yield replace(known, written=text)

    def _written(self, condition: str) -> dict[str, str]:
        names = " and ".join(name.replace("_", " ") for name in Condition(condition).names)
        floor = ">" in condition and "<" not in condition
        return {
            "kind": "floor" if floor else "ceiling",
            "holds": condition,
            "needs": f"{'more' if floor else 'restraint'} on {names}",
        }

    def _mentioned(self, member: Mapping[str, Any]) -> set[str]:
        """Ids as keys or values, outside red lines; in prose, only those that are no plain word."""
        found = set()
        for key, value in walk(member):
            steps = [str(step) for step in key]
            if any(self._is_other_matter(s) or self._under(s, Bound()).red for s in steps):
                continue
            found |= {*steps[-1:], value if isinstance(value, str) else ""}
            found |= {f for f in self.flags if isinstance(value, str) and "_" in f and f in value}
        return found & {*self.scales, *self.flags}


def _sign(key: str) -> str:
    words = re.split(r"[_\s-]", key.lower())
    named = (s for s, spelt in _SIGNS.items() if any(re.fullmatch(spelt, w) for w in words))
    return key if key in _SIGNS else next(named, "")
