"""Which judge the researcher put in force for each scenario, and when."""

from dataclasses import dataclass

from annotation.study.store import Store, now


@dataclass(frozen=True)
class Adoption:
    """A researcher's choice of the judge that a scenario's results go by."""

    scenario: str
    judge: str
    adopted_at: str


class Adoptions(Store):
    def add(self, scenario: str, judge: str | None) -> None:
        """Put a judge in force. With None, the scenario goes back to having none adopted."""
        self._insert("adoptions", {"scenario": scenario, "judge": judge, "adopted_at": now()})

    def standing(self) -> dict[str, Adoption]:
        """Give by scenario the latest adoption, unless it was undone."""
        rows = self._rows("SELECT * FROM adoptions ORDER BY adopted_at, rowid")
        latest = {row["scenario"]: row for row in rows}
        return {name: Adoption(**row) for name, row in latest.items() if row["judge"]}
