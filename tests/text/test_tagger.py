import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib.util import find_spec

import pytest

from audiobook.errors import DownloadError
from audiobook.text import tagger

pytestmark = pytest.mark.skipif(bool(find_spec("en_core_web_sm")), reason="it is installed")


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIOBOOK_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """An empty channel on a server of the test's own, in conda-forge's place."""
    (tmp_path / "noarch").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setattr(tagger, "_CHANNEL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield tmp_path / "noarch"
        server.shutdown()


def test_callers_at_the_same_time_share_one_download(models):
    events = []
    with ThreadPoolExecutor(3) as threads:
        (folder,) = set(threads.map(tagger.tagger_folder, [events.append] * 3))
    assert (folder / "tagger" / "model").is_file()
    assert sum(event.done_bytes == event.total_bytes for event in events) == 1


@pytest.mark.parametrize("hangs_up", [False, True])
def test_a_failed_download_names_the_remedy(models, channel, monkeypatch, hangs_up):
    if hangs_up:
        monkeypatch.setattr(SimpleHTTPRequestHandler, "handle", lambda handler: None)
    with pytest.raises(DownloadError, match="check the network"):
        tagger.tagger_folder()


def test_a_damaged_download_leaves_nothing(models, channel):
    (channel / tagger._ARCHIVE).write_bytes(b"not the model")
    with pytest.raises(DownloadError, match="checksum"):
        tagger.tagger_folder()
    assert not [path for path in models.iterdir() if path.suffix != ".lock"]
