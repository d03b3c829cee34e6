"""Needs the real detectron2: `make test-detectron`."""

import pytest
import torch
from detectron2.modeling import build_model

from construct_search import load, solve
from construct_search.render.diagram import draw_problem
from construct_search.vision.fit.proposals import Proposals
from construct_search.vision.rcnn import coco, reader, training
from construct_search.vision.rcnn.network import config_for
from construct_search.vision.reading import read_picture
from puzzle_io.drawing import to_image


def picture(name):
    problem = load(name).problem
    return to_image(draw_problem(problem.given, problem.goals[0]))


def test_training_changes_the_weights_and_resumes(tmp_path):
    for split in coco.SPLITS:
        coco.write_split(tmp_path, split, 4)
    weights = []
    for steps in (2, 4):
        overrides = ["SOLVER.MAX_ITER", steps, "SOLVER.WARMUP_ITERS", 1]
        training.train(tmp_path, "intersections", "slim", tmp_path / "run", overrides, hinted=True)
        weights.append(torch.load(tmp_path / "run" / "intersections.pt"))
    batches = [w["backbone.bottom_up.stem.conv1.norm.num_batches_tracked"].item() for w in weights]
    assert batches == [2, 4]
    assert weights[0].keys() == build_model(config_for("slim")).state_dict().keys()
    assert not torch.equal(*(w["roi_heads.box_head.fc1.weight"] for w in weights))


@pytest.mark.parametrize(("backbone", "blocks"), [("resnet50", 6), ("resnet101", 23)])
def test_the_papers_backbones_build(backbone, blocks):
    assert len(build_model(config_for(backbone)).backbone.bottom_up.res4) == blocks


@pytest.mark.parametrize(
    ("name", "moves"), [("midpoint", 4), ("circle-center", 5), ("inscribed-square", 7)]
)
def test_the_shipped_network_reads_problems(name, moves):
    assert solve(picture(name), 200, reader="mask_rcnn").moves == moves


def test_what_the_network_misses_stays_missing():
    def short_sighted(ink):
        carriers, dots = reader.propose(ink)
        return Proposals(carriers[:-1], dots)

    assert "was not read" in read_picture(picture("inscribed-square"), reader=short_sighted).doubt


def test_redrawing_at_every_step_finds_the_perpendicular_bisector():
    solution = solve("perpendicular-bisector", 300, free_points=0, redraw=True)
    assert (solution.status, solution.moves, solution.shortest) == ("solved", 3, False)
