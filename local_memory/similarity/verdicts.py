"""What a comparison found."""

from typing import Literal, NamedTuple

Kind = Literal["duplicate", "contradiction"]


class Verdict(NamedTuple):
    kind: Kind | None
    score: float  # 0 to 1: how much of the two texts is about the same thing
    reason: str  # for people; empty when there is nothing to say


UNRELATED = Verdict(None, 0.0, "")
