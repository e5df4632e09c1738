import hashlib
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub.constants
import numpy as np
import pytest
from filelock import FileLock

from audiobook.engines import load_voice
from audiobook.engines.kokoro import download
from audiobook.engines.kokoro.voice_table import HUB_VOICES, HubVoice
from audiobook.errors import DownloadError
from audiobook.events import Repairing, ignore
from audiobook.models import downloads
from tests.damaging import DAMAGES, flip_a_bit, put_a_file, put_a_folder
from tests.serving import serving
from tests.waiting import wait_until

CONTENT = np.arange(100_000).tobytes()
SHA256 = hashlib.sha256(CONTENT).hexdigest()
FETCH = f"from audiobook.engines.kokoro.download import fetch; fetch('a/b.bin', '{SHA256}', id)"


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIOBOOK_MODELS", str(tmp_path))
    monkeypatch.delenv("AUDIOBOOK_VOICES", raising=False)
    return tmp_path


@pytest.fixture
def partial(models):
    (models / "kokoro/a").mkdir(parents=True)
    return models / "kokoro/a/b.bin.partial"


@pytest.fixture
def pauses(monkeypatch):
    """Notes the waits between tries, and skips them."""
    pauses = []
    monkeypatch.setattr(downloads, "time", type("Time", (), {"sleep": pauses.append}))
    return pauses


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    """In the hub's place, for this process and its children."""
    with serving(CONTENT) as server:
        address = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("HF_ENDPOINT", server.address)
        yield server


def fetch(listener=ignore):
    return download.fetch("a/b.bin", SHA256, listener)


def files_in(folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_a_file_is_fetched_once_from_the_pinned_revision_with_progress(hub):
    events = []
    with ThreadPoolExecutor(3) as threads:
        (path,) = set(threads.map(fetch, [events.append] * 3))
    assert path.read_bytes() == CONTENT
    assert events[-1].done_bytes == events[-1].total_bytes == len(CONTENT)
    assert hub.paths == [f"/{download.REPOSITORY}/resolve/{download.REVISION}/a/b.bin"]


def test_a_damaged_download_is_discarded_and_the_next_try_works(hub, models):
    hub.content = CONTENT[::-1]
    with pytest.raises(DownloadError, match="damaged"):
        fetch()
    assert not files_in(models)
    hub.content = CONTENT
    assert fetch().read_bytes() == CONTENT


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_file_damaged_on_disk_is_fetched_again(damage):
    damage(path := fetch())
    is_there, events = path.exists(), []
    assert fetch(events.append).read_bytes() == CONTENT
    assert events.count(Repairing("a/b.bin")) == is_there


def test_a_voice_damaged_on_disk_is_fetched_again(hub, monkeypatch):
    hub.content = np.ones((510, 256), "<f4").tobytes()
    monkeypatch.setitem(
        HUB_VOICES, "af_sky", HubVoice(hashlib.sha256(hub.content).hexdigest(), 1, 1)
    )
    load_voice("af_sky")
    flip_a_bit(download.local_path("voices/af_sky.bin"))
    assert (load_voice("af_sky").styles == 1).all()


@pytest.mark.parametrize("put", [put_a_file, put_a_folder])
@pytest.mark.parametrize(
    "name", ["kokoro", "kokoro/a", "kokoro/a/b.lock", "kokoro/a/b.bin.partial"]
)
def test_whatever_is_in_the_way_is_cleared(partial, models, put, name):
    put(models / name)
    assert fetch().read_bytes() == CONTENT


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_download_goes_on_from_its_bytes(hub, partial, models, name):
    hub.bytes_per_answer = 300_001
    hub.may_hang_up.clear()
    # A test run in the background passes on that it ignores SIGINT.
    program = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {FETCH}"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: partial.exists() and partial.stat().st_size == 300_001)
        process.send_signal(getattr(signal, name))
    hub.bytes_per_answer, events = None, []
    assert fetch(events.append).read_bytes() == CONTENT
    assert hub.starts == [0, 300_001]
    assert (events[0].done_bytes, events[0].total_bytes) == (300_001, len(CONTENT))
    assert files_in(models) == ["b.bin"]


@pytest.mark.parametrize(
    ("earlier", "honours_ranges", "starts"),
    [
        (CONTENT, True, []),
        (CONTENT[:9], False, [9]),
        (b"wrong", True, [5, 0]),
        (CONTENT + b"!", True, [len(CONTENT) + 1, 0]),
    ],
    ids=["whole", "range ignored", "wrong", "too long"],
)
def test_any_partial_file_ends_as_the_right_one(
    hub, partial, models, earlier, honours_ranges, starts
):
    partial.write_bytes(earlier)
    hub.honours_ranges = honours_ranges
    assert fetch().read_bytes() == CONTENT
    assert (hub.starts, files_in(models)) == (starts, ["b.bin"])


def test_a_busy_server_and_broken_connections_are_ridden_out(hub, pauses):
    hub.statuses, hub.bytes_per_answer = [503, 429], 100_000
    assert fetch().read_bytes() == CONTENT
    assert hub.starts == [0, 0, *range(0, len(CONTENT), 100_000)]
    assert len(pauses) == 2


def test_tries_that_get_no_further_end(hub, pauses):
    hub.honours_ranges, hub.bytes_per_answer = False, 1000
    with pytest.raises(DownloadError, match="Check the network"):
        fetch()
    assert tuple(pauses) == downloads.RETRY_PAUSES_SECONDS


def test_no_network_gives_the_cause_and_the_remedies_without_waiting(hub, pauses, models):
    hub.statuses = [404]
    with pytest.raises(DownloadError, match="404"):
        fetch()
    hub.stop()
    with pytest.raises(DownloadError, match=r"af_sky\.bin.*Check the network.*AUDIOBOOK_VOICES"):
        load_voice("af_sky")
    assert not (pauses or files_in(models))


def test_the_hubs_offline_mode_token_and_proxy_variables_hold(hub):
    def run(**variables):
        command = [sys.executable, "-c", FETCH]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    assert "Could not download a/b.bin" in run(HF_HUB_OFFLINE="1").stderr
    with serving(CONTENT) as proxy:
        assert not run(http_proxy=proxy.address, no_proxy="", HF_TOKEN="made-up").returncode
    assert proxy.authorizations == ["Bearer made-up"]
    assert proxy.paths[0].startswith(hub.address)
    assert not hub.paths


def test_abandoned_partial_files_go_unless_a_download_is_running(partial, models):
    fetch()
    first_releases = models / "incoming/.cache/huggingface/download/onnx/x.y.0a1b2c3d.incomplete"
    first_releases.parent.mkdir(parents=True)
    old, recent = partial.with_stem("old.bin"), partial.with_stem("recent.bin")
    for path in (first_releases, old, recent):
        path.write_bytes(b"part")
    os.utime(old, (0, 0))
    with FileLock(partial.with_name("model.lock")):
        fetch()
    assert len(files_in(models)) == 4
    partial.write_bytes(b"the file arrived another way")
    fetch()
    assert sorted(files_in(models)) == ["b.bin", recent.name]
