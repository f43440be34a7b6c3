import pytest

from sportlake.lake import settings
from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.session import require_java


@pytest.fixture
def user_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "sportlake.yaml"


def test_variables_beat_the_users_file_which_beats_the_defaults(user_file, monkeypatch):
    user_file.write_bytes("\ufeffLake: mes données\r\nraw: here\r\nmaster: local[1]\r\n".encode())
    monkeypatch.setenv("SPORTLAKE_MASTER", "local[3]")
    found = settings.load()
    assert (found.lake, found.raw, found.master) == ("mes données", ["here"], "local[3]")
    assert found.driver_memory == "2g"


@pytest.mark.parametrize(
    ("text", "message"),
    [("laek: x", "Did you mean lake"), ("lake: [", "line 1"), ("lake: [a]", "Setting lake")],
)
def test_a_wrong_setting_is_named(user_file, text, message):
    user_file.write_text(text)
    with pytest.raises(UsageError, match=message):
        settings.load()


@pytest.mark.parametrize(
    ("banner", "message"), [(None, "there is no java"), ('version "1.8.0"', "is Java 8")]
)
def test_a_missing_or_wrong_java_gets_one_sentence(tmp_path, monkeypatch, banner, message):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if banner:
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/java").write_text(f"#!/bin/sh\necho '{banner}' >&2\n")
        (tmp_path / "bin/java").chmod(0o755)
    with pytest.raises(SportlakeError, match=message):
        require_java()
