"""Whisper with word times, several windows at once, on OpenVINO or torch."""

from coldopen.backends.whisper.transcriber import Whisper

__all__ = ["Whisper"]
