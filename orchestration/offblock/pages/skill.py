"""The reliability curve and the thresholds that the products' scoreboards share."""

from offblock.pages import charts
from offblock.pages.charts import Chart, Series
from offblock.pages.visit import Visit
from offblock_ml.metrics import reliability

FEWEST_IN_A_BIN = 10
# A skill from fewer forecasts is mostly chance, and is shown in grey.
FEW = 30


def reliability_chart(
    visit: Visit, query: str, parameters: list[object], baseline: str
) -> Chart | None:
    outcomes = visit.con.execute(query, parameters).df()
    label, own, base = outcomes.columns
    curves = []
    for name, style, column in ((baseline, "base dots", base), ("Model", "main dots", own)):
        rows = outcomes[[label, column]].dropna()
        bins = reliability(rows[label].to_numpy(bool), rows[column].to_numpy(float))
        bins = bins[bins.rows >= FEWEST_IN_A_BIN]
        curves.append(Series(name, style, list(zip(bins.predicted, bins.observed, strict=True))))
    if not curves[-1].points:
        return None
    whole = charts.shares([0, 1])
    return Chart(whole, whole, [Series("Perfect", "faint dashed", [(0, 0), (1, 1)]), *curves])
