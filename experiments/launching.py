"""What the launchers that train have in common: the flags for several hosts, and the start."""

from absl import app, flags, logging

from puzzle_io.cache import keep_compiled_programs
from puzzle_io.machine import keep_one_scratch_space

COORDINATOR = flags.DEFINE_string(
    "coordinator", None, "HOST:PORT of process 0, or `auto` on a TPU pod or Slurm."
)
PROCESSES = flags.DEFINE_integer("processes", None, "How many hosts take part.")
PROCESS_ID = flags.DEFINE_integer("process_id", None, "Which of them this is.")


def start(argv: list[str]) -> bool:
    """Readies JAX and joins any other hosts. Tells whether this one is to write the results."""
    if len(argv) > 1:
        raise app.UsageError(f"unexpected {argv[1]!r}", exitcode=2)
    logging.set_verbosity(logging.ERROR)  # orbax says a great deal at the usual level
    keep_one_scratch_space()
    keep_compiled_programs()
    import jax

    if COORDINATOR.value:
        address = None if COORDINATOR.value == "auto" else COORDINATOR.value
        jax.distributed.initialize(address, PROCESSES.value, PROCESS_ID.value)
    return jax.process_index() == 0
