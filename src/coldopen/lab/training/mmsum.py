"""Recipes for MMSum's networks, from films with chapters."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from PIL import Image as Pillow
from torch import Tensor
from torch.nn import functional

from coldopen.core.errors import InputError
from coldopen.core.pictures import Floats, Image
from coldopen.lab.networks.network import TrainableNetwork
from coldopen.lab.networks.segmenter import WINDOW, Segmenter
from coldopen.lab.sampled_film import OpenedItem, read_picture
from coldopen.lab.training.loop import Trainer
from coldopen.lab.training.session import Session

SummaryExample = tuple[str, Floats, str, Floats]  # words and frames; their summary and cover labels
IGNORED = -100  # the label that the decoder's loss leaves out


def cover_labels(frames: Floats, cover: Floats, kind: str) -> Floats:
    """The paper's C_smooth, each frame's likeness to the cover, or C_max, 1 for the likest."""
    likeness = (frames @ cover).clip(0, 1)
    return likeness if kind == "smooth" else np.eye(len(frames), dtype="f4")[likeness.argmax()]


def _passages(labels: str, film: OpenedItem) -> Iterator[SummaryExample]:
    """Each segment, and the whole video. One without a cover is trained on its words alone."""
    from coldopen.lab.networks.summarizer import candidates

    body, item, embedder = film.body, film.item, film.models.embedder
    thumbnail = read_picture(item.thumbnail) if item.thumbnail else None
    parts: list[tuple[range, str, Image | None]] = [
        *zip(film.segments, (s.title for s in item.segments), film.keyframes, strict=True),
        (range(body.seconds), film.summary, thumbnail),
    ]
    for seconds, summary, cover in parts:
        if summary:
            frames = body.vectors[seconds.start + candidates(len(seconds))]
            wanted = np.full(len(frames), np.nan, np.float32)
            if cover is not None:
                square = np.asarray(Pillow.fromarray(cover).resize((embedder.side,) * 2))
                wanted = cover_labels(frames, embedder.embed_images([square])[0], labels)
            yield body.said(seconds), frames, summary, wanted


def summarizer(session: Session) -> tuple[TrainableNetwork, Trainer]:
    """The sum of the summary's negative log-likelihood and the cover's cross-entropy."""
    from coldopen.lab.networks.seq2seq import pretrained
    from coldopen.lab.networks.summarizer import FAMILY, WRITES, Summarizer

    settings = session.settings
    tokenizer, base = pretrained(settings["base"])
    if base.config.model_type not in FAMILY:
        raise InputError(f"{settings['base']} is not of the T5 family.")
    passages = session.examples(partial(_passages, settings["labels"]), "chapters with titles")
    net, trainer = session.start(
        Summarizer,
        size=passages["train"][0][1].shape[1],
        layers=settings["layers"],
        reads=settings["reads"],
        language_model=base.config.to_diff_dict(),
        tokenizer=tokenizer.backend_tokenizer.to_str(),
        own_head=base.lm_head.weight is not base.shared.weight,
        pretrained=base,
    )

    def loss(batch: Sequence[SummaryExample]) -> Tensor:
        texts, frames, summaries, covers = zip(*batch, strict=True)
        context, logits = net(texts, frames)
        ids, over = net.tokens(summaries, WRITES)
        words = net.text(**context, labels=ids.masked_fill(over, IGNORED)).loss
        labels, ended = net.padded(covers)
        known = ~ended & ~labels.isnan()
        cover = functional.binary_cross_entropy_with_logits(
            logits[known], labels[known], reduction="sum"
        )
        return words + cover / known.sum().clamp(min=1)

    trainer.fit("summarizer", net, passages, loss)
    return net, trainer


def segmenter(kind: type[Segmenter], session: Session) -> tuple[Segmenter, Trainer]:
    def windows(film: OpenedItem) -> Iterator[tuple[Floats, Floats]]:
        if film.segments:
            starts = [seconds.start for seconds in film.segments if seconds.start]
            labels = np.isin(np.arange(film.body.seconds), starts).astype(np.float32)
            features = kind.windows(film.body.vectors, film.body.words)
            yield from zip(
                features, np.split(labels, range(WINDOW, len(labels), WINDOW)), strict=True
            )

    examples = session.examples(windows, "chapters")
    net, trainer = session.start(kind, **{n: session.settings[n] for n in ("width", "layers")})
    marks = np.concatenate([labels for _, labels in examples["train"]])
    rarity = torch.tensor((len(marks) / max(1.0, float(marks.sum()))) ** 0.5)

    def loss(batch: Sequence[tuple[Floats, Floats]]) -> Tensor:
        (features, ended), (labels, _) = (net.padded(side) for side in zip(*batch, strict=True))
        logits = net(features, ended)[~ended]
        return functional.binary_cross_entropy_with_logits(
            logits, labels[~ended], pos_weight=rarity
        )

    trainer.fit("segmenter", net, examples, loss)
    return net, trainer
