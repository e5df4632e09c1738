"""Builds the self-contained app for this system, and prints the path of the file to hand out."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NAME, VERSION = PROJECT["name"], PROJECT["version"]


def run(*command: str | Path) -> None:
    if code := subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"{Path(command[0]).name} failed with code {code}; its own message is above.")


def freeze(work: Path, dist: Path) -> None:
    """In an environment of its own, since PyInstaller takes along whatever it can import."""
    environment = work / "environment"
    python = environment / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    venv.create(environment, with_pip=True, symlinks=sys.platform != "win32")
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)  # setuptools keeps deleted modules
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", f"{ROOT}[app]")
    folders = f"--workpath={work}", f"--distpath={dist}"
    run(python, "-P", "-m", "PyInstaller", "--noconfirm", *folders, HERE / "app.spec")


def add_notices(folder: Path) -> None:
    for notice in (ROOT / "LICENSE", ROOT / "docs" / "credits.md"):
        shutil.copy(notice, folder)


def pack_for_linux(dist: Path, stem: str) -> Path:
    app = dist / NAME
    add_notices(app)
    shutil.copytree(HERE / "linux", app, dirs_exist_ok=True)
    shutil.copy(ROOT / "assets" / "icon.svg", app / f"{NAME}.svg")
    archive = dist / f"{stem}.tar.gz"
    run("tar", "--owner=0", "--group=0", "-czf", archive, "-C", dist, NAME)
    return archive


def pack_for_windows(dist: Path, stem: str) -> Path:
    add_notices(dist / NAME)
    usual_folder = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6")
    compiler = shutil.which("iscc") or shutil.which("iscc", path=usual_folder)
    if not compiler:
        sys.exit(f"The app is in {dist / NAME}. For its installer, install Inno Setup 6 and rerun.")
    definitions = f"/DVersion={VERSION}", f"/DApp={dist / NAME}"
    run(compiler, "/Q", *definitions, f"/O{dist}", f"/F{stem}", HERE / "windows" / "installer.iss")
    return dist / f"{stem}.exe"


def pack_for_macos(dist: Path, stem: str) -> Path:
    """The notices lie beside the bundle, whose signature any added file would break."""
    folder, archive = dist / stem, dist / f"{stem}.zip"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.move(dist / "Kokoro Audiobook.app", folder)
    add_notices(folder)
    run("ditto", "-c", "-k", folder, archive)
    return archive


SYSTEMS = {
    "linux": ("linux", pack_for_linux),
    "win32": ("windows", pack_for_windows),
    "darwin": ("macos", pack_for_macos),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="where the app goes")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "app", help="scratch folder")
    options = parser.parse_args()
    system, pack = SYSTEMS[sys.platform]
    dist = options.dist.absolute()
    freeze(options.work.absolute(), dist)
    print(pack(dist, f"{NAME}-{VERSION}-{system}-{platform.machine().lower()}"))


if __name__ == "__main__":
    main()
