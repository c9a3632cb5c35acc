"""What is published beside the teaser: chapters, a summary, a thumbnail and the page of them all."""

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

    def summary(self) -> "Summary":
        """A paragraph on the whole film, and a sentence or two on each chapter."""
        from coldopen.summary.digest import summarize

        return summarize(self.analysis, self.chapters(), self.title)

    def headline(self) -> str:
        """At most five words for the thumbnail."""
        from coldopen.summary.headline import headline

        return headline(self.analysis, self.title)

    def thumbnail(self, text: str | None = None) -> Path:
        """Write thumbnail.jpg, and three alternatives beside it. A saved choice is honoured."""
        from coldopen.summary.thumbnail import read_choice, write_thumbnails

        choice = read_choice(self.folder)
        if text is None:
            text = choice.text if choice else self.headline()
        time = choice.time if choice else None
        return write_thumbnails(self.analysis, self.folder, self.title, text, time)

    def choose_thumbnail(self, time: float, text: str) -> Path:
        """Make the thumbnail from this frame and these words, now and in later runs."""
        from coldopen.summary.thumbnail import Choice, save_choice

        save_choice(Choice(time=time, text=text), self.folder)
        return self.thumbnail()

    def write_summary(self) -> list[Path]:
        """Write the chapters, their keyframes and the summary into the folder."""
        from coldopen.summary.folder import write_summary

        return write_summary(self.analysis, self.summary(), self.folder)

    def write_page(self) -> Path:
        """Write index.html, which shows whatever the folder now holds."""
        from coldopen.summary.page import write_page

        return write_page(self.folder, self.title, [each.path for each in self.analyses])

    def write_companions(self) -> list[Path]:
        """Write everything above into the folder, keeping what the user has edited."""
        written = self.write_summary()
        if self.analysis.has_picture:
            written.append(self.thumbnail())
        return [*written, self.write_page()]
