"""What is published beside the teaser: chapters, a summary, a thumbnail and their page."""

from pathlib import Path
from typing import TYPE_CHECKING

from coldopen.core.chapters import Chapter

if TYPE_CHECKING:
    from coldopen.analysis.film import Analysis
    from coldopen.summary.digest import Summary


class Companions:
    """The part of a `Project` that describes its film."""

    if TYPE_CHECKING:
        analyses: list[Analysis]
        folder: Path

        @property
        def analysis(self) -> Analysis: ...

        @property
        def title(self) -> str: ...

    def chapters(self, count: int | None = None, titles: bool = True) -> list[Chapter]:
        """The film's chapters: the user's own list if the folder holds one and no count is given.

        Without `titles` they are only numbered, and the language model is not loaded.
        """
        from coldopen.summary.outline import outline

        return outline(self.analysis, self.folder, count, titles)

    def summary(self, weights: Path | None = None) -> "Summary":
        """A paragraph on the whole film, and a sentence or two on each chapter.

        With `weights`, a summarizer trained by `coldopen lab` writes them and picks the keyframes.
        """
        from coldopen.summary import digest, trained
        from coldopen.summary.outline import outline

        if weights is None:
            chapters = outline(self.analysis, self.folder, summarizing=True)
            return digest.summarize(self.analysis, chapters, self.title)
        network = trained.load(weights, self.analysis)
        return trained.summarize(network, self.analysis, self.chapters(), self.title)

    def headline(self) -> str:
        """At most five words for the thumbnail."""
        from coldopen.summary.headline import headline

        return headline(self.analysis, self.title)

    def thumbnail(self, text: str | None = None, time: float | None = None) -> Path:
        """Write thumbnail.jpg, and three alternatives beside it.

        Words or a frame that are given here are saved, and later runs keep to them.
        """
        from coldopen.summary import thumbnail

        saved = thumbnail.read_choice(self.folder) or thumbnail.Choice()
        given = {
            key: value for key, value in {"text": text, "time": time}.items() if value is not None
        }
        choice = saved.model_copy(update=given)
        thumbnail.check(self.analysis, choice)
        words = self.headline() if choice.text is None else choice.text
        path = thumbnail.write_thumbnails(
            self.analysis, self.folder, self.title, words, choice.time
        )
        if given:
            thumbnail.save_choice(choice, self.folder)
        return path

    def write_summary(self, summary: "Summary | None" = None) -> list[Path]:
        """Write the chapters, their keyframes and the summary into the folder."""
        from coldopen.summary.documents import write_summary

        return write_summary(self.analysis, summary or self.summary(), self.folder)

    def write_page(self) -> Path:
        """Write index.html, which shows whatever the folder now holds."""
        from coldopen.summary.page import write_page

        return write_page(self._films(), self.title)

    def write_companions(self) -> list[Path]:
        """Write everything above into the folder, keeping what the user has edited.

        Each further film gets its chapters and summary beside its transcript.
        """
        from coldopen.summary.digest import summarize
        from coldopen.summary.documents import write_summary
        from coldopen.summary.outline import outline
        from coldopen.writing.title import title_of

        written = self.write_summary()
        if self.analysis.has_picture:
            written.append(self.thumbnail())
        for analysis, folder in self._films()[1:]:
            if analysis.has_picture or analysis.transcript.sentences:
                chapters = outline(analysis, folder, summarizing=True)
                summary = summarize(analysis, chapters, title_of(analysis))
                written += write_summary(analysis, summary, folder)
        return [*written, self.write_page()]

    def _films(self) -> "list[tuple[Analysis, Path]]":
        from coldopen.project.project import transcript_folder

        return [(each, transcript_folder(self.folder, n)) for n, each in enumerate(self.analyses)]
