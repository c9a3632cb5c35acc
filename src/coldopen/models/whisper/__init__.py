"""Whisper with word times, several windows at once, on OpenVINO or torch."""

from coldopen.models.whisper.transcriber import UnknownLanguageError, Whisper

__all__ = ["UnknownLanguageError", "Whisper"]
