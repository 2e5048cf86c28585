import os
import subprocess
import sys

import pytest

from evalbase.files.atomic import replacing


@pytest.mark.parametrize("lacking", [None, "unnamed files", "links"])
def test_a_file_is_replaced_whole_and_keeps_its_mode(tmp_path, monkeypatch, lacking):
    if lacking == "unnamed files":
        monkeypatch.delattr(os, "O_TMPFILE")
    elif lacking:
        monkeypatch.setattr(os, "link", lambda *_, **__: os.stat(tmp_path / "absent"))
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


@pytest.mark.parametrize(("setup", "left"), [("", 0), ("del os.O_TMPFILE", 1)])
def test_a_killed_writer_leaves_nothing(tmp_path, setup, left):
    script = (
        f"import os, pathlib, sys\nfrom evalbase.files.atomic import replacing\n{setup}\n"
        "with replacing(pathlib.Path(sys.argv[1])): os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "file"], check=False).returncode == -9
    assert len(list(tmp_path.iterdir())) == left
