"""The package document, open for editing."""

from datetime import UTC, datetime

from audiobook.output.readalong.overlay import ACTIVE_CLASS, clock
from audiobook.output.readalong.xml import OPF, Ids, add, in_namespace, link, part_of, remove
from audiobook.readers.epub.archive import Archive
from audiobook.readers.epub.package import read_xml
from audiobook.readers.html.markup import Element

_OVERLAY = "application/smil+xml"


class PackageDocument:
    def __init__(self, archive: Archive, name: str) -> None:
        self.name = name
        self.root = in_namespace(read_xml(archive, name), OPF)
        self.metadata = part_of(self.root, "metadata")
        self._manifest = part_of(self.root, "manifest")
        self._ids = Ids(self.root, "read-along-")
        self._milliseconds = 0  # of all the overlays
        self.items: dict[str, Element] = {}  # by member name
        for item in self._manifest.iter("{*}item"):
            self.items.setdefault(archive.locate(name, item.get("href", "")) or "", item)

    @property
    def is_epub_3(self) -> bool:
        return self.root.get("version", "").strip().startswith("3")

    @property
    def overlays(self) -> list[str]:
        return [name for name, item in self.items.items() if item.get("media-type") == _OVERLAY]

    def add_item(self, name: str, media_type: str) -> Element:
        item = add(self._manifest, "item", href=link(self.name, name), media_type=media_type)
        item.tail = "\n"
        self._ids.of(item)
        self.items[name] = item
        return item

    def remove_item(self, name: str) -> None:
        item = self.items.pop(name)
        remove(item)
        for entry in self.metadata.xpath("*[@refines = $id]", id=f"#{item.get('id')}"):
            remove(entry)

    def add_properties(self, name: str, properties: set[str]) -> None:
        if properties := properties.union(self.items[name].get("properties", "").split()):
            self.items[name].set("properties", " ".join(sorted(properties)))

    def state(self, name: str, value: str, about: Element | None = None) -> Element:
        """Add a property of the book, or of one of the package's elements."""
        refines = {} if about is None else {"refines": f"#{self._ids.of(about)}"}
        meta = add(self.metadata, "meta", value, property=name, **refines)
        meta.tail = "\n"
        return meta

    def forget_narration(self) -> None:
        """Take out what the package says of overlays that it came with, and of its last change."""
        for item in self.items.values():
            item.attrib.pop("media-overlay", "")
        for meta in self.metadata.findall("{*}meta[@property]"):
            if meta.attrib["property"].startswith(("media:", "dcterms:modified")):
                remove(meta)

    def add_overlay(self, name: str, page: str, milliseconds: int) -> None:
        overlay = self.add_item(name, _OVERLAY)
        self.items[page].set("media-overlay", self._ids.of(overlay))
        self.state("media:duration", clock(milliseconds), overlay)
        self._milliseconds += milliseconds

    def finish(self) -> None:
        self.state("media:duration", clock(self._milliseconds))
        self.state("media:active-class", ACTIVE_CLASS)
        self.state("dcterms:modified", f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
