import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.constants
import numpy as np
import pytest

from audiobook.errors import DownloadError
from audiobook.events import BuildingModel, ignore
from audiobook.kokoro import download
from audiobook.kokoro.forms import Forms
from audiobook.kokoro.voices import load_voice

CONTENT = np.arange(100_000).tobytes()
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIOBOOK_MODELS", str(tmp_path))
    monkeypatch.delenv("AUDIOBOOK_VOICES", raising=False)


@pytest.fixture
def hub(monkeypatch):
    """A hub on loopback that answers every request with `hub.content`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.paths.append(self.path)
            self.send_response(200)
            self.send_header("X-Repo-Commit", download.REVISION)
            self.send_header("ETag", SHA256)
            self.send_header("Content-Length", len(server.content))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(server.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.paths = CONTENT, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        path = "/{repo_id}/resolve/{revision}/{filename}"
        address = f"http://127.0.0.1:{server.server_port}{path}"
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        yield server
        server.shutdown()


def test_a_file_is_fetched_once_from_the_pinned_revision_with_progress(hub):
    events = []
    assert download.fetch("a/b.bin", SHA256, events.append).read_bytes() == CONTENT
    assert events[-1].done_bytes == events[-1].total_bytes == len(CONTENT)
    assert all(download.REVISION in path for path in hub.paths)
    hub.paths.clear()
    download.fetch("a/b.bin", SHA256, ignore)
    assert not hub.paths


def test_a_damaged_download_is_discarded_and_the_next_try_works(hub):
    hub.content = CONTENT[::-1]
    with pytest.raises(DownloadError, match="damaged"):
        download.fetch("a/b.bin", SHA256, ignore)
    hub.content = CONTENT
    assert download.fetch("a/b.bin", SHA256, ignore).read_bytes() == CONTENT


def test_a_file_damaged_on_disk_is_fetched_again(hub):
    download.fetch("a/b.bin", SHA256, ignore).write_bytes(CONTENT[:100])
    assert download.fetch("a/b.bin", SHA256, ignore).read_bytes() == CONTENT


def test_no_network_gives_the_cause_and_the_remedies(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(DownloadError, match=r"af_sky\.bin.*Check the network.*AUDIOBOOK_VOICES"):
        load_voice("af_sky")


def test_a_form_is_built_once_and_again_if_it_is_cut_short():
    events = []
    forms = Forms(events.append, weights=lambda listener: {})
    whole = forms.matrix_product().read_bytes()
    forms.matrix_product().write_bytes(whole[:10])
    assert forms.matrix_product().read_bytes() == whole
    assert events == [BuildingModel("product")] * 2
