"""`audiobook voices`."""

from audiobook.cli.terminal import show


def voices() -> None:
    """List the voices. One that is not installed is downloaded on first use."""
    from audiobook.engines import default_voice_name, list_voices

    show(f"{'Voice':16}{'Language':10}{'Gender':8}Notes")
    for voice in list_voices():
        is_default = voice.name == default_voice_name(voice.language)
        notes = {"default": is_default, "installed": voice.installed}
        remarks = ", ".join(note for note, holds in notes.items() if holds)
        show(f"{voice.name:15} {voice.language:9} {voice.gender or '':7} {remarks}".rstrip())
