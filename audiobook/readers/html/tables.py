"""Records which passages stand in which cell of a table."""

from dataclasses import dataclass, field

from audiobook.manuscript import Cell, Manuscript, Table

_WIDEST_SPAN = 100  # columns


@dataclass
class _OpenTable:
    start: int  # the index of its first passage
    is_for_layout: bool
    rows: list[list[Cell]] = field(default_factory=list)
    cell_start: int = 0
    in_head: bool = False


class TableRecorder:
    """Is told of each element's start and end, once the passage before has been ended."""

    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._open: list[_OpenTable] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        count = len(self._manuscript.passages)
        if tag == "table":
            if self._open:
                self._open[-1].is_for_layout = True
            self._open.append(_OpenTable(count, attributes.get("role") in ("presentation", "none")))
        elif self._open:
            table = self._open[-1]
            table.in_head |= tag == "thead"
            if tag == "tr":
                table.rows.append([])
            elif tag in ("td", "th") and table.rows:
                table.cell_start = count
                spans = (_span(attributes.get(name, "")) for name in ("colspan", "rowspan"))
                table.rows[-1].append(Cell([], table.in_head or tag == "th", *spans))

    def end(self, tag: str) -> None:
        if not self._open:
            return
        table, passages = self._open[-1], self._manuscript.passages
        if tag == "thead":
            table.in_head = False
        elif tag == "table":
            self._open.pop()
            if not table.is_for_layout:
                self._manuscript.tables.append(Table(table.rows, passages[table.start :]))
        elif tag in ("td", "th") and table.rows and table.rows[-1] and not table.is_for_layout:
            table.rows[-1][-1].passages[:] = passages[table.cell_start :]
            table.cell_start = len(passages)


def _span(text: str) -> int:
    digits = text.strip()[:3]
    return min(max(int(digits), 1), _WIDEST_SPAN) if digits.isdecimal() else 1
