"""Reads finished files with FFmpeg's own programs, as a check that shares no code with ours."""

import json
import subprocess

import numpy as np

RATE = 24_000


def probe(path):
    sections = ["-show_chapters", "-show_format", "-show_streams"]
    return json.loads(_output_of(["ffprobe", "-v", "error", "-of", "json", *sections, path]))


def decode(path):
    command = ["ffmpeg", "-v", "error", "-xerror", "-i", path, "-map", "0:a", "-ar", str(RATE)]
    return np.frombuffer(_output_of([*command, "-f", "f32le", "-"]), np.float32)


def sounds(samples, threshold_db=-50, shortest_gap=0.1):
    """The start and end, in seconds, of each stretch of sound."""
    loud = np.flatnonzero(np.abs(samples) > 10 ** (threshold_db / 20)) / RATE
    gaps = np.flatnonzero(np.diff(loud) > shortest_gap)
    return list(zip(loud[np.r_[0, gaps + 1]], loud[np.r_[gaps, -1]], strict=True))


def mark_errors(path):
    """For each chapter mark, the seconds between it and the nearest start of a sound."""
    onsets = np.array([start for start, _ in sounds(decode(path), shortest_gap=1)])
    return [np.abs(onsets - float(mark["start_time"])).min() for mark in probe(path)["chapters"]]


def decibels(amplitude):
    return 20 * np.log10(amplitude)


def _output_of(command):
    done = subprocess.run(command, capture_output=True, check=True)
    assert not done.stderr
    return done.stdout
