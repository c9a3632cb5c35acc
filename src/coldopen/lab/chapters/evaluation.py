"""Cross-validated boundary F1, and titles against their creators'."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import mean

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sklearn.feature_extraction.text import TfidfVectorizer

from coldopen.chapters.best_starts import USUAL
from coldopen.chapters.boundaries import decide
from coldopen.chapters.titles import write_titles
from coldopen.chapters.weights import Scorer
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.lab.chapters.corpus import Video
from coldopen.lab.chapters.fitting import fit_scorer
from coldopen.lab.chapters.scoring import boundary_f1

Table = dict[str, dict[str, float]]  # by kind, then by measure
_KEYWORDS = (3, 5)


def _f1(video: Video, scorer: Scorer) -> float:
    analysis = video.analysis
    odds = scorer.odds(video.signs, analysis.hearing.sentence_vectors)
    return boundary_f1(decide(analysis.transcript, odds, analysis.duration), video.starts)


def _held_out(
    videos: Sequence[Video], fitted: Sequence[Video], folds: int, english: bool
) -> dict[Video, float]:
    """Each video's F1, under weights that were fitted without it."""
    groups = [fitted[fold::folds] for fold in range(folds)]
    groups.append([video for video in videos if video not in fitted])
    scores: dict[Video, float] = {}
    with task("Cross-validating", len(groups)) as work:
        for group in filter(None, groups):
            scorer = fit_scorer([video for video in fitted if video not in group], english)
            scores |= {video: _f1(video, scorer) for video in group}
            work.advance()
    return scores


def score_boundaries(videos: Sequence[Video], fitted: Sequence[Video], folds: int) -> Table:
    english, general = (_held_out(videos, fitted, folds, flag) for flag in (True, False))
    table: Table = {}
    for kind in dict.fromkeys(video.kind for video in videos):
        some = [video for video in videos if video.kind == kind]
        even = [boundary_f1(np.arange(0, v.analysis.duration, USUAL), v.starts) for v in some]
        table[kind] = {
            "videos": len(some),
            "F1": mean(english[video] for video in some),
            "standard error": float(np.std([english[v] for v in some]) / np.sqrt(len(some))),
            "without English": mean(general[video] for video in some),
            "even spacing": mean(even),
        }
    return table


def _keyword_titles(texts: Sequence[str], count: int) -> list[str]:
    """The baseline: each chapter's top words by TF-IDF among the video's chapters."""
    vectorizer = TfidfVectorizer(stop_words="english")
    weights = vectorizer.fit_transform(texts).toarray()
    words = vectorizer.get_feature_names_out()
    return [" ".join(words[np.argsort(-row, kind="stable")[:count]]) for row in weights]


def score_titles(videos: Sequence[Video], each: int) -> Table:
    """ROUGE-1 F on the true chapters of `each` evenly spaced videos of every kind."""
    rouge = RougeScorer(["rouge1"], use_stemmer=True)
    table: Table = {}
    for kind in dict.fromkeys(video.kind for video in videos):
        titled = [v for v in videos if v.kind == kind and any(mark.title for mark in v.marks)]
        scores: dict[str, list[float]] = defaultdict(list)
        for video in titled[:: max(1, len(titled) // each)][:each]:
            analysis = video.analysis
            spans = [Span(*pair) for pair in pairwise([*video.starts, analysis.duration])]
            texts = [" ".join(s.text for s in analysis.transcript.within(span)) for span in spans]
            methods = {"ROUGE-1": write_titles(analysis, spans)}
            methods |= {f"TF-IDF top {n}": _keyword_titles(texts, n) for n in _KEYWORDS}
            for method, titles in methods.items():
                scores[method] += [
                    100 * rouge.score(mark.title, title)["rouge1"].fmeasure
                    for mark, title in zip(video.marks, titles, strict=True)
                    if mark.title
                ]
        if scores:
            table[kind] = {"chapters": len(scores["ROUGE-1"])}
            table[kind] |= {method: mean(values) for method, values in scores.items()}
    return table
