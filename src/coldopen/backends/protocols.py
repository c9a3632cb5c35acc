"""What a model must do to take each job."""

from coldopen.models.protocols import (
    Aligner,
    Embedder,
    Judge,
    Message,
    Model,
    PassageScorer,
    RunScorer,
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
    "Aligner",
    "Embedder",
    "Judge",
    "Message",
    "Model",
    "PassageScorer",
    "RunScorer",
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
