"""Steps for conversations with an agent. They write a script, which is played afterwards."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.conversation.checks import Which as Which
    from harness.conversation.matching import Matcher as Matcher
    from harness.conversation.script import Script as Script
else:
    Matcher = Script = Which = object
