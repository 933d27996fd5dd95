import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from takuroku_events.refusal import Refusal
from takuroku_server.config.data_folder import DataFolder


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_keys_are_made_once_and_kept_private(tmp_path):
    folder = DataFolder(tmp_path / "new" / "data")
    with ThreadPoolExecutor(4) as threads:
        [secret] = set(threads.map(lambda _: DataFolder(folder.path).secret(), range(4)))
    assert secret == folder.secret() != folder.host_key()
    assert (mode(folder.path), {mode(file) for file in folder.path.iterdir()}) == (0o700, {0o600})


@pytest.mark.parametrize(("holds", "expected"), [("secret", 0o700), ("someone's notes", 0o755)])
def test_an_existing_folder_is_made_private_unless_it_holds_other_things(tmp_path, holds, expected):
    tmp_path.chmod(0o755)
    (tmp_path / holds).touch()
    DataFolder(tmp_path).create()
    assert mode(tmp_path) == expected


def test_a_key_that_an_editor_saved_reads_the_same_and_a_lost_one_is_never_replaced(tmp_path):
    folder = DataFolder(tmp_path)
    folder.secret_file.write_bytes(b"\xef\xbb\xbfmy secret\r\n")
    assert folder.secret() == "my secret"
    folder.secret_file.write_bytes(b"")
    with pytest.raises(Refusal, match="is empty"):
        folder.secret()


def test_only_one_server_holds_a_folder_at_a_time(tmp_path):
    with DataFolder(tmp_path).exclusive(), pytest.raises(Refusal, match="takes only one"):  # noqa: SIM117
        with DataFolder(tmp_path).exclusive():
            pass
    with DataFolder(tmp_path).exclusive():
        pass
