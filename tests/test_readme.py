import re
import shlex
import subprocess
import sys


def blocks(request, language):
    readme = (request.config.rootpath / "README.md").read_text()
    found = re.findall(rf"```{language}\n(.*?)```", readme, re.DOTALL)
    assert found
    return found


def test_the_python_snippets_print_what_they_say(request, tmp_path):
    (tmp_path / "tangram_jax").symlink_to(request.config.rootpath / "tangram_jax")
    for code in blocks(request, "python"):
        code = "from puzzle_io.cache import *; keep_compiled_programs()\n" + code
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
        assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_commands_succeed(request, run, tmp_path):
    for package in ("tangram_jax", "construct_search"):
        (tmp_path / package).symlink_to(request.config.rootpath / package)
    lines = [line for block in blocks(request, "sh") for line in block.splitlines()]
    calls = [shlex.split(line, comments=True) for line in lines]
    calls = [call for call in calls if call[:1] in (["tangram"], ["construct"])]
    assert [run(*call).returncode for call in calls] == [0] * 4
