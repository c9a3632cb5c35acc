"""A few sentences heard again by a better transcriber, for their exact words and times."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from difflib import SequenceMatcher

import numpy as np

from coldopen.analysis.speech.snapping import snapped
from coldopen.analysis.speech.soundtrack import Soundtrack
from coldopen.analysis.speech.windows import WINDOW, Window
from coldopen.core.progress import task
from coldopen.core.spans import Span
from coldopen.core.transcript import Sentence, Word
from coldopen.models.protocols import Transcriber
from coldopen.store.cache import Cache
from coldopen.text.sentences import ends_sentence, with_words
from coldopen.text.timed_words import anchor, bare, retimed

_GAP = 0.5  # seconds of silence between sentences that share a window
_LOOSE, _TIGHT = 2.0, 0.15  # seconds heard around a subtitle's times, and around a transcriber's
_STRANGERS = 24  # the most words of other sentences at each end of what is heard
_SKIPPED = 4  # words that the second hearing lacks in one place; fewer are mostly a stutter
_SAME = 0.6  # the likeness below which two hearings are not of one sentence


def verified(
    sentences: Sequence[Sentence],
    track: Soundtrack,
    language: str,
    transcriber: Transcriber,
    cache: Cache,
    *,
    from_subtitles: bool,
) -> list[Sentence]:
    """Subtitles and corrected sentences keep their words, and take only the times."""
    spans = [_heard_around(sentence, track, from_subtitles) for sentence in sentences]

    def key(span: Span) -> tuple[object, ...]:
        return "heard again", *track.key, transcriber.name, language, span.start, span.end

    def hear(windows: list[Window], passages: dict[Span, list[Span]]) -> None:
        results = transcriber.transcribe([w.sound(track.excerpt) for w in windows], language)
        for window, words in zip(windows, results, strict=True):
            for passage, found in zip(window.parts, window.placed(words), strict=True):
                for span in passages[passage]:
                    heard[span] = [w for w in found if span.start <= anchor(w) <= span.end]

    wanted = {span: s for span, s in zip(spans, sentences, strict=True) if 0 < span.length < WINDOW}
    cached = {span: cache.get_json(key(span)) for span in wanted}
    heard = {span: [Word(*r) for r in rows] for span, rows in cached.items() if rows is not None}
    if missing := sorted(wanted.keys() - heard.keys()):
        with task("Checking the quotes"):
            passages = _passages(missing)
            hear(windows := _filled(list(passages)), passages)
            # A transcriber may skip one of several unrelated sentences.
            shared = [span for span in missing if Window((span,), _GAP) not in windows]
            if skipped := [s for s in shared if len(heard[s]) * 2 < len(wanted[s].words)]:
                hear([Window((span,)) for span in skipped], {span: [span] for span in skipped})
        for span in missing:
            cache.put_json(key(span), [astuple(word) for word in heard[span]])
    return [
        _revised(
            sentence,
            snapped(
                heard.get(span, []),
                [part for part in track.speech if part.overlap(span)],
                track.loudness,
            ),
            keep_words=from_subtitles or sentence.corrected,
            keep_times=not from_subtitles,
        )
        for sentence, span in zip(sentences, spans, strict=True)
    ]


def _heard_around(sentence: Sentence, track: Soundtrack, from_subtitles: bool) -> Span:
    start, end = astuple(sentence.span.padded(_LOOSE if from_subtitles else _TIGHT))
    return Span(round(max(0.0, start), 3), round(min(track.media.duration, end), 3))


def _passages(spans: Sequence[Span]) -> dict[Span, list[Span]]:
    """Stretches that fit a window, each with its spans. Neighbours are heard as they were said."""
    passages: dict[Span, list[Span]] = {}
    for span in sorted(spans):
        last = next(reversed(passages), None)
        if last and span.start <= last.end + _GAP and span.end - last.start < WINDOW:
            passages[Span(last.start, max(last.end, span.end))] = [*passages.pop(last), span]
        else:
            passages[span] = [span]
    return passages


def _filled(spans: Sequence[Span]) -> list[Window]:
    """First fit, longest first; then each window in the film's order."""
    groups: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: -span.length):
        fitting = (group for group in groups if Window((*group, span), _GAP).length <= WINDOW)
        if (group := next(fitting, None)) is None:
            groups.append(group := [])
        group.append(span)
    return [Window(tuple(sorted(group)), _GAP) for group in groups]


def _revised(sentence: Sentence, heard: list[Word], keep_words: bool, keep_times: bool) -> Sentence:
    if not heard or not sentence.words:
        return sentence
    old = [word.text for word in sentence.words]
    heard = _best_run(old, heard)
    said = SequenceMatcher(None, bare(sentence.text), "".join(bare(w.text) for w in heard), False)
    if not heard or said.ratio() < _SAME:
        return sentence
    words = retimed(old, heard) if keep_words else _as_sentence(_surer(heard, sentence.words), old)
    if keep_times:  # the first hearing knew the words on either side, so its edges are better
        times = np.clip([(word.start, word.end) for word in words], sentence.start, sentence.end)
        times = np.maximum.accumulate(times.ravel()).reshape(-1, 2)  # of two hearings
        times[0, 0], times[-1, 1] = sentence.start, sentence.end
        pairs = zip(words, times.tolist(), strict=True)
        words = [replace(word, start=start, end=end) for word, (start, end) in pairs]
    return with_words(sentence, words)


def _surer(heard: list[Word], earlier: Sequence[Word]) -> list[Word]:
    """The new words, but for the first hearing's where it was much surer, or they were skipped."""
    words = list(heard)
    new, old = ([bare(word.text) for word in run] for run in (heard, earlier))
    for kind, first, last, start, end in reversed(SequenceMatcher(None, new, old).get_opcodes()):
        lost, at_an_edge = (end - start) - (last - first), start == 0 or end == len(old)
        one_for_one = kind == "replace" and last - first == end - start == 1
        if one_for_one and earlier[start].confidence > heard[first].confidence + 0.1:
            words[first] = replace(heard[first], text=earlier[start].text)
        elif lost >= _SKIPPED or (kind == "insert" and at_an_edge):
            # The words on either side come too, for their capitals and marks.
            words[max(0, first - 1) : last + 1] = earlier[max(0, start - 1) : end + 1]
    return words


def _best_run(texts: list[str], heard: list[Word]) -> list[Word]:
    """The heard words without those of the sentences before and after."""
    matcher = SequenceMatcher(None, autojunk=False)
    matcher.set_seq2(bare("".join(texts)))
    said = [bare(word.text) for word in heard]

    def likeness(first: int, last: int) -> float:
        matcher.set_seq1("".join(said[first:last]))
        return matcher.ratio()

    first = max(range(min(_STRANGERS, len(heard))), key=lambda first: likeness(first, len(heard)))
    lasts = range(len(heard), max(first, len(heard) - _STRANGERS), -1)
    return heard[first : max(lasts, key=lambda last: likeness(first, last))]


def _as_sentence(heard: list[Word], old: list[str]) -> list[Word]:
    """Heard among strangers, a sentence may have lost its capital or its full stop."""
    words = list(heard)
    opening = words[0].text.lstrip()
    if old[0].lstrip()[:1].isupper() and opening.islower():
        words[0] = replace(words[0], text=" " + opening[0].upper() + opening[1:])
    if ends_sentence(old[-1]) and (
        not ends_sentence(words[-1].text) or words[-1].text[-2:] == ".."
    ):
        stop = old[-1].rstrip("\"'”’»)」")[-1]
        words[-1] = replace(words[-1], text=words[-1].text.rstrip(",;:-.") + stop)
    return words
