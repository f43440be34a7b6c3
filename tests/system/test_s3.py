import json
import os
import shutil
import socket

import pytest
from s3fs import S3FileSystem

from sportlake.lake import layout
from sportlake.lake.errors import SportlakeError
from sportlake.lake.storage import filesystem


@pytest.fixture
def bucket(processes, tmp_path, monkeypatch):
    if not (weed := shutil.which("weed")):
        pytest.skip("SeaweedFS is not on the PATH (conda-forge calls it seaweedfs)")
    services = ("master", "volume", "filer", "s3")
    ports = {f"{s}.port{kind}": processes.free_port() for s in services for kind in ("", ".grpc")}
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in {
        "AWS_ACCESS_KEY_ID": "test-key",
        "AWS_SECRET_ACCESS_KEY": "test-secret",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
    }.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "weed").mkdir()
    processes.start(
        *(weed, "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.port.iceberg=0"),
        *(f"-dir={tmp_path}/weed", "-master.volumeSizeLimitMB=200", "-volume.max=30"),
        *(f"-{name}={port}" for name, port in ports.items()),
    )
    processes.until(
        lambda: socket.create_connection(("127.0.0.1", ports["s3.port"])).close() is None
    )
    S3FileSystem.clear_instance_cache()
    filesystem("s3://sports").mkdir("sports")
    return "s3://sports"


def test_build_query_and_training_work_on_s3(
    bucket, processes, demo_raw, demo_lake, contents, tmp_path
):
    raw, lake = f"{bucket}/raw", f"{bucket}/lake"
    filesystem(raw).put(str(demo_raw), raw, recursive=True)
    processes.run("build", "--raw", raw, "--lake", lake)
    assert contents(lake) == contents(demo_lake)
    assert "up to date" in processes.run("build", "--raw", raw, "--lake", lake)

    count = ("query", "select count(*) from game_features", "--lake")
    assert processes.run(*count, lake) == processes.run(*count, demo_lake)
    scores = []
    for place, out in ((lake, tmp_path / "remote"), (demo_lake, tmp_path / "local")):
        processes.run("train", "win-gaussrank", "--lake", place, "--out", out)
        scores.append(json.loads((out / "metrics.json").read_text())["test"]["log_loss"])
    assert scores[0] == pytest.approx(scores[1])
    processes.run("clean", "--lake", lake, "--keep-days", "0")
    assert contents(lake) == contents(demo_lake)


def test_a_lock_on_s3_excludes_others_until_it_is_released_or_lapses(bucket, monkeypatch):
    with layout.lock(bucket, "build"), pytest.raises(SportlakeError, match="Another build"):
        layout.lock(bucket, "build").__enter__()
    filesystem(bucket).pipe_file(abandoned := layout.own_file(bucket, "build.lock"), b"0")
    monkeypatch.setattr(layout, "LEASE_SECONDS", 2)
    with layout.lock(bucket, "build", wait=10):
        assert filesystem(bucket).cat_file(abandoned) != b"0"
