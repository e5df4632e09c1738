import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    """Setuptools drops an unlisted one without a warning."""
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    in_tree = {
        ".".join([package, *module.parent.relative_to(ROOT / folder).parts])
        for package, folder in setuptools["package-dir"].items()
        for module in (ROOT / folder).rglob("*.py")
    }
    assert set(setuptools["packages"]) == in_tree
