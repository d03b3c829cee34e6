import json


def test_the_benchmark_records_each_case_and_goes_on_past_one_that_cannot_run(run, tmp_path):
    tiny = "--models=ssim,environment", "--mode=train", "--size=16", "--seconds=0"
    done = run("experiments/benchmark.py", *tiny, "--devices=3,2", env={"JAX_NUM_CPU_DEVICES": "2"})
    document = json.loads((tmp_path / "runs/benchmark.json").read_text())
    rows = [row for row in document["results"] if row["stack"] == "jax"]
    assert [row.get("error") for row in rows] == ["there are only 2 devices", None] * 2
    for row in rows[1::2]:
        figures = "examples_per_s", "latency_ms", "compile_s", "flops_per_s"
        assert min(row[name] for name in figures) > 0
    assert done.returncode == 1 and "jax" in document["versions"]
    assert (tmp_path / "runs/benchmark.png").read_bytes().startswith(b"\x89PNG")
