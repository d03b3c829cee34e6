"""Installs the wheel, then the last commit, outside the checkout: `make test-wheel`."""

import subprocess
import sys


def test_an_install_runs_both_commands_and_registers_the_dataset(request, tmp_path):
    def run(*command):
        return subprocess.check_output([*map(str, command)], cwd=tmp_path, text=True)

    def use_everything():
        run("env/bin/tangram", "generate", "--count=1")
        assert "solved" in run("env/bin/tangram", "solve", "out/puzzles/0-0001.png")
        assert "wrote" in run("env/bin/tangram", "predict", "out/puzzles/0-0001.png")
        assert "solved in 4 moves" in run(
            "env/bin/construct", "solve", "--guide", "--timeout=200", "midpoint"
        )
        code = "import tangram_jax.data, tensorflow_datasets as t; "
        code += "print(len(t.data_source('tangram', split='test', data_dir='d')))"
        assert run("env/bin/python", "-c", code).endswith("46\n")

    run(sys.executable, "-m", "build", "--outdir=dist", request.config.rootpath)
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "--quiet", *tmp_path.glob("dist/*.whl"))
    use_everything()
    installed = {path.name for path in next(tmp_path.glob("env/lib/*/site-packages")).iterdir()}
    assert installed.isdisjoint({"datasets", "experiments", "benchmarks", "tests", "tensorflow"})

    # The same environment, so that only the project itself is fetched again.
    run("env/bin/pip", "uninstall", "--quiet", "--yes", "geometry-puzzles")
    run("env/bin/pip", "install", "--quiet", f"git+{request.config.rootpath.as_uri()}")
    use_everything()
