import threading
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, WriterProperties, write_deltalake
from deltalake.transaction import AddAction

from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.reader import Lake
from sportlake.training import buffers
from sportlake.training.encode import codes, lists, numbers
from sportlake.training.network import seed_everything
from sportlake.training.stream import Stream

GROUP = 50


def rows(ids, value=0.0):
    ids = list(ids)
    return pa.table(
        {
            "id": pa.array(ids, pa.int64()),
            "season": pa.array([2018 + i % 2 for i in ids], pa.int32()),
            "day": [date(2019, 1, 1) + timedelta(i) for i in ids],
            "value": [value] * len(ids),
            "name": [str(i) if i % 3 else None for i in ids],
        }
    )


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "a lake #1 é"
    path.mkdir()
    return path


def write(folder, table, **options):
    groups = WriterProperties(max_row_group_size=GROUP)
    write_deltalake(folder / "t", table, writer_properties=groups, **options)
    return Stream(Lake(folder).snapshot("t"))


def batches(stream, batch_size=32, seed=1):
    return stream.dataset(["id"], lambda chunk: chunk["id"].to_numpy(), batch_size, seed)


def epoch(dataset):
    return np.concatenate(list(dataset.as_numpy_iterator())).tolist()


def test_an_epoch_is_the_pinned_version_after_an_overwrite_and_a_merge(folder):
    write(folder, rows(range(300)), partition_by=["season"])
    write(folder, rows(range(200, 400), 1.0), mode="overwrite")
    merge = DeltaTable(folder / "t").merge(rows(range(390, 420), 2.0), "s.id = t.id", "s", "t")
    merge.when_matched_update_all().when_not_matched_insert_all().execute()
    expected = [
        dict.fromkeys(range(300), 0.0),
        dict.fromkeys(range(200, 400), 1.0),
        dict.fromkeys(range(200, 390), 1.0) | dict.fromkeys(range(390, 420), 2.0),
    ]
    for version, values in enumerate(expected):
        stream = Stream(Lake(folder).snapshot("t", version))
        names = ["id", "value", "season"]
        dataset = stream.dataset(names, lambda chunk, n=names: numbers(chunk, n), 64, seed=0)
        assert stream.collect(["name"])["name"].null_count == sum(i % 3 == 0 for i in values)
        for _ in range(2):
            assert sorted(epoch(dataset)) == [[i, v, 2018 + i % 2] for i, v in values.items()]


def test_a_write_during_training_does_not_reach_the_stream(folder):
    dataset = batches(write(folder, rows(range(100))))
    write(folder, rows(range(500, 600)), mode="overwrite")
    assert sorted(epoch(dataset)) == list(range(100))


@pytest.mark.parametrize("count", [2, 3])
def test_shards_are_disjoint_and_complete(folder, count):
    stream = write(folder, rows(range(420)), partition_by=["season"])
    shards = [epoch(batches(stream.shard(index, count), seed=index)) for index in range(count)]
    assert all(shards)
    assert sorted(row for shard in shards for row in shard) == list(range(420))


def test_more_shards_than_row_groups_are_refused(folder):
    with pytest.raises(SportlakeError, match="fewer than 3 row groups"):
        batches(write(folder, rows(range(10))).shard(0, 3))


def test_batches_are_whole_and_mix_row_groups(folder):
    found = list(batches(write(folder, rows(range(420)))).as_numpy_iterator())
    assert [len(batch) for batch in found] == [32] * 13 + [4]
    assert len(set(found[0] // GROUP)) > 3


def test_a_table_larger_than_the_buffer_is_shuffled_a_part_at_a_time(folder, monkeypatch):
    monkeypatch.setattr(buffers, "SHUFFLE_BYTES", 2 * GROUP * 8)
    order = np.array(epoch(batches(write(folder, rows(range(1000))))))
    groups = [sorted(set(part // GROUP)) for part in order.reshape(-1, 2 * GROUP)]
    assert all(len(part) == 2 for part in groups)
    assert groups != sorted(groups)
    assert sorted(order) == list(range(1000))


@pytest.mark.parametrize("batch", [7, 32, 150])
def test_blocks_end_with_a_batch_or_a_bufferful_and_keep_their_order(monkeypatch, batch):
    monkeypatch.setattr(buffers, "SHUFFLE_BYTES", 100 * 8)
    ids = [np.arange(450)]

    def blocks(size):
        return [block for [block] in buffers.shuffled([ids], ids, np.random.default_rng(0), size)]

    ends = np.cumsum([len(block) for block in blocks(batch)])
    assert all(end % batch == 0 or end % 100 == 0 for end in ends[:-1])
    np.testing.assert_equal(np.concatenate(blocks(batch)), np.concatenate(blocks(1)))


def test_the_seed_fixes_the_order_and_each_epoch_has_its_own(folder):
    stream = write(folder, rows(range(300)))
    first, again, other = (batches(stream, seed=seed) for seed in (0, 0, 1))
    epochs = [epoch(first), epoch(first)]
    assert epochs == [epoch(again), epoch(again)]
    assert epochs[0] != epochs[1]
    assert epochs[0] != epoch(other)


def test_without_a_seed_rows_keep_the_order_of_collect(folder):
    stream = write(folder, rows(range(300)), partition_by=["season"])
    assert epoch(batches(stream, seed=None)) == stream.collect(["id"])["id"].to_pylist()


def test_conditions_may_use_columns_that_are_not_read(folder):
    stream = write(folder, rows(range(300)), partition_by=["season"])
    chosen = stream.where(("day", ">=", date(2019, 4, 11)), ("season", "in", [2019]))
    assert chosen.count == 100
    assert sorted(epoch(batches(chosen))) == list(range(101, 300, 2))
    assert chosen.collect(["season"])["season"].to_pylist() == [2019] * 100


def test_nulls_of_every_type_stay_missing(folder):
    table = pa.table(
        {
            "count": pa.array([3, None, 5], pa.int32()),
            "flag": [True, None, False],
            "day": [date(1970, 1, 3), None, date(1970, 1, 1)],
            "name": ["None", None, "b"],
            "grid": pa.array([[1, 2], None, [None, 4]], pa.list_(pa.float32())),
        }
    )
    stream = write(folder, table)

    def prepare(chunk):
        inputs = {"numbers": numbers(chunk, ["count", "flag", "day"])}
        return inputs | {"grid": lists(chunk, "grid", 2)}, codes(chunk["name"], ["None", "b"])

    [(inputs, names)] = stream.dataset(table.column_names, prepare, 8).as_numpy_iterator()
    np.testing.assert_equal(inputs["numbers"], [[3, 1, 2], [np.nan] * 3, [5, 0, 0]])
    np.testing.assert_equal(inputs["grid"], [[1, 2], [np.nan, np.nan], [np.nan, 4]])
    assert names.tolist() == [1, 0, 2]
    assert stream.where(("name", "is not", None)).count == 2


def test_an_empty_file_in_the_version_is_skipped(folder):
    write(folder, rows(range(60)))
    pq.write_table(rows(range(1)).slice(0, 0), empty := folder / "t" / "0-empty.parquet")
    delta = DeltaTable(folder / "t")
    action = AddAction(empty.name, empty.stat().st_size, {}, 0, True, '{"numRecords": 0}')
    delta.create_write_transaction([action], "append", delta.schema())
    assert sorted(epoch(batches(Stream(Lake(folder).snapshot("t"))))) == list(range(60))


def test_no_rows_collect_as_an_empty_table_and_cannot_be_trained_on(folder):
    nothing = write(folder, rows(range(10))).where(("id", "<", 0))
    assert nothing.collect(["id", "day"]).shape == (0, 2)
    with pytest.raises(SportlakeError, match="no rows"):
        batches(nothing)


def test_a_misspelt_column_gets_a_suggestion(folder):
    with pytest.raises(UsageError, match="Did you mean value"):
        write(folder, rows(range(10))).collect(["valeu"])


def test_a_sample_is_bounded_and_spans_the_table(folder):
    ids = write(folder, rows(range(2000))).sample(["id"], 200)["id"].to_numpy()
    assert 150 < len(ids) < 250
    assert ids.min() < 200 and ids.max() > 1800


def test_text_of_any_length_survives_the_shuffle_and_the_spool(folder, monkeypatch):
    monkeypatch.setattr(buffers, "SHUFFLE_BYTES", 70 * 8)
    stream = write(folder, rows(range(300)))
    dataset = stream.dataset(["id"], lambda chunk: chunk["id"].to_numpy().astype(str), 32, seed=0)
    for _ in range(2):
        assert sorted(map(int, epoch(dataset))) == list(range(300))


@pytest.mark.parametrize(("room", "prepared_again"), [(1 << 20, 0), (1, 5)])
def test_later_epochs_prepare_only_what_the_spool_had_no_room_for(
    folder, monkeypatch, room, prepared_again
):
    monkeypatch.setattr(buffers, "SPOOL_BYTES", room)
    calls = []

    def prepare(chunk):
        calls.append(len(chunk))
        return chunk["id"].to_numpy()

    dataset = write(folder, rows(range(300))).dataset(["id"], prepare, 32, seed=0)
    epoch(dataset)
    calls.clear()
    assert sorted(epoch(dataset)) == list(range(300))
    assert len(calls) == prepared_again


def test_rows_are_prepared_ahead_of_a_deterministic_model(folder):
    seed_everything(0)
    second_group = threading.Event()

    def prepare(chunk):
        if chunk["id"][0].as_py() == GROUP:
            second_group.set()
        return chunk["id"].to_numpy()

    batches = iter(write(folder, rows(range(300))).dataset(["id"], prepare, 8))
    assert next(batches).numpy().tolist() == list(range(8))
    assert second_group.wait(30)


def test_a_fault_in_a_later_row_group_stops_the_epoch(folder):
    def prepare(chunk):
        if chunk["id"][0].as_py() == 3 * GROUP:
            raise SportlakeError("a bad row")
        return chunk["id"].to_numpy()

    with pytest.raises(Exception, match="a bad row"):
        epoch(write(folder, rows(range(300))).dataset(["id"], prepare, 8, seed=0))


def test_arrays_that_change_width_between_row_groups_are_refused(folder):
    def prepare(chunk):
        return np.ones((len(chunk), 2 if chunk["id"][0].as_py() == 0 else 1))

    with pytest.raises(Exception, match="keep their widths"):
        epoch(write(folder, rows(range(100))).dataset(["id"], prepare, 8, seed=0))
