"""What is published beside the teaser: chapters, a summary, a thumbnail and their page."""

from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.api.films import Films
from coldopen.api.folder import check_writable, decisions, transcript_folder
from coldopen.core.chapters import Chapter
from coldopen.core.plugins import plugin

if TYPE_CHECKING:
    from os import PathLike

    from coldopen.analysis.film import Analysis
    from coldopen.summary.model import Summary

_SUBJECT_PHRASES = 2


class Publishing(Films):
    """The part of a `Project` that describes its film."""

    def chapters(self, count: int | None = None, titles: bool = True) -> list[Chapter]:
        """The film's chapters: the user's own list if the folder holds one and no count is given.

        Without `titles` they are only numbered, and the language model is not loaded.
        """
        from coldopen.chapters.outline import outline

        return outline(self.analysis.publishable, self.tools, self.folder, count, titles)

    def check_chapters(self) -> None:
        """Refuse a mistake in the user's own chapters, before long work that would need them."""
        from coldopen.chapters.files import read_chapters

        for analysis, folder in self._films():
            if decisions(folder):
                read_chapters(folder, analysis.duration)

    def summary(self, weights: Path | None = None) -> "Summary":
        """A paragraph on the whole film, and a sentence or two on each chapter.

        With `weights`, a summarizer trained by `coldopen lab` writes them and picks the keyframes.
        """
        from coldopen.chapters.outline import outline
        from coldopen.summary import digest

        if weights is None:
            chapters = outline(self.analysis.publishable, self.tools, self.folder, summarizing=True)
            return digest.summarize(self.analysis.publishable, self.tools, chapters, self.title)
        trained = plugin("summary")
        network = trained.load(weights, self.analysis.publishable, self.models)
        return trained.summarize(network, self.analysis.publishable, self.chapters(), self.title)

    def description(self, summary: "Summary | None" = None) -> str:
        """What description.txt holds: titles, a description with the chapters, and tags."""
        from coldopen.summary.description import as_description

        summary = summary or self.summary()
        return as_description(summary, _listed(summary))

    def headline(self) -> str:
        """At most six words for the thumbnail."""
        from coldopen.thumbnail.headline import headline

        return headline(self.analysis.publishable, self.tools, self.title)

    @property
    def cover_subject(self) -> str:
        """What a thumbnail's frame should show: the film's own title, or else its key phrases.

        A written title would cost the writer's time, even where the words are the user's.
        """
        from coldopen.story.file_title import stated_title
        from coldopen.text.keyphrases import key_phrases

        if title := self._record.title or stated_title(self.analysis):
            return title
        transcript = self.analysis.publishable.transcript
        said = " ".join(sentence.text for sentence in transcript.sentences)
        return ", ".join(key_phrases([said], transcript.language, _SUBJECT_PHRASES)[0])

    def thumbnail(
        self,
        text: str | None = None,
        time: float | None = None,
        brand: "str | PathLike[str] | None" = None,
    ) -> Path:
        """Write thumbnail.jpg, and three alternatives beside it.

        Words or a frame that are given here are saved, and later runs keep to them. Without a
        `brand` file, the brand is that of the folder's plan.
        """
        from coldopen.edit.brand_file import brand_of_plan, read_brand
        from coldopen.thumbnail import covers

        saved = covers.read_choice(self.folder) or covers.CoverChoice()
        given = {
            key: value for key, value in {"text": text, "time": time}.items() if value is not None
        }
        choice = saved.model_copy(update=given)
        covers.check(self.analysis.publishable, choice)
        check_writable(self.folder)
        look = read_brand(brand) if brand else brand_of_plan(self.folder)
        self.analysis.publishable.study()
        words = self.headline() if choice.text is None else choice.text
        self.remember()
        path = covers.write_thumbnails(
            self.analysis.publishable, self.folder, self.cover_subject, words, choice.time, look
        )
        if given:
            covers.save_choice(choice, self.folder)
        return path

    def write_summary(self, summary: "Summary | None" = None) -> list[Path]:
        """Write the chapters, their keyframes, the summary and description.txt into the folder."""
        check_writable(self.folder)
        summary = summary or self.summary()
        self.remember()
        return _write_summary(self.analysis.publishable, summary, self.folder)

    def write_page(self) -> Path:
        """Write index.html, which shows whatever the folder now holds."""
        from coldopen.api.page import write_page

        return write_page(self._films(), self.title)

    def write_publishing_files(self, brand: "str | PathLike[str] | None" = None) -> list[Path]:
        """Write everything above into the folder, keeping what the user has edited.

        Each further film gets its chapters and summary beside its transcript.
        """
        from coldopen.chapters.outline import outline
        from coldopen.story.premise import title_of
        from coldopen.summary.digest import summarize

        written = self.write_summary()
        if self.analysis.has_picture:
            written.append(self.thumbnail(brand=brand))
        for analysis, folder in self._films()[1:]:
            if analysis.has_picture or analysis.transcript.sentences:
                chapters = outline(analysis, self.tools, folder, summarizing=True)
                summary = summarize(analysis, self.tools, chapters, title_of(analysis, self.tools))
                written += _write_summary(analysis, summary, folder)
        return [*written, self.write_page()]

    def _films(self) -> "list[tuple[Analysis, Path]]":
        return [
            (each.publishable, transcript_folder(self.folder, n))
            for n, each in enumerate(self.analyses)
        ]


def _chapters(summary: "Summary") -> list[Chapter]:
    return [Chapter(each.start, each.end, each.title) for each in summary.chapters]


def _listed(summary: "Summary") -> str:
    from coldopen.chapters.files import as_text

    return as_text(_chapters(summary))


def _write_summary(analysis: "Analysis", summary: "Summary", folder: Path) -> list[Path]:
    from coldopen.chapters.files import save_chapters
    from coldopen.summary.documents import write_summary

    lists = save_chapters(_chapters(summary), folder)
    return [*lists, *write_summary(analysis, summary, _listed(summary), folder)]
