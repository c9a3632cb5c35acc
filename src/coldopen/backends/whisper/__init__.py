"""Whisper with word times, several windows at once, on OpenVINO or torch."""

from coldopen.backends.whisper.transcriber import UnknownLanguageError, Whisper

__all__ = ["UnknownLanguageError", "Whisper"]
