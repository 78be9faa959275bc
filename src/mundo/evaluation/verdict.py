"""Whether to trust a method on a species, in plain words."""

from collections.abc import Iterator

import polars as pl

from mundo.evaluation.results import Results

FEWEST_PROTEINS = 50
# A lead in weighted Fmax counts if it is this large, and also twice its standard error over the folds.
LEAST_LEAD = 0.02


def verdicts(results: Results, method: str) -> Iterator[str]:
    """A line for each aspect, from results that include the baselines."""
    for (aspect,), scores in results.folds.group_by("aspect", maintain_order=True):
        proteins = int(scores.filter(method=method, metric="proteins", run=0)["value"].sum())
        if proteins < FEWEST_PROTEINS:
            yield f"{aspect}: too few proteins were tested to tell ({proteins}; it takes {FEWEST_PROTEINS})."
            continue
        fmax = scores.filter(metric="weighted_fmax").pivot("method", index=["run", "fold"], values="value")
        means = fmax.mean().row(0, named=True)
        guessing = f"{means['frequency']:.2f} for guessing common terms"
        if "homology" in means and _leads(fmax["homology"] - fmax[method]):
            advice = f"prefer --method homology. It reaches {means['homology']:.2f}, against {means[method]:.2f}"
            yield f"{aspect}: {advice} for {method} and {guessing}."
        elif _leads(fmax[method] - fmax["frequency"]):
            rivals = f"{means['homology']:.2f} for the homology vote and " if "homology" in means else ""
            standing = f"{method} reaches {means[method]:.2f}, against {rivals}{guessing}"
            yield f"{aspect}: worth using. {standing}.{_at_its_best(results.curves, method, str(aspect))}"
        else:
            yield f"{aspect}: do not trust. {method} reaches {means[method]:.2f}, no clear gain on {guessing}."


def _leads(differences: pl.Series) -> bool:
    values = differences.to_numpy()
    error = values.std(ddof=1) / len(values) ** 0.5 if len(values) > 1 else 0
    return bool(values.mean() >= max(LEAST_LEAD, 2 * error))


def _at_its_best(curves: pl.DataFrame, method: str, aspect: str) -> str:
    precision, recall = pl.col("precision"), pl.col("recall")
    own = curves.filter(recall > 0, method=method, aspect=aspect)
    best = own.sort(precision * recall / (precision + recall), "threshold").row(-1, named=True)
    return (
        f" From a score of {best['threshold']:.2f}, {best['precision']:.0%} of its terms were right"
        f" and it found {best['recall']:.0%} of the true ones."
    )
