import itertools

import numpy as np
import pytest
import shapely
import tensorflow_datasets as tfds
from figures import picture, placed
from PIL import Image

import tangram_jax
from tangram_jax import InputError, generate, silhouette_of
from tangram_jax.data import load_arrays
from tangram_jax.data.loading import prepared, reduced
from tangram_jax.data.pairs import draw_pair
from tangram_jax.generator import HABITS, distinct_figures, fingerprint
from tangram_jax.geometry.convex import outlines_of
from tangram_jax.geometry.pieces import CORNERS, SET, pieces_of
from tangram_jax.paper.readability import is_readable
from tangram_jax.placer import canvas
from tangram_jax.placer import examples as placer_examples


@pytest.mark.parametrize("habit", HABITS)
def test_every_generated_figure_is_seven_pieces_that_do_not_overlap(habit):
    for figure in generate(100, habit=habit):
        assert [p.kind for p in figure] == [p.kind for p in generate(1)[0]]
        assert shapely.union_all(
            [shapely.Polygon(p.vertices) for p in figure], grid_size=1e-9
        ).area == pytest.approx(8)


def test_figures_have_holes_separate_regions_and_free_turns():
    figures = generate(200)
    regions = [shapely.get_parts(silhouette_of(figure).buffer(0.01)) for figure in figures]
    assert sum(bool(parts[0].interiors) for parts in regions) > 10
    assert sum(len(parts) > 1 for parts in regions) > 5
    assert sum(any(1 < p.angle % 45 < 44 for p in figure) for figure in figures) > 10


def test_a_fingerprint_depends_on_the_silhouette_alone():
    for poses in itertools.islice(distinct_figures(0), 30):
        at = (poses[:, 1:3] @ [1, 1j]) * np.exp(0.7j) + 3
        turned = np.column_stack([poses[:, 0], at.real, at.imag, poses[:, 3] + 0.7])
        assert fingerprint(turned) == fingerprint(poses)
        mirrored = poses * [1, 1, -1, -1]
        mirrored[:, 3] -= np.pi / 2 * (poses[:, 0] < 3)
        mirrored[-1, 0] = 4 + 5 - poses[-1, 0]  # the parallelogram's two forms
        assert silhouette_of(pieces_of(mirrored)).area == pytest.approx(8, rel=1e-5)
        assert fingerprint(mirrored) == fingerprint(poses)


def test_the_default_dataset_has_the_papers_size_and_look(tmp_path):
    splits = tfds.data_source("tangram", data_dir=tmp_path)
    assert {name: len(split) for name, split in splits.items()} == {
        "train": 888,
        "validation": 46,
        "test": 46,
    }
    for example in splits["test"]:
        assert is_readable(example["pattern"][..., 0], example["solution"][..., 0])
        half = {name: reduced(example[name], 128)[..., 0] for name in ("pattern", "solution")}
        assert is_readable(example["pattern"][..., 0], half["solution"])
        assert not is_readable(example["pattern"][..., 0], half["pattern"])
        assert not is_readable(example["pattern"][..., 0], example["pattern"][..., 0])
        assert (example["masks"].max(0) * 255 == example["pattern"][..., 0]).all()
        centres = [np.argwhere(mask).mean(0)[::-1] + 0.5 for mask in example["masks"]]
        assert np.allclose(centres, example["poses"][:, 1:3], atol=1)
    spreads = {
        name: {round(float(np.cov(np.nonzero(e["pattern"][..., 0])).trace()), 6) for e in split}
        for name, split in splits.items()
    }
    assert not spreads["train"] & (spreads["test"] | spreads["validation"])


def write_pairs(root, count, seed=0):
    for split, kind in itertools.product(("train", "test"), ("patterns", "solutions")):
        (root / split / kind).mkdir(parents=True, exist_ok=True)
        for k, poses in enumerate(itertools.islice(distinct_figures(seed), count)):
            Image.fromarray(255 - draw_pair(poses)[kind == "solutions"]).save(
                root / split / kind / f"{k}.png"
            )


def test_own_pairs_are_imported_and_imported_again_when_they_change(tmp_path):
    for seed in (0, 1):
        write_pairs(tmp_path / "own", 3, seed)
        arrays = load_arrays(prepared("imported", tmp_path / "data", tmp_path / "own"), "test")
        expected = {
            draw_pair(poses)[1].tobytes() for poses in itertools.islice(distinct_figures(seed), 3)
        }
        assert {solution.tobytes() for solution in arrays["solution"]} == expected


def test_a_bad_pair_is_named(tmp_path):
    write_pairs(tmp_path, 2)
    (tmp_path / "train/solutions/1.png").write_bytes(b"junk")
    with pytest.raises(InputError, match=r"solutions/1\.png: not a picture"):
        prepared("imported", tmp_path / "data", tmp_path)
    (tmp_path / "train/solutions/1.png").unlink()
    with pytest.raises(InputError, match=r"patterns/1\.png has no partner"):
        prepared("imported", tmp_path / "data", tmp_path)


def test_tangans_folders_are_imported_with_their_dark_pieces(shared, tmp_path):
    test = load_arrays(prepared("imported", tmp_path, shared / "tangram" / "tangan"), "test")
    assert len(test["pattern"]) == 100
    assert (
        (test["solution"] > 127).sum((1, 2, 3)) > 0.88 * (test["pattern"] > 127).sum((1, 2, 3))
    ).mean() > 0.9


def test_an_examples_choices_stand_for_the_true_poses():
    rng = np.random.default_rng(0)
    for poses in itertools.islice(distinct_figures(2), 10):
        stages = placer_examples.training_example(poses, rng)
        assert stages["left"][0].tolist() == np.bincount(SET).tolist()
        edges = stages["edges"][0].astype(float)
        laid = [
            canvas.pose_of(
                edges[k],
                end,
                int(stages["choices"][0, k, end]),
                stages["corrections"][0, k, end] * placer_examples.CORRECTION_STEP,
            )
            for k, end in np.argwhere(stages["choices"][0] < canvas.NO_PIECE)
        ]
        shapes = [
            shapely.MultiPoint(outline).convex_hull
            for outline in outlines_of(CORNERS, np.array(laid), 1.0)
        ]
        for a, b in itertools.combinations(shapes, 2):
            assert not 0.15 < a.intersection(b).area / a.area < 0.95


def test_the_shipped_network_draws_readable_pictures_of_new_figures():
    patterns = [np.asarray(picture(*placed(f, 55, 20)).convert("L")) for f in generate(30, seed=99)]
    assert (
        sum(is_readable(255 - pattern, tangram_jax.predict(pattern)) for pattern in patterns) >= 25
    )


def test_diagrams_replace_only_diagrams(run, tmp_path):
    command = "datasets/write_diagrams.py", "--out=out", "--count=1", "--test_count=1"
    assert [run(*command).returncode for _ in range(2)] == [0, 0]
    mine = tmp_path / "out/train-primitives.json"
    mine.write_text("{}")
    assert "holds other files" in run(*command).stderr
    assert mine.read_text() == "{}"
