"""Recipes for TeaserGen's networks. A film without a teaser stands in for its own."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from coldopen.core.pictures import Floats
from coldopen.core.progress import task
from coldopen.lab.metrics.matching import shown_under
from coldopen.lab.networks import highlight as highlighting
from coldopen.lab.networks.highlight import Highlighter
from coldopen.lab.networks.prior import signal_share
from coldopen.lab.networks.retriever import WINDOW, Mapper, Retriever
from coldopen.lab.sampled_film import OpenedItem
from coldopen.lab.training.loop import Trainer
from coldopen.lab.training.session import Session

TEMPERATURE = 0.07  # of the contrastive loss on saliency, as in UniVTG
Pair = tuple[Floats, Floats]  # for each second, what is heard and what is seen
QueryExample = tuple[
    Floats, Floats, Floats
]  # a query, a window of frames, and 1 where they suit it


def _pairs(film: OpenedItem) -> Iterator[Pair]:
    footage = film.teaser or film.body
    if sentences := footage.transcript.sentences:
        seconds = [footage.during(sentence.span) for sentence in sentences]
        texts = footage.embed([sentence.text for sentence in sentences])
        heard = np.repeat(texts, [len(run) for run in seconds], axis=0)
        seen = footage.vectors[np.concatenate(seconds)]
        for first in range(0, len(heard), WINDOW):
            yield heard[first : first + WINDOW], seen[first : first + WINDOW]


def retriever(session: Session) -> tuple[Retriever, Trainer]:
    """The prior, then the transformer on text alone, then the one on text plus the prior.

    Vectors are scaled so that always answering the mean picture has a training loss of 1.
    """
    pairs = session.examples(_pairs, "speech")
    shape = {name: session.settings[name] for name in ("width", "layers", "prior_layers")}
    net, trainer = session.start(Retriever, size=pairs["train"][0][0].shape[1], **shape)
    for scale, side in zip(
        (net.texts, net.pictures), zip(*pairs["train"], strict=True), strict=True
    ):
        vectors = net.tensor(np.concatenate(side))
        scale.mean.copy_(vectors.mean(dim=0))
        scale.spread.copy_((vectors - scale.mean).square().mean().sqrt().clamp(min=1e-4))

    def denoising(batch: Sequence[Pair]) -> Tensor:
        heard, seen = (net.tensor(np.concatenate(side)) for side in zip(*batch, strict=True))
        clean, time = net.pictures(seen), torch.rand(len(seen), device=seen.device)
        share = signal_share(time)[:, None]
        noisy = share.sqrt() * clean + (1 - share).sqrt() * torch.randn_like(clean)
        return functional.mse_loss(net.prior(net.texts(heard), noisy, time), clean)

    def distance(mapper: Mapper, batch: Sequence[Pair]) -> Tensor:
        (heard, ended), (seen, _) = (net.padded(side) for side in zip(*batch, strict=True))
        predicted = mapper(net.texts(heard), ended)
        return functional.mse_loss(predicted[~ended], net.pictures(seen)[~ended])

    @torch.no_grad()
    def with_sample(pair: Pair, seed: int) -> Pair:
        heard = net.texts(net.tensor(pair[0]))
        return net.texts.undo(heard + net.prior.sample(heard, seed)).cpu().numpy(), pair[1]

    trainer.fit("transformer", net.plain, pairs, partial(distance, net.plain))
    trainer.fit("prior", net.prior, pairs, denoising)
    sampled: dict[str, list[Pair]] = {split: [] for split in pairs}
    with task("Sampling the prior", sum(map(len, pairs.values()))) as work:
        for split, held in pairs.items():
            for pair in held:
                sampled[split].append(with_sample(pair, int(work.done)))
                work.advance()
    trainer.fit("transformer with prior", net.guided, sampled, partial(distance, net.guided))
    return net, trainer


def _moments(film: OpenedItem) -> Iterator[QueryExample]:
    """For each sentence, a window around its frames in the body, and a window from anywhere."""
    queries = [(sentence.text, seconds) for sentence, seconds in shown_under(film) if seconds]
    if not queries:
        return
    if film.teaser and film.item.title:
        queries.append((film.item.title, [second for _, run in queries for second in run]))
    body, size, dice = film.body, highlighting.WINDOW, random.Random(film.item.id)
    for query, (_, seconds) in zip(body.embed([q for q, _ in queries]), queries, strict=True):
        labels = np.isin(np.arange(body.seconds), seconds).astype(np.float32)
        for inside in (dice.choice(seconds), dice.randrange(body.seconds)):
            first = max(0, min(inside - dice.randrange(size), body.seconds - size))
            yield query, body.vectors[first : first + size].copy(), labels[first : first + size]


def highlight(session: Session) -> tuple[Highlighter, Trainer]:
    moments = session.examples(_moments, "speech over pictures that can be found in its body")
    shape = {name: session.settings[name] for name in ("width", "layers")}
    net, trainer = session.start(Highlighter, size=len(moments["train"][0][0]), **shape)

    def loss(batch: Sequence[QueryExample]) -> Tensor:
        queries, windows, marks = zip(*batch, strict=True)
        (frames, ended), (labels, _) = net.padded(windows), net.padded(marks)
        saliency, logits = net(net.tensor(np.stack(queries)), frames, ended)
        foreground = functional.binary_cross_entropy_with_logits(logits[~ended], labels[~ended])
        shares = (saliency / TEMPERATURE).masked_fill(ended, -1e4).log_softmax(dim=1)
        return foreground - (shares * labels).sum() / labels.sum().clamp(min=1)

    trainer.fit("highlight scorer", net, moments, loss)
    return net, trainer
