"""What there is to read of a film while its teaser is still being made."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from coldopen.api.project import Project
from coldopen.chapters.files import read_chapters
from coldopen.chapters.outline import starts_of
from coldopen.core.errors import InputError
from coldopen.core.spans import Span
from coldopen.core.threads import meanwhile
from coldopen.story.file_title import capitalised
from coldopen.text.keyphrases import key_phrases

_PHRASES = 2  # that stand for a chapter; its title would keep the teaser waiting for the writer


def show_early(project: Project, shown: dict[str, object]) -> None:
    """Put the first film's transcript, and then its chapters, into `shown` as each is found.

    Nothing is saved, and nearly all of the work is what the teaser needs anyway.
    """
    film = project.analysis.publishable
    with meanwhile(lambda: film.has_picture and film.sight.traits):
        shown["sentences"] = [
            {"start": each.start, "speaker": each.speaker, "text": each.text}
            for each in project.transcript.sentences
        ]
    with suppress(InputError):  # a film without chapters may still have a teaser
        shown["chapters"] = [
            {"start": start, "title": title} for start, title in _chapters(project)
        ]


def _chapters(project: Project) -> Iterator[tuple[float, str]]:
    film = project.analysis.publishable
    if saved := read_chapters(project.folder, film.duration):
        return ((chapter.start, chapter.title) for chapter in saved)
    starts, transcript = starts_of(film, project.tools), film.transcript
    texts = [
        " ".join(sentence.text for sentence in transcript.within(Span(*pair)))
        for pair in pairwise([*starts, film.duration])
    ]
    phrases = key_phrases(texts, transcript.language, _PHRASES)
    return zip(starts, (capitalised(", ".join(own), None) for own in phrases), strict=True)
