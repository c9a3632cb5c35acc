"""A channel's own look, as a plan holds it. docs/look.md describes the file that it comes from."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Colour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Corner = Literal["top-left", "top-right", "bottom-left", "bottom-right"]


class _Setting(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, allow_inf_nan=False)


class Asset(_Setting):
    """A picture or a font, which is used only while its content has this digest.

    A plan may come from anyone. Its author can name only a file that they have seen.
    """

    path: str
    sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Colours(_Setting):
    accent: Colour = "#ffc83d"  # rules, the spoken word, the waveform, a headline's last line
    text: Colour = "#ffffff"  # on the background; words over a picture keep to a light colour
    background: Colour = "#12151c"  # cards, straps and panels


class CaptionStyle(_Setting):
    """What is left unset follows the frame: a quiet plate if it is wide, else bold and lively."""

    style: Literal["plate", "outline", "shadow"] | None = None
    highlight: bool | None = None  # colour the word that is being spoken
    capitals: bool = False
    size: float = Field(default=1.0, ge=0.5, le=1.5)  # times the usual size


class EndCard(_Setting):
    """After the last beat: the logo and the text, over the image if there is one."""

    text: str = Field(default="", max_length=200)  # its lines after the first are set smaller
    image: Asset | None = None
    seconds: float = Field(default=3.0, ge=1, le=20)


class Brand(_Setting):
    logo: Asset | None = None
    logo_corner: Corner = "top-right"
    font: Asset | None = None
    cover: Asset | None = None  # an audiogram's art, in place of the sound file's own
    colours: Colours = Colours()
    captions: CaptionStyle = CaptionStyle()
    end_card: EndCard | None = None
