import sys
from pathlib import Path

import pyspark

SPARK_BIN = Path(pyspark.__file__).parent / "bin"
SPARK = {"SPARK_HOME": str(SPARK_BIN.parent), "SPARK_LOCAL_IP": "127.0.0.1"}


def test_a_cluster_that_loses_a_worker_builds_what_local_mode_does(
    processes, demo_raw, demo_lake, contents, tmp_path
):
    def daemon(kind, *words):
        name = f"org.apache.spark.deploy.{kind.lower()}.{kind}"
        web = ("--host", "127.0.0.1", "--webui-port", processes.free_port())
        return processes.start(
            SPARK_BIN / "spark-class", name, *web, *words, **SPARK, PYTHONPATH=None
        )

    url = f"spark://127.0.0.1:{(port := processes.free_port())}"
    master = daemon("Master", "--port", port)
    processes.until(lambda: "ALIVE" in processes.output(master))
    workers = [daemon("Worker", "-c", 1, "-m", "2g", "-d", tmp_path / name, url) for name in "ab"]
    processes.until(lambda: processes.output(master).count("Registering worker") == 2)

    lake = tmp_path / "lake"
    build = processes.start(
        *processes.sportlake, "build", "--raw", demo_raw, "--lake", lake, "--master", url
    )
    processes.until(lambda: "games " in processes.output(build), 600)
    processes.until(
        lambda: any(
            "python" in child.name() and child.status() == "running"
            for child in workers[0].children(recursive=True)
        )
    )
    processes.kill(workers[0])
    assert build.wait(900) == 0, processes.output(build)
    assert "Lost executor" in (lake / "_sportlake/build.log").read_text()
    assert list(tmp_path.glob("b/*/*/sportlake.zip"))
    assert contents(lake) == contents(demo_lake)


def test_spark_submit_runs_a_command_and_returns_its_exit_code(
    processes, demo_raw, demo_lake, contents, tmp_path
):
    (job := tmp_path / "job.py").write_text("from sportlake.cli.main import main; main()\n")

    def submit(*words):
        process = processes.start(
            *(SPARK_BIN / "spark-submit", "--master", "local[2]"),
            *("--packages", "io.delta:delta-spark_2.13:4.0.1", job, *words),
            PYSPARK_PYTHON=sys.executable,
            **SPARK,
        )
        return process.wait(900)

    lake = tmp_path / "lake"
    assert submit("build", "park_factors", "--raw", demo_raw, "--lake", lake) == 0
    assert contents(lake)["park_factors"] == contents(demo_lake)["park_factors"]
    assert submit("build", "no_such_table", "--raw", demo_raw, "--lake", lake) == 2
