"""Everything that decides the outcome of a run."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path

from puzzle_io import InputError
from puzzle_io.documents import check_version, read_json
from puzzle_io.files import write_atomically
from puzzle_io.outcome import naming

FORMAT_VERSION = 2  # added discriminator_rate, dtype, optimiser, dropout and start_from
PAPER_MODELS = ("cae", "vae", "unet", "vae_gan")
MODELS = (*PAPER_MODELS, "placer")
CONSTRUCTION_MODELS = ("policy", "restorer")  # each has a launcher of its own
LOSSES = ("mse", "ssim", "wmae")
OPTIMISERS = ("adam", "soap")
DTYPES = ("float32", "bfloat16")
SIZES = (16, 32, 64, 128, 256)
FILE, CHECKPOINTS = "config.json", "checkpoints"


def _option[Value](default: Value, help: str) -> Value:
    return field(default=default, metadata={"help": help})


def is_reference(name: str) -> bool:
    """Whether a model or a loss is a user's own, named as `FILE.py:NAME`."""
    return split_reference(name)[0].endswith(".py")


def split_reference(name: str) -> tuple[str, str]:
    """The file, which is empty for a built-in model or loss, and the name in it."""
    file, _, name = name.rpartition(":")
    return file, name


@dataclass(frozen=True)
class Config:
    """The defaults are the paper's setting, or its successor's where the paper is silent."""

    model: str = _option("cae", f"One of {', '.join(MODELS)}, or your own as FILE.py:NAME.")
    loss: str = _option("wmae", f"One of {', '.join(LOSSES)}, or your own as FILE.py:NAME.")
    c: float = _option(5.0, "WMAE's weight on pixels that come out too light.")
    dataset: str = _option("paper", "One of paper, large, solutions, imported and edges.")
    size: int = _option(256, "Pixels across a picture.")
    width: float = _option(1.0, "Scales the number of channels.")
    batch: int = _option(8, "Examples in a step, over all devices.")
    steps: int = _option(
        33_300, "Steps in all. A finished run can be given more, unless it decays."
    )
    optimiser: str = _option("adam", "Of a model that draws: adam, or soap, in fewer steps.")
    learning_rate: float = _option(2e-4, "Of the optimiser.")
    discriminator_rate: float = _option(2e-4, "The learning rate of the GAN's discriminator.")
    decay: bool = _option(False, "Warm the rate up, and let it fall to zero by the last step.")
    noise: float = _option(0.05, "Standard deviation of the Gaussian noise on patterns.")
    dropout: float = _option(0.2, "The share of the autoencoders' activations that is dropped.")
    l2: float = _option(0.01 / 255, "Penalty on the autoencoders' kernels.")
    kl: float = _option(1e-4, "Weight of the VAE's KL term.")
    adversarial: float = _option(0.01, "Weight of the adversarial loss.")
    seed: int = _option(0, "Of the weights, the order of examples and the noise.")
    start_from: str = _option("", "A work folder whose weights to begin with, not random ones.")
    dtype: str = _option("float32", "Of the activations: float32 or bfloat16.")

    def __post_init__(self) -> None:
        for name, built_in in (("model", MODELS + CONSTRUCTION_MODELS), ("loss", LOSSES)):
            if getattr(self, name) not in built_in and not is_reference(getattr(self, name)):
                raise InputError(f"{name} must be one of {', '.join(built_in)}, or FILE.py:NAME")
        for name, allowed in (("size", SIZES), ("dtype", DTYPES), ("optimiser", OPTIMISERS)):
            if getattr(self, name) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(map(str, allowed))}")
        for name in ("c", "width", "batch", "steps", "learning_rate", "discriminator_rate"):
            if not getattr(self, name) > 0:
                raise InputError(f"{name} must be positive")
        for name in ("noise", "l2", "kl", "adversarial", "seed"):
            if not getattr(self, name) >= 0:
                raise InputError(f"{name} must not be negative")
        if not 0 <= self.dropout < 1:
            raise InputError("dropout must be at least 0, and less than 1")
        if (self.model == "placer") != (self.dataset == "edges"):
            raise InputError("the model `placer` and the dataset `edges` go together")
        if self.optimiser != "adam" and not self.draws:
            raise InputError(f"the model `{self.model}` has an optimiser of its own")
        if self.dtype != "float32" and not self.draws:
            raise InputError(f"the model `{self.model}` needs float32 for its coordinates")

    @property
    def draws(self) -> bool:
        """Whether the model maps a pattern's pixels to a solution's."""
        return self.model in PAPER_MODELS or is_reference(self.model)


def read_config(workdir: Path) -> Config:
    """The config that a work folder was trained with."""
    with naming(workdir / FILE):
        document = read_json(workdir / FILE)
        try:
            check_version(document, FORMAT_VERSION)
            return Config(**document["config"])
        except (TypeError, KeyError, AttributeError) as error:
            raise InputError(f"not a training config: {error}") from None


def has_checkpoint(workdir: Path) -> bool:
    """Whether a run got as far as a whole checkpoint, which is named by its step alone."""
    return any(path.name.isdigit() for path in (workdir / CHECKPOINTS).glob("*"))


def check_workdir(workdir: Path, config: Config) -> None:
    """Refuses a work folder that holds another run. One that saved nothing doesn't count."""
    if not has_checkpoint(workdir):
        if (workdir / FILE).exists():
            read_config(workdir)  # a file of that name that isn't ours must not be replaced
        return
    old, new = dataclasses.asdict(read_config(workdir)), dataclasses.asdict(config)
    changed = [name for name in new if old[name] != new[name] and (name != "steps" or config.decay)]
    if changed:
        differences = ", ".join(f"{name}={old[name]} (not {new[name]})" for name in changed)
        raise InputError(f"{workdir} holds a run with {differences}; choose another work folder")


def check_pairs(workdir: Path, pairs: str | None) -> None:
    """Refuses a work folder that records another digest of its imported pairs."""
    if has_checkpoint(workdir) and read_json(workdir / FILE).get("pairs") not in (None, pairs):
        raise InputError(f"{workdir} holds a run on other pairs; choose another work folder")


def write_config(workdir: Path, config: Config, pairs: str | None = None) -> None:
    """Records the config in its work folder."""
    document = {"version": FORMAT_VERSION, "config": dataclasses.asdict(config), "pairs": pairs}
    write_atomically(workdir / FILE, json.dumps(document, indent=2) + "\n")
