"""ImageNet weights for the paper's backbones, from Hugging Face's hub or from a folder."""

import re
from pathlib import Path

import torch

from puzzle_io import InputError

USUAL = {"resnet50": "timm/resnet50.a1_in1k", "resnet101": "timm/resnet101.a1_in1k"}
FILE = "model.safetensors"
# Such weights take their stride in the 3×3 convolution, and pixels in RGB, scaled like this.
SETTINGS = {
    "MODEL.RESNETS.STRIDE_IN_1X1": False,
    "INPUT.FORMAT": "RGB",
    "MODEL.PIXEL_MEAN": [123.675, 116.28, 103.53],
    "MODEL.PIXEL_STD": [58.395, 57.12, 57.375],
}
_RENAMINGS = (
    (r"^(conv1|bn1)\.", r"stem.\1."),
    (r"^layer(\d)", lambda match: f"res{int(match[1]) + 1}"),
    (r"bn(\d)", r"conv\1.norm"),
    (r"downsample\.0", "shortcut"),
    (r"downsample\.1", "shortcut.norm"),
)


def _renamed(name: str) -> str:
    for pattern, replacement in _RENAMINGS:
        name = re.sub(pattern, replacement, name)
    return name


def load_into(resnet: torch.nn.Module, source: str) -> None:
    """Gives detectron2's ResNet the weights of timm's, by its name on the hub or its folder."""
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    try:
        file = Path(source, FILE) if Path(source).is_dir() else hf_hub_download(source, FILE)
        weights = {_renamed(k): v for k, v in load_file(file).items() if not k.startswith("fc.")}
        resnet.load_state_dict(weights)
    except Exception as error:  # the hub's client and torch raise many kinds
        cause = str(error).strip().splitlines()[0]
        raise InputError(f"cannot start from the weights {source}: {cause}") from None
