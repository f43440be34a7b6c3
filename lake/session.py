"""Starting Spark with Delta, and reading snapshots through it."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from sportlake.lake import settings
from sportlake.lake.errors import SportlakeError
from sportlake.lake.snapshot import Snapshot
from sportlake.lake.table import Table

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

JAVA_VERSIONS = range(17, 24)  # Hadoop 3.4.1 calls an API that Java 24 removed
HADOOP_AWS = "org.apache.hadoop:hadoop-aws:3.4.1"
EXECUTOR_PACKAGES = ("conf", "features", "jobs", "lake")

EVERYWHERE = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    # A log of a few files does not need the default 50 tasks.
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.databricks.delta.stats.skipping": "false",
    # Otherwise every Column made in Python walks the stack to note its call site.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000",
    # Feature tables are wide: printing their plans is costly, and so is losing generated code.
    "spark.sql.maxPlanStringLength": "8192",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.codegen.maxFields": "300",
    # Under any lower limit, Spark measures the whole Arrow batch again after every row.
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),
}
LOOPBACK = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
LOCAL = {
    "spark.sql.shuffle.partitions": str(os.cpu_count() or 2),
    "spark.sql.adaptive.enabled": "false",  # planning again at each stage outweighs the rows
    # Keeps glibc from handing each season's arrays back to the kernel, only to fault them in again.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(512 * 2**20),
    # Builds are too short to repay the optimising compiler, which competes for the cores.
    "spark.driver.defaultJavaOptions": "-XX:+UseParallelGC -XX:TieredStopAtLevel=1 "
    "-XX:ReservedCodeCacheSize=256m -XX:-DontCompileHugeMethods "
    "-Darrow.enable_unsafe_memory_access=true -Darrow.enable_null_check_for_get=false",
}


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=f"{home}/bin" if home else None)
    advice = "Spark needs Java 17 or 21"
    if java is None:
        place = f"JAVA_HOME ({home})" if home else "the PATH"
        raise SportlakeError(f"{advice}, and there is no java in {place}.")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    found = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not found or int(found[1]) not in JAVA_VERSIONS:
        state = f"is Java {found[1]}" if found else "does not run"
        raise SportlakeError(f"{advice}, but {java} {state}; install one and set JAVA_HOME.")


def _s3_options() -> dict[str, str]:
    """Hadoop and the executors get the same AWS variables as this process."""
    options = {f"spark.executorEnv.{k}": v for k, v in os.environ.items() if k.startswith("AWS_")}
    if endpoint := os.environ.get("AWS_ENDPOINT_URL"):
        options["spark.hadoop.fs.s3a.endpoint"] = endpoint
        options["spark.hadoop.fs.s3a.path.style.access"] = "true"
    if region := os.environ.get("AWS_REGION"):
        options["spark.hadoop.fs.s3a.endpoint.region"] = region
    options["spark.hadoop.fs.s3a.aws.credentials.provider"] = (
        "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"
    )
    return options


def start(master: str | None = None, s3: bool = False) -> SparkSession:
    """A session on `master`. Under spark-submit, its own master and options stand."""
    from delta import configure_spark_with_delta_pip
    from pyspark.sql import SparkSession

    chosen = settings.load()
    master = master or chosen.master
    options = EVERYWHERE | (_s3_options() if s3 else {})
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        require_java()
        options |= {"spark.master": master, "spark.driver.memory": chosen.driver_memory}
        if master.startswith("local"):
            options |= LOCAL
            os.environ["PYSPARK_PYTHON"] = sys.executable
        if master.startswith(("local", "spark://localhost:", "spark://127.")):
            options |= LOOPBACK
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.Builder().appName("sportlake").config(map={**options, **chosen.spark})
    try:
        spark = configure_spark_with_delta_pip(builder, [HADOOP_AWS] if s3 else []).getOrCreate()
    except Exception as error:
        raise SportlakeError(
            f"Spark did not start on {master}. Its first start needs to reach Maven Central "
            f"for Delta's jars. ({str(error).splitlines()[0]})"
        ) from error
    if not str(spark.sparkContext.master).startswith("local"):
        _ship_code(spark)
    return spark


def _ship_code(spark: SparkSession) -> None:
    """Executors run the driver's code, whatever version they have installed."""
    from pyspark import SparkFiles

    archive = Path(tempfile.mkdtemp(dir=SparkFiles.getRootDirectory())) / "sportlake.zip"
    with zipfile.ZipFile(archive, "w", strict_timestamps=False) as bundle:
        bundle.mkdir("sportlake")
        for package in EXECUTOR_PACKAGES:
            root = Path(str(files(f"sportlake.{package}")))
            for path in root.rglob("*"):
                if "__pycache__" not in path.parts:
                    bundle.write(path, f"sportlake/{package}/{path.relative_to(root)}")
    spark.sparkContext.addPyFile(str(archive))


def _hadoop(url: str) -> str:
    return re.sub("^s3://", "s3a://", url)


def read(spark: SparkSession, snapshot: Snapshot) -> DataFrame:
    """A version of a table through delta-spark, whichever program wrote it."""
    reader = spark.read.format("delta").option("versionAsOf", snapshot.version)
    return reader.load(_hadoop(snapshot.url))


def read_files(spark: SparkSession, table: Table, paths: Sequence[str]) -> DataFrame:
    """Files that the writer committed. This spares a Spark job over the log for every scan."""
    from pyspark.sql.pandas.types import from_arrow_schema

    # Spark takes each path as a glob.
    escaped = [re.sub(r"[*?{}\[\]\\]", r"\\\g<0>", _hadoop(path)) for path in paths]
    return spark.read.schema(from_arrow_schema(table.schema)).parquet(*escaped)
