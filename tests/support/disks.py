"""A small filesystem in memory, which a test may fill."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

MIB = 2**20


class SmallDisk:
    def __init__(self, root):
        self.root, self._filler = root, root / "filler"

    @property
    def free(self):
        return shutil.disk_usage(self.root).free

    def folder(self, name):
        (folder := self.root / name).mkdir(0o700)
        return folder

    def fill(self, leaving=0):
        """As another program would, which knows nothing of the store's reserve."""
        assert self.root.is_mount()
        with self._filler.open("ab") as filler:
            while (excess := self.free - leaving) > 0:
                try:
                    # By halves, since the store may be writing too.
                    os.posix_fallocate(filler.fileno(), self._filler.stat().st_size, max(4096, excess // 2))
                except OSError:
                    break

    def clear(self):
        self._filler.unlink()


@contextmanager
def _mounted(size):
    with tempfile.TemporaryDirectory(prefix="takuroku-disk-") as root:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", root], check=True, capture_output=True)
        try:
            yield SmallDisk(Path(root))
        finally:
            subprocess.run(["umount", "--lazy", root], check=True)


@cache
def can_mount():
    try:
        with _mounted(MIB):
            return True
    except (OSError, subprocess.CalledProcessError):
        return False


def small_disk(size):
    """`with small_disk(size) as disk`. Skips the test where it cannot be had."""
    if not can_mount():
        pytest.skip("Only root on Linux may mount a tmpfs, and not in every container.")
    return _mounted(size)
