"""What an import did."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Imported:
    added: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Imported") -> "Imported":
        return Imported(self.added + other.added, self.skipped + other.skipped)

    def as_json(self) -> dict[str, dict[str, int]]:
        kinds = ("runs", "items", "ratings")
        return {name: {kind: found[kind] for kind in kinds} for name, found in vars(self).items()}
