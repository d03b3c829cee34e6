"""Needs the real detectron2: `make test-detectron`."""

import pytest
import torch
from detectron2.modeling import build_model
from huggingface_hub import hf_hub_download
from PIL import ImageDraw
from safetensors.torch import load_file

from construct_search import InputError, load, solve
from construct_search.render.diagram import draw_problem
from construct_search.vision.fit.proposals import Proposals
from construct_search.vision.rcnn import coco, imagenet, reader, training
from construct_search.vision.rcnn.network import config_for
from construct_search.vision.reading import read_picture
from puzzle_io.drawing import to_image


def picture(name):
    problem = load(name).problem
    return to_image(draw_problem(problem.given, problem.goals[0]))


@pytest.fixture(scope="module")
def diagrams(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diagrams")
    for split, count in (("train", 4), ("test", 1)):
        coco.write_split(folder, split, count)
    return folder


def trained(diagrams, workdir, *overrides, task="primitives", steps=1, **options):
    short = ["SOLVER.MAX_ITER", steps, "SOLVER.WARMUP_ITERS", 0, "SOLVER.IMS_PER_BATCH", 1]
    training.train(diagrams, task, "slim", workdir, [*short, *overrides], **options)
    return torch.load(workdir / f"{task}.pt")


def test_training_changes_the_weights_and_resumes(diagrams, tmp_path):
    weights = [
        trained(diagrams, tmp_path, task="intersections", steps=n, hinted=True) for n in (2, 4)
    ]
    batches = [w["backbone.bottom_up.stem.conv1.norm.num_batches_tracked"].item() for w in weights]
    assert batches == [2, 4]
    assert weights[0].keys() == build_model(config_for("slim")).state_dict().keys()
    assert not torch.equal(*(w["roi_heads.box_head.fc1.weight"] for w in weights))


def test_the_fine_model_starts_from_a_slim_one_and_learns_positions(diagrams, tmp_path):
    trained(diagrams, tmp_path / "slim")
    options = ["MODEL.WEIGHTS", str(tmp_path / "slim/primitives.pt"), "SOLVER.MAX_ITER", 2]
    training.train(diagrams, "primitives", "slim_fine", tmp_path, options)
    assert torch.load(tmp_path / "primitives.pt")["roi_heads.mask_head.position"].any()


def test_the_seed_decides_the_weights(diagrams, tmp_path):
    first, again, other = (
        trained(diagrams, tmp_path / name, "SEED", seed)["roi_heads.box_head.fc1.weight"]
        for name, seed in (("a", 3), ("b", 3), ("c", 4))
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_a_folder_refuses_another_task_only_once_it_has_a_checkpoint(diagrams, tmp_path):
    with pytest.raises(AssertionError, match="not found"):
        trained(diagrams, tmp_path, "MODEL.WEIGHTS", "absent.pt", task="intersections")
    trained(diagrams, tmp_path)
    for _ in ("with its record", "as release 0.2.0 left it"):
        with pytest.raises(InputError, match=r"task=primitives \(not intersections\)"):
            trained(diagrams, tmp_path, task="intersections")
        (tmp_path / "run.json").unlink(missing_ok=True)
    assert not (tmp_path / "intersections.pt").exists()


def test_only_the_forward_pass_of_training_is_in_bfloat16(diagrams, tmp_path):
    seen = []

    def watch(module, _, output):
        if isinstance(module, torch.nn.Linear):
            seen.append(("train" if module.training else "test", output.dtype))
            if module.training:
                note = lambda _: seen.append(("backward", torch.is_autocast_enabled("cpu")))  # noqa: E731
                output.register_hook(note)

    with torch.nn.modules.module.register_module_forward_hook(watch):
        trained(diagrams, tmp_path, "SOLVER.BFLOAT16", True, "MODEL.DEVICE", "cpu")
    assert set(seen) == {("train", torch.bfloat16), ("backward", False), ("test", torch.float32)}


@pytest.mark.parametrize(("backbone", "blocks"), [("resnet50", 6), ("resnet101", 23)])
def test_the_papers_backbones_build(backbone, blocks):
    assert len(build_model(config_for(backbone)).backbone.bottom_up.res4) == blocks


def test_a_resnet_starts_from_imagenet_weights_by_name(diagrams, tmp_path, monkeypatch):
    # The hub's client overflows where the environment sets a timeout of years.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 300)
    name = imagenet.USUAL["resnet50"]
    frozen = ["SOLVER.MAX_ITER", 1, "SOLVER.IMS_PER_BATCH", 1, "SOLVER.BASE_LR", 0.0]
    small = ["MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE", 8, "MODEL.RPN.POST_NMS_TOPK_TEST", 8]
    options = [*frozen, *small, "DATALOADER.NUM_WORKERS", 0]
    training.train(diagrams, "primitives", "resnet50", tmp_path, options, pretrained=name)
    ours = torch.load(tmp_path / "primitives.pt")["backbone.bottom_up.res5.2.conv3.weight"]
    theirs = load_file(hf_hub_download(name, imagenet.FILE))["layer4.2.conv3.weight"]
    assert torch.equal(ours, theirs.half())
    with pytest.raises(InputError, match="cannot start from"):
        training.train(diagrams, "primitives", "slim", tmp_path / "slim", pretrained=name)


@pytest.mark.parametrize(
    ("name", "moves"), [("midpoint", 4), ("circle-center", 5), ("inscribed-square", 7)]
)
def test_the_shipped_network_reads_problems(name, moves):
    assert solve(picture(name), 200, reader="mask_rcnn").moves == moves


def test_the_network_passes_over_a_scribble_that_fitting_refuses():
    image = picture("midpoint")
    zigzag = [(60 + 8 * k, 60 + 55 * (k % 2) + 3 * (k % 3)) for k in range(11)]
    ImageDraw.Draw(image).line(zigzag, "black", 2)
    assert read_picture(image).doubt
    reading = read_picture(image, reader=reader.propose)
    assert not reading.doubt
    assert "is no part of the figure" in reading.relations[-1]


def test_what_the_network_misses_stays_missing():
    def short_sighted(ink):
        carriers, dots, _ = reader.propose(ink)
        return Proposals(carriers[:-1], dots)

    assert "was not read" in read_picture(picture("inscribed-square"), reader=short_sighted).doubt


def test_redrawing_at_every_step_finds_the_perpendicular_bisector():
    solution = solve("perpendicular-bisector", 300, free_points=0, redraw=True)
    assert (solution.status, solution.moves, solution.shortest) == ("solved", 3, False)
