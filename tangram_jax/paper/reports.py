"""Tables as Markdown, and figures. Each takes, for every run, its repeats with other seeds."""

import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from scipy.ndimage import minimum_filter

from tangram_jax.paper.evaluation import Tested

Runs = Sequence[Sequence[Tested]]
SHOWN = 15  # inferences in a grid, as in the paper
LIGHT = 0.5
WHOLLY_INSIDE = 0.99  # a pattern's pixel that no edge passes through
RIM_SHARE = 128  # a figure's rim is one part in this many of the picture
# The heading and the decimals of each figure of a summary.
COLUMNS = {
    "mse": ("MSE", 4),
    "ssim": ("1 − SSIM", 4),
    "wmae": ("WMAE", 4),
    "cuts_missed": ("Cuts missed", 2),
    "extra_cuts": ("Extra cuts", 2),
    "readable": ("Readable", 2),
    "ceiling": ("Truth readable", 2),
    "valid": ("Valid poses", 2),
    "milliseconds": ("Inference, ms", 1),
}


def _with_spread(values: Sequence[float], digits: int) -> str:
    spread = f" ± {np.std(values, ddof=1):.{digits}f}" if len(values) > 1 else ""
    return f"{np.mean(values):.{digits}f}{spread}"


def cut_errors(run: Tested) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Masks of the true cuts, of those missed (false positives) and of extra ones (negatives)."""
    # The authors' solutions are also outlined, and drawing that outline is not finding a cut.
    across = 2 * -(-run.pattern.shape[1] // RIM_SHARE) + 1
    inside = minimum_filter(run.pattern, across, axes=(1, 2)) > WHOLLY_INSIDE
    is_light = run.drawn > LIGHT
    cuts = inside & (run.truth <= LIGHT)
    return cuts, cuts & is_light, inside & ~cuts & ~is_light


def summary(run: Tested) -> dict[str, float]:
    """The means over a split. Errors in cuts are left out where no true cut shows."""
    figures = {name: float(values.mean()) for name, values in run.scores.items()}
    cuts, missed, extra = (int(mask.sum()) for mask in cut_errors(run))
    if cuts:
        figures |= {"cuts_missed": missed / cuts, "extra_cuts": extra / cuts}
    return figures | {"milliseconds": run.milliseconds}


def table(runs: Runs, names: Sequence[str] = ()) -> str:
    """Tables 1 to 3: every metric, with its spread over seeds."""
    summaries = [[summary(run) for run in repeats] for repeats in runs]
    shown = [key for key in COLUMNS if any(key in repeats[0] for repeats in summaries)]
    rows = [["Run", *(COLUMNS[key][0] for key in shown)], ["---", *["---:"] * len(shown)]]
    for name, repeats in zip(names or [r[0].name for r in runs], summaries, strict=True):
        cells = (
            _with_spread([one[key] for one in repeats], COLUMNS[key][1])
            if key in repeats[0]
            else ""
            for key in shown
        )
        rows.append([name, *cells])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def curves(runs: Runs) -> Figure:
    """Figures 6 and 11: the training and validation losses."""
    columns = min(len(runs), 4)
    figure = Figure((3.2 * columns, 2.6 * -(-len(runs) // columns)), layout="constrained")
    for place, (run, *_) in enumerate(runs, 1):
        axes = figure.add_subplot(
            -(-len(runs) // columns), columns, place, title=run.name, xlabel="step", yscale="log"
        )
        for name in ("train/loss", "validation/loss", "train/adversarial"):
            if name in run.history[0]:
                axes.plot(*([row[k] for row in run.history] for k in ("step", name)), label=name)
        axes.legend(fontsize=7)
    return figure


def _gallery(
    rows: Sequence[tuple[str, Sequence[np.ndarray]]], titles: Sequence[Sequence[str]] = ()
) -> Figure:
    columns, cell = len(rows[0][1]), 1.8 if titles else 0.9
    figure = Figure(
        (1.4 + cell * columns, cell * len(rows) * (1.25 if titles else 1)), layout="constrained"
    )
    panels = figure.subplots(
        len(rows), columns, squeeze=False, subplot_kw={"xticks": [], "yticks": []}
    )
    for r, (label, pictures) in enumerate(rows):
        panels[r, 0].set_ylabel(label, rotation=0, ha="right", va="center", fontsize=8)
        for c, picture in enumerate(pictures):
            panels[r, c].imshow(np.squeeze(picture), cmap="gray", vmin=0, vmax=1)
            panels[r, c].set_title(titles[r][c] if titles else "", fontsize=7)
    return figure


def grid(runs: Runs) -> Figure:
    """Figures 7, 12 and 14: each run's inferences under the patterns and the truth."""
    rows = [("Pattern", runs[0][0].pattern), ("Truth", runs[0][0].truth)]
    rows += [(run.name, run.drawn) for run, *_ in runs]
    return _gallery([(label, list(pictures[:SHOWN])) for label, pictures in rows])


def misranked(runs: Runs) -> Figure:
    """Figure 8: where a metric prefers the picture that misses far more of the cuts."""
    firsts = [run for run, *_ in runs]
    missed = [
        masks[1].sum((1, 2, 3)) / np.maximum(masks[0].sum((1, 2, 3)), 1)
        for masks in map(cut_errors, firsts)
    ]
    rows, titles = [], []
    for metric in ("ssim", "mse"):
        cases = [
            (missed[a][k] - missed[b][k], a, b, k)
            for a, b in itertools.permutations(range(len(firsts)), 2)
            for k in np.flatnonzero(firsts[a].scores[metric] <= firsts[b].scores[metric])
        ]
        _, a, b, k = max(cases)
        rows.append((metric.upper(), [firsts[a].truth[k], firsts[a].drawn[k], firsts[b].drawn[k]]))
        titles.append(
            [
                "Truth",
                *(
                    f"{firsts[r].name}: {firsts[r].scores[metric][k]:.4f}\n"
                    f"{missed[r][k]:.0%} of cuts missed"
                    for r in (a, b)
                ),
            ]
        )
    return _gallery(rows, titles)


def errors(runs: Runs) -> Figure:
    """Figures 9 and 13: missed cuts in red and extra ones in blue, as shares of the true cuts."""
    pictures, titles = [], []
    for run, *_ in runs:
        cuts, missed, extra = (mask[0] for mask in cut_errors(run))
        pictures.append(
            np.select([missed, extra], [[0.9, 0.1, 0.1], [0.1, 0.4, 0.95]], run.truth[0])
        )
        titles.append(
            f"{run.name}\nFP {missed.sum() / cuts.sum():.2f}, FN {extra.sum() / cuts.sum():.2f}"
        )
    return _gallery([("", pictures)], [titles])


FIGURES = {"curves": curves, "grid": grid, "misranked": misranked, "errors": errors}
