"""What a film is about, as it is stored in premise.json and shown in a plan."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Kind = Literal["documentary", "explainer", "lesson", "review", "interview", "journey", "talk"]
_LONGEST = 400  # characters


class Premise(BaseModel):
    """Each sentence is fit for a narrator to say. A field is empty where the film gave nothing."""

    model_config = ConfigDict(extra="allow", validate_assignment=True, str_max_length=_LONGEST)

    kind: Kind = "documentary"
    title: str = ""
    subject: str = ""  # who or what the whole film is about
    people: list[str] = Field(default_factory=list)  # names, as the film gives them
    problem: str = ""  # the difficulty or the turn
    question: str = ""  # what the film sets out to answer
    promise: str = ""  # what the viewer will see or learn
