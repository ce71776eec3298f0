"""Agreement against cost."""

import altair as alt
import pandas as pd

from annotation.reports.agreement.tables import ANSWERS
from annotation.reports.agreement.thrift import Thrift

# Okabe and Ito's colours, which colour-blind readers can tell apart; shapes say the same.
_COLOURS = ["#0072B2", "#D55E00", "#767676"]
_SHAPES = ["circle", "cross", "diamond"]


def cost_chart(found: Thrift) -> alt.LayerChart | None:
    """None unless two options have a cost and an alpha. Points are numbered as in the table."""
    rows = [
        {
            "number": number,
            "judge": option.judge,
            "label": option.label,
            "cost": option.cost,
            "alpha": option.alpha.value,
            **dict(zip(("low", "high"), option.alpha.ci or (None, None), strict=True)),
            "Verdict": ANSWERS[option.verdict.answer],
        }
        for number, option in enumerate(found.options, 1)
        if option.cost is not None and option.alpha.value is not None
    ]
    if len(rows) < 2:
        return None
    verdicts = list(ANSWERS.values())
    reach = max(option.cost or 0 for option in found.options) * 1.05 or 1
    title = "Lowest alpha with a person"
    base = alt.Chart(pd.DataFrame(rows)).encode(
        x=alt.X(
            "cost:Q",
            title="US dollars a text",
            scale=alt.Scale(domain=[0, reach]),
            axis=alt.Axis(format="$.3~f", tickCount=5),
        ),
        y=alt.Y("alpha:Q", title=title),
    )
    points = base.mark_point(size=130, filled=True, opacity=1).encode(
        color=alt.Color(
            "Verdict:N",
            scale=alt.Scale(domain=verdicts, range=_COLOURS),
            legend=alt.Legend(orient="bottom", title=None),
        ),
        shape=alt.Shape("Verdict:N", scale=alt.Scale(domain=verdicts, range=_SHAPES)),
        tooltip=[
            "label",
            alt.Tooltip("cost:Q", format="$.4f"),
            alt.Tooltip("alpha:Q", format=".2f"),
        ],
    )
    joins = base.mark_line(color="#b4b2aa", strokeDash=[3, 3]).encode(detail="judge:N")
    bars = base.mark_rule(color="#555e6b").encode(y=alt.Y("low:Q", title=title), y2="high:Q")
    numbers = base.mark_text(dx=13, dy=-9, fontSize=13).encode(text="number:N")
    return alt.LayerChart(layer=[joins, bars, points, numbers], height=420)
