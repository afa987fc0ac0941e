"""Conversations: turns, and what goes around them"""

from .. import given, when
from . import Script, checks, matching


@given('a conversation with "{agent}"', example='a conversation with "support-bot"')
def conversation_with(conversation: Script, agent: str) -> None:
    """An agent of the nearest crewspec.yaml. It starts at the first turn, afresh for each run."""
    conversation.talk_to(agent)


@given("a conversation with the agent under test")
def conversation_with_chosen(conversation: Script) -> None:
    """The one that `--agent` names, or the only one in crewspec.yaml."""
    conversation.talk_to(None)


@when('I say "{text}"', example='I say "What is the key of Customer Support?"')
def say(conversation: Script, text: str) -> None:
    """One turn. `{{name}}` stands for a remembered value."""
    conversation.say(text)


@when("I say:", doc="text", example="I say:\nSum up this log.\nBe brief.")
def say_at_length(conversation: Script, docstring: str) -> None:
    conversation.say(docstring)


@when('I run "{command}" beside the agent', example='I run "./seed-tickets" beside the agent')
def run(conversation: Script, command: str) -> None:
    """It must exit with 0, unless a step checks its exit code. `$name` is a remembered value."""
    conversation.run(command)


@when("I run beside the agent:", doc="text", example='I run beside the agent:\ncat "tickets/$key"')
def run_at_length(conversation: Script, docstring: str) -> None:
    conversation.run(docstring)


@given('the clean-up command "{command}"', example='the clean-up command "rm -f tickets.json"')
def clean_up(conversation: Script, command: str) -> None:
    """Runs at the end of each run, whatever happened. If it fails, so does the run."""
    conversation.clean_up(command)


@given("the clean-up command:", doc="text", example='the clean-up command:\nrm -f "tickets/$key"')
def clean_up_at_length(conversation: Script, docstring: str) -> None:
    conversation.clean_up(docstring)


@when(
    'I remember the field "{path}" from the output of "{tool}" as "{name}"',
    example='I remember the field "issues.0.key" from the output of "jiraCommand" as "key"',
)
def remember_field(conversation: Script, path: str, tool: str, name: str) -> None:
    """From the latest call to that tool whose output has it."""
    conversation.remember(name, checks.from_output(tool, path))


@when(
    'I remember /{pattern:rest}/ from the output of "{tool}" as "{name}"',
    example=r'I remember /token=(\w+)/ from the output of "jiraCommand" as "token"',
)
def remember_match(conversation: Script, pattern: str, tool: str, name: str) -> None:
    """The pattern's first group, or all of its match."""
    conversation.remember(name, checks.from_output(tool, matching.Pattern(pattern)))


@when(
    'I remember [/{pattern:rest}/ from ]the {source:answer|shell output} as "{name}"',
    example=r'I remember /CS-\d+/ from the answer as "key"',
)
def remember_text(
    conversation: Script, pattern: str | None, source: checks.Shown, name: str
) -> None:
    where = matching.Pattern(pattern) if pattern else None
    conversation.remember(name, checks.from_text(source, where))
