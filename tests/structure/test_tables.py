"""Data tables are read by rows, and other tables cell by cell."""

import pytest

from audiobook.book import Notes
from tests.epubs import METADATA, skipped, texts


def table(*rows, attributes=""):
    """Cells are parted by "|". One that starts with "!" is a header, and "<t" is written out."""

    def cell(text):
        if text.startswith("<t"):
            return text
        return f"<th>{text[1:]}</th>" if text.startswith("!") else f"<td>{text}</td>"

    body = "".join(f"<tr>{''.join(map(cell, row.split('|')))}</tr>" for row in rows)
    return f"<table {attributes}>{body}</table>"


@pytest.mark.parametrize(
    ("markup", "rows"),
    [
        (table("!Port|!Range", "Brest|7.5", "Nice|—"), ["Port: Brest; Range: 7.5.", "Port: Nice."]),
        (table("|!May|!June", "!Rain|4|", "!Sun||9"), ["Rain; May: 4.", "Sun; June: 9."]),
        (
            table("<p><b>Herb</b></p>|<p><b>Use:</b></p>", "<p>Sage</p>|<p>Tea.</p>\n<p>Soup </p>"),
            ["Herb: Sage; Use: Tea. Soup."],
        ),
        (
            table("Ship|Tons|Flag", "Tern|1,200|red", "Auk|80|blue"),
            ["Ship: Tern; Tons: 1,200; Flag: red.", "Ship: Auk; Tons: 80; Flag: blue."],
        ),
        (
            table(
                '<th colspan="3">Tides</th>',
                '<th rowspan="2">Day</th>|<th colspan="2">Water</th>',
                "!high|!low",
                '<td rowspan="2">Monday</td>|6|1',
                "7|✓",
            ),
            [
                "Tides",
                "Day: Monday; Water high: 6; Water low: 1.",
                "Water high: 7; Water low: ✓.",
            ],
        ),
        (
            "<table><thead><tr><td>Key</td><td>Does</td><td>Since</td></tr></thead>"
            "<tr><td><code>q</code></td><td>Quits.</td></tr></table>",
            ["Since", "Key: q; Does: Quits."],
        ),
        (table("Strength|12", "Luck|3"), ["Strength; 12.", "Luck; 3."]),
        (
            table("Name|Odile|Class|Mage", "Wit|10|Luck|12", "Might|8|Speed|9"),
            ["Name; Odile; Class; Mage.", "Wit; 10; Luck; 12.", "Might; 8; Speed; 9."],
        ),
    ],
)
def test_a_data_table_is_read_by_rows(read, markup, rows):
    assert texts(read([markup])) == rows


@pytest.mark.parametrize(
    ("rows", "attributes"),
    [
        (["!Ann|Who is there?", "!Tom|Only me.", "!Ann|Come in."], ""),
        (["!Speaker|!Line", "Ann|Who is there?", "Tom|Only me.", "Ann|Come in."], ""),
        (["The sea is calm|5", "The tide is full|", "The moon is fair|"], ""),
        (["La mer est calme.|The sea is calm.", "Il pleut.|It rains."], ""),
        (["!Left|!Right", "One side.|The other."], 'role="presentation"'),
        (["!Notice", "No boats today."], ""),
    ],
)
def test_a_play_or_a_layout_is_read_cell_by_cell(read, rows, attributes):
    book = read([table(*rows, attributes=attributes)])
    assert texts(book) == [cell.lstrip("!") for row in rows for cell in row.split("|") if cell]
    assert not book.skipped and not book.kinds


def test_a_speech_in_bold_names_no_column(read):
    book = read([table("<b>ANN.</b>|<b>Who goes there?</b>", "<b>TOM.</b>|A friend.")])
    assert texts(book) == ["ANN.", "Who goes there?", "TOM.", "A friend."]


def test_a_table_inside_a_layout_is_still_data(read):
    book = read([table("!Menu|!Page", f"Home|<td>{table('!A|!B', '1|2')}</td>")])
    assert texts(book) == ["Menu", "Page", "Home", "A: 1; B: 2."]
    assert skipped(book) == [("column names, which are said in each row", "A B")]


def test_a_cell_keeps_its_note_and_its_listing(read):
    cited = '4<a epub:type="noteref" href="#n">1</a>'
    listing = '<pre class="python">go()</pre>'
    note = '<aside id="n" epub:type="footnote">In calm.</aside>'
    book = read([table("!Knots|!Call|!Crew", f"{cited}|{listing}|2") + note], notes=Notes.INLINE)
    assert texts(book) == ["Call", "Knots: 4.", "In calm.", "Code listing omitted.", "Crew: 2."]


def test_chinese_has_its_own_stops(read):
    book = read([table("!船|!人数", "小舟|2")], metadata=METADATA.replace(">en<", ">zh<"))
    assert texts(book) == ["船：小舟；人数：2。"]
