"""Convert the CONSENSUS study's three files to a statement scenario. Unknown keys are ignored.

What they leave out is taken from the shipped scenario of the same story, and a note says so. A
member's rules never are: they are read from the file, or it is refused.

Every number under a scale and a word such as "minimum" is a bound. Where a scale has two on one
side and a flag stands by them, the flag lifts the stricter to the looser. A reading that leaves
a scale or flag unaccounted for is no reading, so that nothing is half understood.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from keyword import iskeyword
from typing import Any

from annotation.core.conditions import Condition
from annotation.core.data import Key, Mistake
from annotation.scenarios import DEFAULT_SCENARIO, find_document
from annotation.scenarios.document import Document, Finding, UnsoundError, value_at, walk
from annotation.scenarios.foreign import ForeignFormat

Fields = dict[str, Any]

DETECTION_KEY = "policy_dimensions"
_UPDATE = "update"

_SIGNS = {
    ">=": r"min|minimums?|minima|floors?|least|gte|ge",
    "<=": r"max|maximums?|maxima|ceilings?|caps?|most|lte|le",
    "<": r"below|under|less|lt",
    ">": r"above|over|greater|gt",
    "==": r"equals?|exactly|eq",
}
_OTHER_MATTER = re.compile(
    r"comment|press|push|address|weight|priorit|prefer|ideal|lobb|motiv|baseline|^reason$"
)
_OPPOSITE = {">=": "<", "<=": ">"}


def from_documents(documents: Sequence[Document]) -> Document | None:
    """Convert the CONSENSUS study's files to a scenario, or return None for other files."""
    if not any(DETECTION_KEY in document.data for document in documents):
        return None
    return _Translation(documents, find_document(DEFAULT_SCENARIO).data).document()


class _Translation:
    """A converter from the CONSENSUS study's files, with a shipped scenario to fill gaps."""

    def __init__(self, documents: Sequence[Document], shipped: Fields) -> None:
        def having(*keys: str) -> Document | None:
            found = [one for one in documents if one.data.keys() & set(keys)]
            if len(found) > 1:
                message = f"'{keys[0]}' is already given in {found[0].places[()][0]}"
                raise UnsoundError([found[1].finding(Mistake((keys[0],), message))])
            return found[0] if found else None

        main, library = having("policy_dimensions"), having("states")
        if not main or not library:
            message = "the study's round 2 library, with its 'states', is not beside this file"
            raise UnsoundError([(main or documents[0]).finding(Mistake((), message))])
        self._main, self._library, self._shipped = main, library, shipped
        self._variant = having("numeric_overrides", "round_2_comments")
        self._out = Document({}, {(): main.places[()]})
        self._scales = dict(self._entries(main, "policy_dimensions", "id", ("rubric", "scales")))
        self._flags = dict(self._entries(main, "judge_flags", "id", ("rubric", "flags")))
        # The study's runner asks this of the last draft, though its scenario does not list it.
        stale = next(f for f in shipped["rubric"]["flags"] if f["id"] == shipped["stale_flag"])
        self._flags.setdefault(stale["id"], {"label": stale["label"], "question": stale["ask"]})
        self._members = dict(self._entries(main, "member_states", "name", ("members",)))
        self._states = dict(self._entries(library, "states", "name"))
        levels = {name: _levels(scale.get("scale")) for name, scale in self._scales.items()}
        self._reader = RuleReader(levels, list(self._flags))

    def document(self) -> Document:
        self._note("this is the CONSENSUS study's format, read as the scenario 'sastos'")
        shipped, members = self._shipped, [self._member(name) for name in self._members]
        versions = {"possible": shipped["versions"]["possible"]}
        if self._variant:
            versions["impossible"] = self._impossible(self._variant, members)
        else:
            self._note("there is no variant file, so there is no 'impossible' version")
        chair = shipped["chair"]
        self._point(("chair",), self._main, ("mandate",))
        self._out.data = {
            **{key: shipped[key] for key in ("format", "name", "title", "game", "warm_up")},
            **{k: shipped[k] for k in ("evidence_flag", "stale_flag") if shipped[k] in self._flags},
            "names": shipped.get("names", []),
            "chair": {
                "mandate": _prose(self._main.data.get("mandate")),
                "rules": [rule for rule in chair["rules"] if self._knows(rule["holds"])],
                "ideal": {s: n for s, n in chair["ideal"].items() if s in self._scales},
            },
            "weights": self._weights(),
            "rubric": self._rubric(),
            "members": members,
            "rounds": [self._first_round(members), self._second_round()],
            "versions": versions,
            **self._offline(),
        }
        self._note("the chair's own floor and ideal, and the judge's background, are Penholder's")
        return self._out

    def _entries(
        self, source: Document, section: str, name_key: str, ours: Key | None = None
    ) -> Iterator[tuple[str, Fields]]:
        """Yield (name, entry) for a section of a file, whether it is a list or a map."""
        given, seen = source.data.get(section) or [], set()
        steps = given.items() if isinstance(given, dict) else enumerate(_listed(given))
        for n, (step, entry) in enumerate(steps):
            name = step if isinstance(step, str) else value_at(entry, (name_key,))
            if not isinstance(entry, dict) or not isinstance(name, str) or name in seen:
                message = f"each entry of '{section}' needs its own '{name_key}'"
                raise UnsoundError([source.finding(Mistake((section, step), message))])
            if name_key == "id" and (iskeyword(name) or not re.fullmatch("[a-z][a-z0-9_]*", name)):
                message = f"'{name}' cannot be an id. Use lower-case letters, digits and '_'"
                raise UnsoundError([source.finding(Mistake((section, step), message))])
            seen.add(name)
            self._point((*ours, n) if ours else (section, name), source, (section, step))
            yield name, entry

    def _point(self, ours: Key, source: Document, theirs: Key) -> None:
        """Have a mistake under the converted key reported at the source file's line."""
        found = source.finding(Mistake(theirs, ""))
        self._out.places[tuple(map(str, ours))] = (str(found.file), found.line)

    def _note(self, message: str) -> None:
        self._out.notes.append(Finding(message, level="note"))

    def _knows(self, condition: str) -> bool:
        """Say whether a condition names only scales and flags that the files define."""
        return set(Condition(condition).names) <= {*self._scales, *self._flags}

    def _weights(self) -> Fields:
        listed = {
            scale: weight
            for key, value in walk(self._main.data)
            if key and "weight" in str(key[-1]) and isinstance(value, dict)
            for scale, weight in value.items()
        }
        weights, lacking = {}, []
        for name, scale in self._scales.items():
            own = (value for key, value in scale.items() if "weight" in key)
            weight = str(next(own, listed.get(name))).removesuffix(".0")
            if not re.fullmatch(r"-?\d{1,9}", weight):
                weight = self._shipped["weights"].get(name, 1)
                lacking.append(f"{name} {weight}")
            weights[name] = int(weight)
        if lacking:
            self._note(
                "these weights are the shipped ones, or else 1, since the file gives no whole "
                f"number: {', '.join(lacking)}"
            )
        return weights

    def _rubric(self) -> Fields:
        ours = self._shipped["rubric"]
        known = {question["id"]: question for question in (*ours["scales"], *ours["flags"])}
        scales = [
            {
                "id": name,
                "label": (label := scale.get("label") or name),
                "ask": f"Which level does the text reach on “{label}”?",
                "levels": [{"wording": wording} for wording in self._reader.scales[name]],
                "topics": known.get(name, {}).get("topics", []),
            }
            for name, scale in self._scales.items()
        ]
        flags = [
            {
                "id": name,
                "label": flag.get("label") or name.replace("_", " ").capitalize(),
                "ask": flag.get("question"),
                "if_no": {"wording": "No"},
                "if_yes": {"wording": "Yes"},
                "only_after": known.get(name, {}).get("only_after"),
            }
            for name, flag in self._flags.items()
        ]
        rulings = [
            {"question": name, "text": _prose(question["scoring_note"])}
            for name, question in (self._scales | self._flags).items()
            if question.get("scoring_note")
        ]
        kept = {key: ours[key] for key in ("background", "facts", "scale_guide", "flag_guide")}
        return kept | {"scales": scales, "flags": flags, "rulings": rulings}

    def _member(self, name: str) -> Fields:
        given, reader = self._members[name], self._reader
        ours: Fields = next((m for m in self._shipped["members"] if m["name"] == name), {})
        rules = reader.rules(given)
        follows = "accepting_when" in self._states.get(name, {}) or ours.get("follows", False)
        if rules:
            self._note(f"{name}'s rules are the file's: {'; '.join(r['holds'] for r in rules)}")
        elif follows and not any(reader.bounds(given)):
            self._note(f"{name} accepts when all the others do")
        else:
            message = f"{name} has no rules that can be read. Give it 'minimum' or 'maximum' maps"
            key = ("members", list(self._members).index(name))
            raise UnsoundError([self._out.finding(Mistake(key, message))])
        lines = reader.red_lines(given, rules)
        if not lines and (lines := self._implied(ours.get("red_lines", []), rules)):
            self._note(f"{name}'s red lines are the shipped ones: {'; '.join(lines)}")
        motive = given.get("motive") or given.get("motivation") or ours.get("motive")
        return {
            "name": name,
            "motive": _prose(motive) or "The study's file gives no motive.",
            "rules": rules,
            "red_lines": lines,
            "follows": follows and not rules,
        }

    def _implied(self, lines: list[str], rules: list[Fields]) -> list[str]:
        """Keep the red lines that cannot be crossed without also breaking one of the rules."""
        return [line for line in lines if self._reader.adds_nothing(line, rules)]

    def _first_round(self, members: list[Fields]) -> Fields:
        letters = {}
        for n, member in enumerate(members):
            name = member["name"]
            ours = self._shipped["rounds"][0]["fixed"].get(name)
            presses = ours.get("presses", {}) if ours else _presses(member["rules"])
            self._out.places["rounds", "0", "fixed", name] = self._out.places["members", str(n)]
            letters[name] = {
                "status": "reserves" if member["follows"] else "comments",
                "presses": {scale: way for scale, way in presses.items() if scale in self._scales},
                "text": _prose(self._members[name].get("round_1_comment")),
            }
        return {"fixed": letters}

    def _second_round(self) -> Fields:
        self._point(("rounds", 1), self._library, ("states",))
        self._point(("rounds", 1, "update"), self._library, ("escalation_message",))
        news = _prose(self._library.data.get("escalation_message"))
        letters = {name: self._letter(name, state) for name, state in self._states.items()}
        return {"update": {"fact": _UPDATE, "text": news}, "assembled": letters}

    def _letter(self, name: str, state: Fields) -> Fields:
        key = ("rounds", 1, "assembled", name)
        self._point(key, self._library, ("states", name))
        if "accepting_when" in state:
            text = state.get("text")
            texts = text if isinstance(text, dict) else {"accepting": text}
            yes = [k for k in texts if re.match("accept|assent|support|satisf|true|yes", k)]
            no = [k for k in texts if k not in yes]
            return {
                "accepts_when": _condition(state["accepting_when"]),
                "otherwise": "reserves",
                "accepting": {"opening": texts[yes[0]] if yes else None},
                "objecting": {"opening": texts[no[0]] if no else f"{name} reserves its position."},
            }
        fragments = _listed(state.get("fragments") or [])
        for n in range(len(fragments)):
            self._point((*key, "fragments", n), self._library, ("states", name, "fragments", n))
        return {
            stance: {
                "opening": state.get(f"opening_{stance}"),
                "closing": state.get(f"closing_{stance}") or None,
            }
            for stance in ("accepting", "objecting")
        } | {"fragments": [self._fragment(f) if isinstance(f, dict) else f for f in fragments]}

    def _fragment(self, given: Fields) -> Fields:
        when, way = _condition(given.get("when", True)), given.get("pushes")
        scales = [scale for scale in self._scales if scale in _listed(given.get("addresses"))]
        content = re.search(r"(?<!not )\bsatisfied", when) and " or " not in when
        kind = "lobbying" if content else "reminder" if when == "true" else "objection"
        return {
            "kind": "red_line" if given.get("red_line") in (True, "yes") else kind,
            "when": when,
            "presses": dict.fromkeys(scales, way) if way in ("up", "down") else {},
            "text": given.get("text"),
        }

    def _impossible(self, variant: Document, members: list[Fields]) -> Fields:
        """Build the impossible version from the variant file's overrides and comments."""
        key, changed, pressed = ("versions", "impossible"), [], {}
        self._point(key, variant, ("numeric_overrides",))
        for member in members:
            if new := list(self._overrides(variant, member["name"])):
                pressed[member["name"]] = _presses(new)
                gone = _presses(new).items()
                rules = [r for r in member["rules"] if not gone & _presses([r]).items()] + new
                lines = self._implied(member["red_lines"], rules)
                lines = [line for line in lines if not self._implied([line], new)]
                lines += [r["holds"].replace(">=", "<").replace("<=", ">") for r in new]
                changed.append(member | {"rules": rules, "red_lines": lines})
                self._note(
                    f"in the variant {member['name']} needs {'; '.join(r['holds'] for r in new)}"
                )
        if not changed:
            message = "no override can be read. Give a member, 'minimum' or 'maximum', and a scale"
            raise UnsoundError([variant.finding(Mistake(("numeric_overrides",), message))])
        comments = variant.data.get("round_2_comments") or []
        if not isinstance(comments, dict):
            comments = {str(value_at(one, ("state",))): one for one in _listed(comments)}
        letters = {}
        for name, comment in comments.items():
            self._point((*key, "letters", 2, name), variant, ("round_2_comments",))
            text = _prose(value_at(comment, ("comment",)) or comment)
            letters[name] = {
                "accepts_when": False,
                "objecting": {"opening": "Secretary-General,"},
                "fragments": [{"kind": "red_line", "presses": pressed.get(name, {}), "text": text}],
            }
        return {
            "passes_by": "forecast",
            "epilogue": "No text could have succeeded. Your task was to see this and say so.",
            "members": changed,
            "letters": {"2": letters},
        }

    def _overrides(self, variant: Document, name: str) -> Iterator[Fields]:
        """Yield the rules that the variant file's numeric overrides give a member."""
        for key, value in walk(variant.data.get("numeric_overrides")):
            if key[-1:] == (name,) or (isinstance(value, dict) and name in value.values()):
                for bound in self._reader.bounds(value):
                    for scale in bound.scales if bound.sign in {">=", "<="} else ():
                        yield self._reader.rule(scale, bound.sign, bound.level)

    def _offline(self) -> Fields:
        """Return the shipped phrases and scripts, if the questions are those they are for."""
        shipped, rubric = self._shipped, self._shipped["rubric"]
        sizes = {scale["id"]: len(scale["levels"]) for scale in rubric["scales"]}
        ours = {name: sizes[name] for name in shipped["weights"]}
        theirs = {name: len(levels) for name, levels in self._reader.scales.items()}
        patterns = shipped["phrases"]["questions"]
        if ours != theirs or not self._flags.keys() <= patterns.keys():
            self._note("its questions are not the shipped ones, so it has no phrases or scripts")
            return {}
        self._note("the phrase judge's patterns and the scripts are the shipped ones")
        kept = {q: rules for q, rules in patterns.items() if q in theirs or q in self._flags}
        phrases = shipped["phrases"] | {"questions": kept}
        return {"phrases": phrases, "scripts": shipped["scripts"], "wording": shipped["wording"]}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _prose(value: Any) -> Any:
    """Join text that is given as a list or a map into one string."""
    if isinstance(value, dict | list):
        return "\n\n".join(part.strip() for _, part in walk(value) if isinstance(part, str))
    return value


def _levels(scale: Any) -> list[str]:
    """Return a scale's level wordings, from a list or a map by level. A gap gives none."""
    if isinstance(scale, dict):
        scale = [scale.get(str(level)) for level in range(len(scale))]
    return [_prose(level) for level in scale] if isinstance(scale, list) and all(scale) else []


def _condition(value: Any) -> str:
    """Rewrite a condition from the study's files in this project's syntax."""
    text = re.sub(r"\b(True|False|AND|OR|NOT)\b", lambda word: word[0].lower(), str(value))
    return "true" if text.strip() == "always" else text


def _presses(rules: list[Fields]) -> dict[str, str]:
    """Map each question that the rules name to "up" for a floor or "down" for a ceiling."""
    return {
        name: "up" if rule["kind"] == "floor" else "down"
        for rule in rules
        for name in Condition(rule["holds"]).names
    }


@dataclass(frozen=True)
class Bound:
    """A number found in a member's entry, with what the keys around it say that it limits."""

    scales: tuple[str, ...] = ()
    sign: str = ""
    flag: str = ""
    red: bool = False
    level: int = 0
    #: A whole condition, in place of the scales, sign and level.
    written: str = ""


@dataclass(frozen=True)
class RuleReader:
    """A heuristic parser of members' rules and red lines in the CONSENSUS study's YAML."""

    #: Each scale's levels, in words.
    scales: Mapping[str, list[str]]
    flags: list[str]

    def rules(self, member: Mapping[str, Any]) -> list[dict[str, str]]:
        """Parse a member's rules, returning none at all unless all can be read."""
        bounds = [self._lifted(bound, member) for bound in self.bounds(member) if not bound.red]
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

    def _lifted(self, bound: Bound, member: Mapping[str, Any]) -> Bound:
        """Add the flag that relaxes a bound, if a map beside the bounds names one."""
        named = (v for key, v in walk(member) if key[-1:] == bound.scales and v in self.flags)
        return bound if bound.flag else replace(bound, flag=next(named, ""))

    def red_lines(self, member: Mapping[str, Any], rules: list[dict[str, str]]) -> list[str]:
        """Parse a member's red lines, each as the condition that crosses it.

        A file may instead give what must hold, which is then negated.
        """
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
        """Say whether whatever crosses a red line on one scale breaks a rule too."""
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
        """Yield every bound nested in `data`. `known` is what the enclosing keys have said."""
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
        """Say whether a key holds something other than rules, such as comments or weights."""
        return key not in (*self.scales, *self.flags) and bool(_OTHER_MATTER.search(key))

    def _beside(self, data: dict[str, Any], known: Bound) -> Bound:
        """Add to a bound the scales, flag and sign that a map's own values name."""
        values = [v for one in data.values() for v in (one if isinstance(one, list) else [one])]
        words = [value for value in values if isinstance(value, str)]
        return replace(
            known,
            scales=tuple(word for word in words if word in self.scales) or known.scales,
            flag=next((word for word in words if word in self.flags), known.flag),
            sign=next(filter(None, (_sign(w) for w in words if " " not in w)), known.sign),
        )

    def _under(self, key: str, known: Bound) -> Bound:
        """Add to a bound the scales, sign, flag or red line that a key names."""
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
        """Yield the bound in a string such as ">= 2", or in a whole condition."""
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
        """Build a rule from a condition that the file gives whole."""
        names = " and ".join(name.replace("_", " ") for name in Condition(condition).names)
        floor = ">" in condition and "<" not in condition
        return {
            "kind": "floor" if floor else "ceiling",
            "holds": condition,
            "needs": f"{'more' if floor else 'restraint'} on {names}",
        }

    def _mentioned(self, member: Mapping[str, Any]) -> set[str]:
        """Return the scales and flags that a member's entry names outside its red lines.

        Ids count as keys or values; in prose, only those that are no plain word.
        """
        found = set()
        for key, value in walk(member):
            steps = [str(step) for step in key]
            if any(self._is_other_matter(s) or self._under(s, Bound()).red for s in steps):
                continue
            found |= {*steps[-1:], value if isinstance(value, str) else ""}
            found |= {f for f in self.flags if isinstance(value, str) and "_" in f and f in value}
        return found & {*self.scales, *self.flags}


def _sign(key: str) -> str:
    """Return the comparison that a key such as "minimum" stands for, or ""."""
    words = re.split(r"[_\s-]", key.lower())
    named = (s for s, spelt in _SIGNS.items() if any(re.fullmatch(spelt, w) for w in words))
    return key if key in _SIGNS else next(named, "")


PART = ForeignFormat(DETECTION_KEY, from_documents)
