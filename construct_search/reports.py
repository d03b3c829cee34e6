"""What the `construct` command prints and writes for a solution."""

import json
from argparse import Namespace
from typing import TYPE_CHECKING

from puzzle_io.batch import Report
from puzzle_io.files import stem_of
from puzzle_io.outputs import Files

if TYPE_CHECKING:
    from construct_search.pipeline.solution import Solution
    from construct_search.search.finding import Finding

ANSWER = "{}.answer.json"


def _headline(solution: "Solution") -> str:
    from construct_search.pipeline.solution import scope

    lines = [f"solved in {solution.moves} move{'s' * (solution.moves != 1)}"]
    if count := len(solution.parts):
        lines[0] += f", as {count} named step{'s' * (count != 1)}"
    elif solution.shortest:
        lines[0] += f"; none is shorter {scope(solution.free_points)}"
    elif solution.searched >= 0:
        lines[0] += f"; none within {solution.searched}, {scope(solution.free_points)}"
    if count := solution.solution_count:
        lines += [f"The conditions have {count} solution{'s' * (count != 1)} in this figure."]
    if solution.members_solved is not None:
        held, tried = solution.members_solved
        lines += [f"It holds for {'all' if held == tried else f'{held} of'} {tried} other figures."]
    return "\n  ".join([*lines, *filter(None, [solution.message])])


def report_of(solution: "Solution", file: str, options: Namespace, is_drawn: bool) -> Report:
    """A solution's text and JSON, and its files where they are wanted."""
    from construct_search.pipeline.solution import solution_to_json

    fields, text = solution_to_json(solution), solution.message
    files: Files = {}
    if is_drawn and (construction := solution.construction):
        from construct_search.render import guide, words

        drawings = guide.drawings(construction, stem_of(file), options.format, options.guide)
        files = {**drawings, ANSWER: json.dumps(fields) + "\n"}
        lines = [_headline(solution), *words.numbered_steps(construction)]
        for number, other in enumerate(solution.solutions[1:], 2):
            lines += [f"Solution {number}:", *words.numbered_steps(other)]
            drawn = guide.drawings(other, stem_of(file), options.format, options.guide)
            files |= {name.format(f"{{}}-solution-{number}"): c for name, c in drawn.items()}
        text = "\n  ".join(lines)
    elif is_drawn and solution.proof:
        files = {ANSWER: json.dumps(fields) + "\n"}
    if solution.relations and not solution.construction:
        text += f"\n  Assumed: {'; '.join(solution.relations)}."
    return Report(solution.status, text, fields, files, solution.interrupted)


def progress(finding: "Finding") -> str:
    """The status line of a search that is running."""
    from construct_search.model.steps import count_moves

    if finding.uses:
        return f"best {finding.uses} uses of tools"
    best = "none yet" if finding.steps is None else f"{count_moves(finding.steps)} moves"
    return f"best {best}, none within {finding.searched}"
