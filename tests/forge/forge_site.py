"""What the steps know of a forge, whichever it is.

A site has one private repo, and three people: `me`, whose token and git login crew has, the
`reviewer`, who can write to the repo, and the `stranger`, who can only read it.
"""

from dataclasses import dataclass

REPO = "alpha"


@dataclass
class Pull:
    number: int
    branch: str
    base: str
    head: str
    state: str
    url: str
