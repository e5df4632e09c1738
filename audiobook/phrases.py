"""Amounts in words, which the terminal and the window say alike."""

CLOCK_ONLY_SECONDS = 20 * 3600  # an end that is further away is given with its date


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def rough_time(seconds: float) -> str:
    """For estimates, which a clock's seconds would make look exact."""
    if round(seconds) < 60:
        return f"{max(round(seconds), 1)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join(f"{n:,} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n)


def timestamp(seconds: float) -> str:
    """As in "01:23:45.678"."""
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
