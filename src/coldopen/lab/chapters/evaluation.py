"""Boundary F1 on kinds that were left out of the fit, and titles against their creators'."""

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
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.lab.chapters.corpus import Video
from coldopen.lab.chapters.fitting import WeightFitter
from coldopen.lab.chapters.scoring import boundary_f1
from coldopen.story.moments import Material

ScoresByKind = dict[str, dict[str, float]]  # by kind, then by measure
_KEYWORDS = (3, 5)


def score_boundaries(videos: Sequence[Video]) -> ScoresByKind:
    """Each kind's F1 under weights that were fitted to all the other kinds."""
    fitter, kinds = WeightFitter(videos), list(dict.fromkeys(video.kind for video in videos))
    table: ScoresByKind = {}
    with task("Leaving out each kind", len(kinds)) as work:
        for kind in kinds:
            weights, rows = fitter.fit(without=[kind]), []
            for video in (video for video in videos if video.kind == kind):
                transcript, duration = video.analysis.transcript, video.analysis.duration
                found = decide(transcript, weights.odds(video.features, video.vectors), duration)
                scores = [
                    boundary_f1(s, video.starts) for s in (found, np.arange(0, duration, USUAL))
                ]
                rows.append((*scores, len(found), len(video.starts)))
            f1, even, ours, theirs = np.array(rows).T
            table[kind] = {
                "videos": len(rows),
                "F1": float(f1.mean()),
                "standard error": float(f1.std() / np.sqrt(len(rows))),
                "even spacing": float(even.mean()),
                "chapters for each true one": float(ours.sum() / theirs.sum()),
            }
            work.advance()
    return table


def _keyword_titles(texts: Sequence[str], count: int) -> list[str]:
    """The baseline: each chapter's top words by TF-IDF among the video's chapters."""
    vectorizer = TfidfVectorizer(stop_words="english")
    weights = vectorizer.fit_transform(texts).toarray()
    words = vectorizer.get_feature_names_out()
    return [" ".join(words[np.argsort(-row, kind="stable")[:count]]) for row in weights]


def score_titles(videos: Sequence[Video], each: int) -> ScoresByKind:
    """ROUGE-1 F on the true chapters of `each` evenly spaced videos of every kind."""
    rouge = RougeScorer(["rouge1"], use_stemmer=True)
    table: ScoresByKind = {}
    for kind in dict.fromkeys(video.kind for video in videos):
        titled = [v for v in videos if v.kind == kind and any(mark.title for mark in v.marks)]
        scores: dict[str, list[float]] = defaultdict(list)
        for video in titled[:: max(1, len(titled) // each)][:each]:
            analysis = video.analysis
            spans = [Span(*pair) for pair in pairwise([*video.starts, analysis.duration])]
            texts = [" ".join(s.text for s in analysis.transcript.within(span)) for span in spans]
            methods = {"ROUGE-1": write_titles(Material(analysis, video.tools), spans)}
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
