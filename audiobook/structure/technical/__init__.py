"""Makes formulae, tables and code listings fit to be heard."""

from audiobook.manuscript import Manuscript
from audiobook.structure.headings import SectionMark
from audiobook.structure.technical.formulae import speak_formulae
from audiobook.structure.technical.scripts import mark_scripts
from audiobook.structure.technical.tables import read_tables_by_row


def put_into_words(manuscript: Manuscript, outline: list[SectionMark], language: str) -> None:
    """For after the notes are found, since a raised number may be a note's marker."""
    passages = manuscript.passages
    mark_scripts(passages)
    speak_formulae(passages, language)
    headings = {p for mark in outline for p in passages[mark.index : mark.index + 1]}
    read_tables_by_row(manuscript.tables, headings, language)
