"""Narration as TeaserGen writes it (Xu et al., ICLR 2025, section 4.1), and its baselines.

These follow the paper, so their lines are not checked against the evidence that they carry.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from coldopen.core.errors import InputError, ModelError
from coldopen.core.plan import Beat, Evidence
from coldopen.core.progress import task
from coldopen.core.transcript import Sentence, Transcript
from coldopen.models import hub
from coldopen.models.catalogue import Models
from coldopen.models.protocols import Message, Writer
from coldopen.text.sentences import ends_sentence, split_text

WRITERS = ("paper", "summaries", "t5")
PARTS = 10
EVIDENCE = 2  # sentences for each line
T5 = "google-t5/t5-small"

SUMMARIZE = "Summarize the paragraph in one sentence."
# These two prompts are the paper's, from its footnotes 2 and 3.
STORY = (
    "Rewrite the paragraph into an engaging story opening in 10 sentences or less, "
    "keeping all names and avoiding being replaced by pronouns."
)
QUESTION = (
    "Given the title and the provided summary, formulate one thought-provoking and concise "
    "question that relate directly to the summary."
)


def write(name: str, transcript: Transcript, models: Models, title: str) -> list[Beat]:
    """`paper` is ten summaries, a story and a question; the others stop at the summaries."""
    if name not in WRITERS:
        raise InputError(f"The narration must be one of {', '.join(WRITERS)}.")
    sentences, language = transcript.sentences, transcript.language
    if not sentences:
        raise InputError(f"Nobody speaks in the film, so the {name} narration has no source.")
    edges = sorted({len(sentences) * part // PARTS for part in range(PARTS + 1)})
    parts = [" ".join(s.text for s in sentences[a:b]) for a, b in pairwise(edges)]
    with task("Writing narration"):
        if name == "t5":
            from coldopen.lab.networks.seq2seq import summarize

            model = str(hub.prepared(hub.Recipe(T5, "checkpoint")))
            replies = summarize(
                model, parts, max_new_tokens=80, num_beams=4, no_repeat_ngram_size=3
            )
        else:
            replies = _ask(models.writer, SUMMARIZE, parts, 80)
        lines = [line for reply in replies for line in _whole(reply, language)[:1]]
        if name == "paper" and lines:
            lines = _story(lines, title, models.writer, language)
    if not lines:
        raise ModelError(f"The model wrote nothing for the {name} narration.")
    return with_evidence(lines, transcript, models)


def _story(summaries: list[str], title: str, writer: Writer, language: str | None) -> list[str]:
    summary = " ".join(summaries)
    [story] = _ask(writer, STORY, [summary], 500)
    [ending] = _ask(writer, QUESTION, [f"Title: {title}\nSummary: {summary}"], 80)
    questions = [line for line in _whole(ending, language) if line.endswith(("?", "？", "؟"))]
    return [*(_whole(story, language)[:PARTS] or summaries), *questions[:1]]


def _ask(writer: Writer, request: str, texts: Sequence[str], tokens: int) -> list[str]:
    chats = [[Message(role="user", content=f"{request}\n\n{text}")] for text in texts]
    return writer.complete(chats, max_tokens=tokens, seed=42)


def _whole(reply: str, language: str | None) -> list[str]:
    """The reply's sentences, without one that the token limit cut short."""
    lines = split_text(reply.strip().strip('"').replace(" .", "."), language)
    return [line for line in lines if ends_sentence(line)] or lines[:1]


def with_evidence(lines: list[str], transcript: Transcript, models: Models) -> list[Beat]:
    """Each line, with the sentences nearest to it in meaning."""
    encoder = models.encoder(transcript.language)
    likeness = encoder.encode(lines) @ encoder.encode([s.text for s in transcript.sentences]).T
    nearest = np.sort(np.argsort(-likeness, axis=1)[:, :EVIDENCE], axis=1)
    return [
        Beat(kind="narration", text=line, evidence=[_cite(transcript.sentences[i]) for i in row])
        for line, row in zip(lines, nearest.tolist(), strict=True)
    ]


def _cite(sentence: Sentence) -> Evidence:
    return Evidence(start=sentence.start, end=sentence.end, text=sentence.text)
