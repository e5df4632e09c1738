"""A reason that is added later moves none of the numbers that users have stored."""

from audiobook.book import BlockKind
from audiobook.kinds import Selection
from audiobook.manuscript import Passage, Reason, Run
from audiobook.structure.narration import Narration


def passage(text, left_out=None, *runs):
    return Passage(BlockKind.PARAGRAPH, [Run(text, 0), *runs], "text", left_out=left_out)


def test_pieces_of_later_reasons_are_numbered_last():
    passages = [
        passage("print(1)", Reason.CODE),
        passage("One", Reason.CONTENTS),
        passage("print(2)", Reason.CODE),
        passage("Two", Reason.CONTENTS),
        passage("It began.", None, Run("12", 9, left_out=Reason.PAGE_NUMBERS)),
    ]
    skipped = Narration(passages, Selection(), "en").skipped()
    assert [(piece.number, piece.text) for piece in skipped] == [
        *enumerate(["One", "Two", "12", "print(1)", "print(2)"], 1)
    ]
