"""Operations on a plan, and conforming a plan to a frame-exact timeline.

from coldopen import edit
teaser.apply(edit.Rewrite(beat=teaser.plan.beats[0], text="It began with a storm."))
"""

from coldopen.edit.beat_operations import (
    Add,
    Delete,
    FollowCorrection,
    Insert,
    Lock,
    Move,
    Rewrite,
    SetDelivery,
    SetEvidence,
    SetLevels,
    SetTitle,
)
from coldopen.edit.draft import Operation, apply
from coldopen.edit.quote_operations import Quote, Tighten, TrimQuote
from coldopen.edit.shot_operations import AddShot, MoveShot, Reframe, RemoveShot, Swap, Trim

__all__ = [
    "Add",
    "AddShot",
    "Delete",
    "FollowCorrection",
    "Insert",
    "Lock",
    "Move",
    "MoveShot",
    "Operation",
    "Quote",
    "Reframe",
    "RemoveShot",
    "Rewrite",
    "SetDelivery",
    "SetEvidence",
    "SetLevels",
    "SetTitle",
    "Swap",
    "Tighten",
    "Trim",
    "TrimQuote",
    "apply",
]
