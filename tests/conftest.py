import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from puzzle_io.cache import keep_compiled_programs
from puzzle_io.commands import COMPILING

ROOT = Path(__file__).parent.parent

keep_compiled_programs()


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and judges, which is kept beside the project."""
    if not (folder := ROOT.parent / "shared").is_dir():
        pytest.skip("the real data is not beside the project")
    return folder


@pytest.fixture(scope="module")
def browser():
    """Chromium. It is closed after each file, since it keeps an event loop running."""
    from pages import chromium

    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture
def run(tmp_path):
    """Runs an installed command, or a script of the project, in a scratch folder."""

    def run(program, *arguments, env=(), wait=True, input=None):
        is_script = str(program).endswith(".py")
        start = (
            [sys.executable, ROOT / program]
            if is_script
            else [Path(sys.executable).parent / program]
        )
        command = [*map(str, start), *map(str, arguments)]
        options = {"cwd": tmp_path, "text": True, "env": os.environ | dict(env)}
        if wait:
            done = subprocess.run(command, capture_output=True, timeout=400, input=input, **options)
            done.stderr = done.stderr.replace(COMPILING + "\n", "")  # it depends on the caches
            return done
        # A background job ignores Ctrl-C, and so would its children.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)

    return run


@pytest.fixture
def judged(run, shared, tmp_path):
    """The verdict of an independent judge on what a `solve` command answers."""

    def judged(program, judge, files, *flags):
        (tmp_path / "answers.jsonl").write_text(
            run(program, "solve", "--json", *flags, *files).stdout
        )
        return run(shared / "judges" / judge, "answers.jsonl").stdout

    return judged
