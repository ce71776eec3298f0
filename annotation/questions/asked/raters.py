"""Do the raters agree? It is answered where a study has ratings and no runs."""

from collections.abc import Iterator

from annotation.core.prose import count
from annotation.play.protocol import Frozen
from annotation.questions.agreement.result import Agreement
from annotation.questions.judging import ALPHA_NOTE, lowest_alphas
from annotation.questions.leads import short_list
from annotation.questions.question import Evidence, Planned, PowerAnalysis, ResearchQuestion
from annotation.questions.result import Result, waiting
from annotation.scenarios import Loaded
from annotation.stats.versus import PANEL_ALPHA


class Raters(ResearchQuestion):
    """The research question "Do the raters agree?", answered by Krippendorff's alpha."""

    key, asks, place = "raters", "Do the raters agree?", 50

    @classmethod
    def fits(cls, loaded: Loaded) -> bool:
        """Return False: a protocol's audits give too few texts two independent raters."""
        return False

    def power_analysis(self, planned: Planned) -> PowerAnalysis:
        return PowerAnalysis(ALPHA_NOTE, "No power is worked out for it.", False)

    def answer(self, evidence: Evidence, frozen: Frozen) -> Result:
        return _result(evidence.agreement.figures)

    @classmethod
    def explore(cls, evidence: Evidence, measure: str | None) -> Iterator[Result]:
        if not evidence.findings.leagues and evidence.agreement.figures.raters:
            yield _result(evidence.agreement.figures)


def _result(found: Agreement) -> Result:
    """Say on how many rubric questions the raters' alpha reaches the usual floor."""
    alphas = {one.asked.label: one.alpha for one in found.questions.values()}
    known = {label: one.value for label, one in alphas.items() if one.value is not None}
    if not known:
        return waiting(found.waiting_for or "")
    low = [label for label, value in known.items() if value < PANEL_ALPHA]
    reach = " to ".join(
        dict.fromkeys(f"{value:z.2f}" for value in (min(known.values()), max(known.values())))
    )
    said = (
        f"They reach the usual floor for agreement ({PANEL_ALPHA}) on {len(known) - len(low)} of "
        f"{count(len(known), 'question')}, with an alpha of {reach}."
    )
    if low:
        said += f" They fall short on {short_list(low, 'and')}."
    figure = lowest_alphas("raters", "How far the raters agree", alphas)
    return Result(said, f"{count(found.raters, 'rater')}. {ALPHA_NOTE}", figure, {"alpha": known})


QUESTION = Raters
