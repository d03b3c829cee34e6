"""Runs an absl app that has subcommands."""

import os
import signal
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from absl import app, flags

from puzzle_io.outcome import InputError

WRONG_CALL = 2


class Command(NamedTuple):
    """`run` takes the operands and returns the exit status. Its docstring is the help."""

    run: Callable[[Sequence[str], Any], int]
    operands: str  # as in a usage line: "FILE..." is one or more, "A B" is exactly two
    define_flags: Callable[[flags.FlagValues], None] = lambda _: None


def define_drawing_flags(values: flags.FlagValues) -> None:
    """The flags of a command that writes drawings."""
    flags.DEFINE_boolean("json", False, "Print one JSON object per input and nothing else.", values)
    flags.DEFINE_string("out", None, "The folder for drawings: ./out, or none with --json.", values)
    flags.DEFINE_enum("format", "svg", ["svg", "png"], "Of the drawings: svg or png.", values)


def define_batch_flags(values: flags.FlagValues, timeout: float) -> None:
    """The flags that both `solve` commands share."""
    define_drawing_flags(values)
    flags.DEFINE_float("timeout", timeout, "Seconds for each input.", flag_values=values)
    flags.register_validator("timeout", lambda seconds: seconds > 0, "must be positive", values)


def output_folder(options: Any) -> Path | None:
    """Where drawings go, if anywhere."""
    return Path(options.out or "out") if options.out or not options.json else None


def _help(program: str, commands: Mapping[str, Command], chosen: str, values: Any) -> str:
    if chosen not in commands:
        rows = [
            f"  {name:10}{(c.run.__doc__ or '').splitlines()[0]}" for name, c in commands.items()
        ]
        hint = f"`{program} COMMAND --help` lists a command's flags."
        return "\n".join([f"usage: {program} COMMAND ...", "", *rows, "", hint])
    command = commands[chosen]
    lines = [f"usage: {program} {chosen} [FLAGS] {command.operands}", ""]
    lines += [textwrap.dedent(f"    {command.run.__doc__}").strip(), ""]
    for flag in (values[name] for name in values):
        default = "" if flag.default in (None, False) else f" Default: {flag.default_as_str}."
        name = f"  --{flag.name}".ljust(16) + " "
        lines.append(textwrap.fill(name + flag.help + default, 96, subsequent_indent=" " * 17))
    return "\n".join(lines)


def _refuse(program: str, why: object) -> NoReturn:
    print(f"{program}: {why} (see `{program} --help`)", file=sys.stderr)
    sys.exit(WRONG_CALL)


def run_command(program: str, commands: Mapping[str, Command]) -> None:
    """Parses `sys.argv`, runs the subcommand that it names, and exits."""
    chosen = sys.argv[1] if len(sys.argv) > 1 else ""
    values = flags.FlagValues()
    if chosen in commands:
        commands[chosen].define_flags(values)
    if chosen == "help" or {"--help", "-h"} & {*sys.argv}:
        print(_help(program, commands, chosen, values))
        sys.exit(0)
    if chosen not in commands:
        _refuse(program, f"expected one of the commands {', '.join(commands)}")
    command, program = commands[chosen], f"{program} {chosen}"

    def parse(argv: list[str]) -> list[str]:
        try:
            operands = values(argv[1:])[1:]
        except flags.Error as error:
            _refuse(program, error)
        wanted = len(command.operands.split())
        if len(operands) < wanted or (len(operands) > wanted and "..." not in command.operands):
            _refuse(program, f"expected {command.operands or 'no operands'}")
        flags.FLAGS([argv[0], "--verbosity=-2"])  # JAX and orbax say a lot at the usual level
        return operands

    def main(operands: list[str]) -> int:
        try:
            return command.run(operands, values)
        except InputError as error:
            print(f"{program}: {error}", file=sys.stderr)
            return WRONG_CALL

    if os.name == "posix":  # end quietly when a reader such as `head` has had enough
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    app.run(main, flags_parser=parse)
