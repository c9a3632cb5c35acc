"""The set of models for a run. Nothing is imported, fetched or loaded until it is used."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from coldopen.core.errors import InputError
from coldopen.core.threads import Workers
from coldopen.models.hardware import (
    DEVICES,
    Hardware,
    allowed_cores,
    choose,
    limit_threads,
)
from coldopen.models.hub import Recipe, root
from coldopen.models.protocols import (
    Aligner,
    Embedder,
    Judge,
    PassageScorer,
    RunScorer,
    SentenceEncoder,
    SpeakerEncoder,
    SpeechDetector,
    ThingFinder,
    Transcriber,
    Voice,
    Writer,
    WritingFinder,
)

TRANSCRIBER = "openai/whisper-base"
CAREFUL_TRANSCRIBER = "openai/whisper-small"
ALIGNER = "facebook/wav2vec2-base-960h"
EMBEDDER = "google/siglip-base-patch16-224"
THING_FINDER = "facebook/detr-resnet-50"
WRITER = "HuggingFaceTB/SmolLM3-3B"
JUDGE = "cross-encoder/nli-deberta-v3-small"
CAREFUL_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOICE = "en_US-john-medium"
_JOBS = (
    "transcriber",
    "careful_transcriber",
    "aligner",
    "speaker_encoder",
    "embedder",
    "thing_finder",
    "writer",
    "judge",
    "careful_judge",
    "english_encoder",
    "multilingual_encoder",
    "english_scorer",
    "multilingual_scorer",
    "english_run_scorer",
    "multilingual_run_scorer",
)


class Models:
    """Assign to an attribute to put a model of your own in a default's place.

    `writer`, `transcriber` and `embedder` each name a Hugging Face model or a folder. With
    `writer_url`, the writer is the model of that name on an OpenAI-compatible server.
    """

    keep_loaded = False  # set it where one process does many jobs, to make `release` do nothing

    def __init__(
        self,
        device: str = "auto",
        threads: int | None = None,
        writer: str | None = None,
        writer_url: str | None = None,
        transcriber: str | None = None,
        embedder: str | None = None,
    ) -> None:
        if device not in DEVICES:
            raise InputError(f"The device must be one of {', '.join(DEVICES)}.")
        if threads is not None:
            limit_threads(threads)
        self._device = device
        self._threads = threads
        self._writer = writer
        self._transcriber = transcriber
        self._embedder = embedder
        self._voices: dict[str, Voice] = {}
        if writer_url:
            from coldopen.models.writer.server import ServerWriter

            self.writer = ServerWriter(writer_url, writer)

    @cached_property
    def threads(self) -> int:
        cores = allowed_cores()
        return min(self._threads or cores, cores)

    @cached_property
    def hardware(self) -> Hardware:
        return choose(self._device, self.threads)

    @cached_property
    def detector(self) -> SpeechDetector:
        from coldopen.models.vad import SileroDetector

        return SileroDetector()

    @cached_property
    def transcriber(self) -> Transcriber:
        from coldopen.models.whisper import Whisper

        return Whisper(self._transcriber or TRANSCRIBER, self.hardware)

    @cached_property
    def careful_transcriber(self) -> Transcriber:
        """For the few sentences that reach the screen. One that the user names is both."""
        from coldopen.models.whisper import Whisper

        return (
            self.transcriber if self._transcriber else Whisper(CAREFUL_TRANSCRIBER, self.hardware)
        )

    @cached_property
    def aligner(self) -> Aligner:
        """Only for a quote that is tightened, or that starts or ends inside a sentence."""
        from coldopen.models.aligner import LetterAligner

        return LetterAligner(ALIGNER, self.threads)

    @cached_property
    def speaker_encoder(self) -> SpeakerEncoder:
        from coldopen.models.speaker_encoder import Resemblyzer

        return Resemblyzer(self.threads)

    @cached_property
    def embedder(self) -> Embedder:
        from coldopen.models.siglip import Siglip

        return Siglip(self._embedder or EMBEDDER, self.hardware)

    @cached_property
    def thing_finder(self) -> ThingFinder:
        from coldopen.models.detr import Detr

        return Detr(THING_FINDER, self.threads)

    @cached_property
    def writing_finder(self) -> WritingFinder:
        from coldopen.models.writing_finder import PaddleWritingFinder

        return PaddleWritingFinder(self.threads)

    @cached_property
    def writer(self) -> Writer:
        from coldopen.models.writer.local import LocalWriter

        return LocalWriter(self._writer or WRITER, self.hardware)

    @cached_property
    def judge(self) -> Judge:
        from coldopen.models.text import EntailmentJudge

        return EntailmentJudge(JUDGE, self.threads)

    @cached_property
    def careful_judge(self) -> Judge:
        """For the summary, whose sentences retell whole passages. It takes twice as long."""
        from coldopen.models.text import EntailmentJudge

        return EntailmentJudge(CAREFUL_JUDGE, self.threads)

    @cached_property
    def english_encoder(self) -> SentenceEncoder:
        from coldopen.models.text import MeanEncoder

        return MeanEncoder(ENGLISH_ENCODER, self.threads)

    @cached_property
    def multilingual_encoder(self) -> SentenceEncoder:
        from coldopen.models.text import MeanEncoder

        return MeanEncoder(MULTILINGUAL_ENCODER, self.threads)

    @cached_property
    def english_scorer(self) -> PassageScorer:
        from coldopen.models.passages import TunedScorer

        return TunedScorer("english", self.threads)

    @cached_property
    def multilingual_scorer(self) -> PassageScorer:
        from coldopen.models.passages import TunedScorer

        return TunedScorer("multilingual", self.threads)

    @cached_property
    def english_run_scorer(self) -> RunScorer:
        from coldopen.models.runs import TunedRunScorer

        return TunedRunScorer("english", self.threads)

    @cached_property
    def multilingual_run_scorer(self) -> RunScorer:
        from coldopen.models.runs import TunedRunScorer

        return TunedRunScorer("multilingual", self.threads)

    def run_scorer(self, language: str | None) -> RunScorer:
        english = language in ("en", None)
        return self.english_run_scorer if english else self.multilingual_run_scorer

    def scorer(self, language: str | None) -> PassageScorer:
        return self.english_scorer if language in ("en", None) else self.multilingual_scorer

    def encoder(self, language: str | None) -> SentenceEncoder:
        return self.english_encoder if language in ("en", None) else self.multilingual_encoder

    def voice(self, name: str | None = None) -> Voice:
        """A Piper voice by its name, or by the path of its .onnx file."""
        name = name or VOICE
        if name not in self._voices:
            self._voices[name] = self._make_voice(name)
        return self._voices[name]

    def speaks(self, language: str | None, voice: str | None = None) -> bool:
        return self.voice(voice).language == language

    def recipes(self, voice: str | None = None) -> dict[str, Recipe]:
        """What each job needs from the folder of models, on this hardware."""
        jobs = {job: getattr(self, job) for job in _JOBS} | {"voice": self.voice(voice)}
        recipes = {job: getattr(model, "recipe", None) for job, model in jobs.items()}
        return {job: recipe for job, recipe in recipes.items() if recipe}

    def load(self, *jobs: str) -> None:
        """Load these jobs' models ahead of a use that may not come, so nothing is downloaded."""
        for job in jobs:
            _load(getattr(self, job))

    @contextmanager
    def loading(self, *models: object) -> Iterator[None]:
        """Load these in turn on a spare core, for as long as the block runs.

        A load keeps only one core busy. If it fails, it will fail again where the model is used.
        """
        with Workers(1) as workers:
            for model in models if self.threads > 1 else ():
                workers.start(_load, model)
            yield

    def release(self, *jobs: str) -> None:
        """Unload the weights for these jobs, such as "writer". They load again if needed."""
        if self.keep_loaded:
            return
        for job in jobs:
            model = vars(self).get(job)
            if hasattr(model, "recipe"):  # one of ours, whose lazy parts can all be made again
                for part in list(vars(model)):
                    if isinstance(getattr(type(model), part, None), cached_property):
                        vars(model).pop(part, None)

    def _make_voice(self, name: str) -> Voice:
        from coldopen.models.voice import Piper

        return Piper(name, self.threads)


def _load(model: object) -> None:
    recipe = getattr(model, "recipe", None)
    is_here = not recipe or recipe.is_ready or (root() / recipe.name).is_dir()
    if is_here and hasattr(model, "load"):
        model.load()
