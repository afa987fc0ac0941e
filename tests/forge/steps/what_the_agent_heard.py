"""What reached an agent"""

from crewspec.steps import then


def prompts(world, task):
    return ["\n".join(launch.argv[1:]) for launch in world.agents.launches(task)]


@then('launch {number:d} of "{task}" resumes its conversation with {texts:list}')
def resumed_with(world, number, task, texts):
    launches = world.expect.eventually(
        f"launch {number} of {task}",
        lambda: world.agents.launches(task),
        lambda seen: len(seen) >= number,
    )
    arguments = launches[number - 1].argv[1:]
    holds = arguments[0] == "--resume" and all(text in arguments[-1] for text in texts)
    world.expect.now(f"--resume, and a message with {texts}", "\n".join(arguments), holds)
    conversations = {launch.argv[2] for launch in launches[1:number]}
    world.expect.now("one conversation", conversations, len(conversations) == 1)


@then('the agent of "{task}" was {how:told once|never told} {texts:list}')
def told(world, task, how, texts):
    """Over all of its launches."""
    everything = "\n--- next launch ---\n".join(prompts(world, task))
    world.expect.now(f"a launch of {task}", everything, everything)
    for text in texts:
        holds = everything.count(text) == (1 if how == "told once" else 0)
        world.expect.now(f"the agent to be {how} {text!r}", everything, holds)


@then("all that the agents tried has worked")
def no_mishaps(world):
    mishaps = world.agents.mishaps()
    world.expect.now("no failed action", "\n".join(mishaps), not mishaps)
