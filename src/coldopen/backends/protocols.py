"""What a model must do to take each job."""

from coldopen.models.protocols import (
    Embedder,
    Judge,
    Message,
    Model,
    PassageScorer,
    SentenceEncoder,
    SpeakerEncoder,
    Speech,
    SpeechDetector,
    ThingFinder,
    Transcriber,
    Voice,
    Writer,
    WritingFinder,
)

__all__ = [
    "Embedder",
    "Judge",
    "Message",
    "Model",
    "PassageScorer",
    "SentenceEncoder",
    "SpeakerEncoder",
    "Speech",
    "SpeechDetector",
    "ThingFinder",
    "Transcriber",
    "Voice",
    "Writer",
    "WritingFinder",
]
