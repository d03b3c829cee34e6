"""Starts the `construct` command."""

from puzzle_io.interrupts import exit_on_ctrl_c


def main() -> None:
    """Listens for Ctrl-C before anything slow is imported."""
    exit_on_ctrl_c()
    from construct_search import cli

    cli.main()


if __name__ == "__main__":
    main()
