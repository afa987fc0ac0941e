"""Steps for conversations with an agent. They write a script, which is played afterwards."""

from typing import TYPE_CHECKING

__all__ = ["Script", "checks", "matching", "spending", "task_checks"]

if TYPE_CHECKING:
    from harness.conversation import checks, matching, spending, task_checks
    from harness.conversation.script import Script
else:
    from crewspec.conversation import checks, matching, spending, task_checks

    Script = object
