import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from audiobook.engines import engine_of
from audiobook.errors import DownloadError
from audiobook.events import Repairing, ignore
from audiobook.text.phonemes.english import tagger
from audiobook.text.script import ScriptWriter
from tests.damaging import DAMAGES, flip_a_bit, put_a_file
from tests.serving import serving

pytestmark = pytest.mark.skipif(bool(find_spec("en_core_web_sm")), reason="it is installed")
REPAIRING = Repairing("the English tagger")


@pytest.fixture(scope="module")
def archive():
    return tagger._fetch_archive(ignore).read_bytes()


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIOBOOK_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def channel(archive, models, monkeypatch):
    """A server of the test's own, in conda-forge's place."""
    with serving(archive) as server:
        monkeypatch.setattr(tagger, "_CHANNEL", server.address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_callers_at_the_same_time_share_one_download(models):
    events = []
    with ThreadPoolExecutor(3) as threads:
        (folder,) = set(threads.map(tagger.tagger_folder, [events.append] * 3))
    assert contents(folder).keys() == tagger._CHECKSUMS.keys()
    assert sum(event.done_bytes == event.total_bytes for event in events) == 1


def test_a_failed_download_names_the_remedy(channel):
    channel.statuses = [404]
    with pytest.raises(DownloadError, match=r"404.*Check the network"):
        tagger.tagger_folder()
    channel.stop()
    with pytest.raises(DownloadError, match="Check the network"):
        tagger.tagger_folder()


def test_a_damaged_download_leaves_nothing(models, channel):
    channel.content = b"not the model"
    with pytest.raises(DownloadError, match="checksum"):
        tagger.tagger_folder()
    assert not [path for path in models.iterdir() if path.suffix != ".lock"]


def test_a_stopped_download_goes_on_from_its_bytes(channel):
    def stop(event):
        if event.done_bytes:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tagger.tagger_folder(stop)
    assert (tagger.tagger_folder() / "tagger" / "model").is_file()
    assert channel.starts[0] == 0 < channel.starts[-1]


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_is_repaired_with_no_network(channel, damage):
    whole, events = contents(folder := tagger.tagger_folder()), []
    channel.stop()
    damage(folder / "tok2vec" / "model")
    assert contents(tagger.tagger_folder(events.append)) == whole
    assert events == [REPAIRING]
    put_a_file(folder)
    assert contents(tagger.tagger_folder()) == whole


def test_the_first_releases_copy_is_checked_without_its_archive(channel, models):
    folder = tagger.tagger_folder()
    (models / tagger._ARCHIVE).unlink()
    (models / ".k3x_9abc.partial" / "package").mkdir(parents=True)
    channel.stop()
    tagger.check_tagger_files(ignore)
    assert [path for path in models.iterdir() if path.suffix != ".lock"] == [folder]

    flip_a_bit(folder / "tagger" / "model")
    with ScriptWriter("en-us", engine_of().phonetics()) as writer, pytest.raises(DownloadError):
        writer.phonemes("She lives.")


def test_a_damaged_archive_is_fetched_again_by_the_download_command(channel, models, archive):
    tagger.tagger_folder()
    flip_a_bit(models / tagger._ARCHIVE)
    tagger.check_tagger_files(ignore)
    assert (models / tagger._ARCHIVE).read_bytes() == archive


def test_an_installed_package_is_used_only_while_it_is_whole(channel, tmp_path, monkeypatch):
    own = tagger.tagger_folder()
    installed = shutil.copytree(own, tmp_path / "site" / "en_core_web_sm" / own.name)
    installed.with_name("__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert tagger.tagger_folder() == installed
    flip_a_bit(installed / "tagger" / "model")
    assert tagger.tagger_folder() == own
