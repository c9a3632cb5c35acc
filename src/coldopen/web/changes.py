"""What the page sends to change a document.

A change is made to the document as it now is, so changes from two tabs both hold. Only if both
are to the same words is the second held back, for the user to choose.
"""

from coldopen.web.editor import Body
from coldopen.web.history import Conflict


class Change(Body):
    id: str  # the same if the page sends it again, having had no answer
    step: str  # for undoing
    was: str | None = None  # the words that the user typed over

    @property
    def listens(self) -> bool:
        """Whether it may need Whisper or a language model, and so must wait for them."""
        return True

    def expect(self, now: str, wanted: str) -> None:
        if self.was is not None and now not in (self.was, wanted):
            raise Conflict("These words were changed elsewhere.", now)
