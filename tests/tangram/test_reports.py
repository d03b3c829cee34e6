import numpy as np

from tangram_jax.paper import evaluation, reports, runs


def trained(run, drawn):
    truth = np.ones((2, 8, 8, 1), np.float32)
    truth[:, 4] = 0
    scores = {name: np.full(2, drawn.mean()) for name in ("mse", "ssim", "wmae", "readable")}
    history = [{"step": k, "train/loss": 1 / k, "validation/loss": 2 / k} for k in (1, 2)]
    return evaluation.Tested(
        runs.config_of(run, "small", "paper", 0),
        history,
        np.ones_like(truth),
        truth,
        drawn,
        scores,
        1.0,
    )


UNCUT = trained("vae_gan/wmae/50", np.ones((2, 8, 8, 1), np.float32))
BLACK = trained("cae/mse", np.zeros((2, 8, 8, 1), np.float32))


def test_a_table_gives_missed_and_extra_cuts_and_the_spread_over_seeds():
    rows = reports.table([[UNCUT], [BLACK, UNCUT]]).splitlines()
    assert rows[2] == "| VAE-GAN WMAE c=50 | 1.0000 | 1.0000 | 1.0000 | 1.00 | 0.00 | 1.00 | 1.0 |"
    assert "| 0.50 ± 0.71 | 3.50 ± 4.95 |" in rows[3]


def test_every_figure_names_its_runs(tmp_path):
    for name, draw in reports.FIGURES.items():
        figure = draw([[UNCUT], [BLACK]])
        figure.savefig(tmp_path / f"{name}.png")
        assert any("CAE MSE" in axes.get_title() + axes.get_ylabel() for axes in figure.axes)
