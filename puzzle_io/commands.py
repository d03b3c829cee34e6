"""Runs a command that has subcommands, and defines the flags that both commands share."""

import inspect
import io
import math
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from absl import flags, logging
from absl.flags import argparse_flags

from puzzle_io import cache
from puzzle_io.batch import failure
from puzzle_io.clock import is_work_left_behind
from puzzle_io.files import STANDARD_INPUT, standard_input
from puzzle_io.interrupts import exit_on_ctrl_c
from puzzle_io.outputs import Outputs

WRONG_CALL = 2
READER_GONE = 141  # as a shell reports SIGPIPE, which would also end us if a renderer stopped early
COMPILING = "compiling for this machine; later runs start at once"


class Command(NamedTuple):
    """A subcommand, named after `run`, which returns the exit status. Its docstring is the help."""

    run: Callable[[Namespace], int]
    add_arguments: Callable[[ArgumentParser], None] = lambda _: None


class _Parser(argparse_flags.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(WRONG_CALL, f"{self.prog}: {message} (see `{self.prog} --help`)\n")


def integer(least: int = 0, most: float = math.inf) -> Callable[[str], int]:
    """The type of a flag that is a whole number within limits."""

    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            limits = f"at least {least}" if most == math.inf else f"from {least} to {most}"
            raise ArgumentTypeError(f"must be {limits}")
        return int(text)

    return whole_number


def seconds(text: str) -> float:
    """The type of a flag that is a duration."""
    if not float(text) > 0:
        raise ArgumentTypeError("must be positive")
    return float(text)


def add_files(parser: ArgumentParser, metavar: str = "FILE") -> None:
    """The operands of a batch, as `files`."""
    parser.add_argument("files", nargs="+", metavar=metavar, help="- is standard input")


def add_json(parser: ArgumentParser) -> None:
    """`--json`."""
    parser.add_argument("--json", action="store_true", help="print JSON, one line for each input")


def add_out(parser: ArgumentParser, default: str | None = "out") -> None:
    """`--out`. Without a default, files are written to `out` unless `--json` is given."""
    usual = default or "out, or none with --json"
    parser.add_argument(
        "--out", default=default, metavar="DIR", help=f"the folder to write to (default: {usual})"
    )


def add_format(parser: ArgumentParser) -> None:
    """`--format`."""
    parser.add_argument(
        "--format", choices=["svg", "png"], default="svg", help="of the drawings (default: svg)"
    )


def add_timeout(parser: ArgumentParser, default: float) -> None:
    """`--timeout`."""
    about = f"seconds for each input (default: {default})"
    parser.add_argument("--timeout", type=seconds, default=default, metavar="S", help=about)


def outputs_of(options: Namespace, kind: str) -> Outputs | None:
    """Where a batch's results go, if anywhere."""
    if not options.out and options.json:
        return None
    return Outputs(Path(options.out or "out"), kind, options.files)


def _parse(program: str, commands: Sequence[Command], arguments: list[str]) -> Namespace:
    parser = _Parser(prog=program, inherited_absl_flags=None)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for command in commands:
        about = inspect.getdoc(command.run) or ""
        subparser = subparsers.add_parser(
            command.run.__name__,
            help=about.partition("\n")[0],
            description=about,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
            inherited_absl_flags=flags.FlagValues(),  # for --flagfile
        )
        subparser.set_defaults(run=command.run, program=subparser.prog)
        command.add_arguments(subparser)
    name, *rest = arguments or [""]
    if name not in subparsers.choices:
        return parser.parse_args([*rest, "--help"] if name == "help" else arguments)
    # Flags may stand between operands. In Python 3.13.0, parsing them so loses a `--`.
    chosen = subparsers.choices[name]
    try:
        return chosen.parse_args(rest) if "--" in rest else chosen.parse_intermixed_args(rest)
    except flags.Error as error:
        chosen.error(str(error))


def _set_up_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.set_verbosity(logging.ERROR)  # orbax says a lot at the usual level
    cache.on_compilation.append(lambda: print(COMPILING, file=sys.stderr, flush=True))


def run_command(program: str, commands: Sequence[Command]) -> NoReturn:
    """Parses `sys.argv`, runs the subcommand that it names, and exits."""
    exit_on_ctrl_c()
    _set_up_streams()
    options = _parse(program, commands, sys.argv[1:])
    if STANDARD_INPUT in sys.argv:
        standard_input()  # waiting for it is no part of any timeout
    try:
        status = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # a reader such as `head` has had enough
        os._exit(READER_GONE)
    except Exception as error:
        print(f"{options.program}: {failure(error).text}", file=sys.stderr)
        status = WRONG_CALL
    if is_work_left_behind():  # it may be inside a library, which an orderly exit can crash
        os._exit(status)
    sys.exit(status)
