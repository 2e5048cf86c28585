import os
import subprocess
import sys

import pytest

from evalbase.files.atomic import replacing


def test_a_file_is_replaced_whole_and_keeps_its_mode(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    path.chmod(0o640)
    with pytest.raises(ZeroDivisionError), replacing(path) as stream:
        stream.write(b"part" * (1 // 0))
    assert path.read_bytes() == b"old"
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (
        b"new",
        0o640,
        [path],
    )


def test_a_new_file_gets_its_mode_from_the_umask(tmp_path):
    before = os.umask(0o027)
    try:
        with replacing(tmp_path / "file") as stream:
            stream.write(b"new")
    finally:
        os.umask(before)
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o640


def test_a_killed_writer_leaves_nothing(tmp_path):
    script = (
        "import os, pathlib, sys\nfrom evalbase.files.atomic import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])): os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "file"], check=False).returncode == -9
    assert len(list(tmp_path.iterdir())) == 0
