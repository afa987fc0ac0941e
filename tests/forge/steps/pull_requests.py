"""Pull requests, on whichever forge the run has"""

from crewspec.steps import given, rows, then, when

DELETING = "{deleting? and deletes its branch}"


@given('a forge with the private repo "alpha"')
def forge(project):
    """Cloned, with my login in git's store, and followed. Tasks come from ~/todo.txt."""


@when("the orchestrator is watching, and is killed at the random points of seed {seed:d}")
def killed_at_random(killed_watcher, seed):
    killed_watcher(seed)


@when("crew has polled the forge {count:d} more times")
def polled(project, count):
    """To the end of each."""
    wanted = len(project.site.polls()) + count + 1
    project.eventually(f"{wanted} polls", lambda: len(project.site.polls()), wanted.__le__)


@when('my account opens a pull request for "{task}"')
def opens(world, project, task):
    """As an agent does through a forge's CLI."""
    project.site.open(world.places.branch(task))


@when('the check "{name}" of "{task}" passes')
def check_passes(project, name, task):
    project.site.finish_check(project.pull_of(task), name, passed=True)


@when('the check "{name}" of "{task}" fails with "{text}"')
def check_fails(project, name, task, text):
    """The text is in the middle of a long log."""
    chatter = [f"test_{number} ... ok" for number in range(300)]
    log = "\n".join([*chatter, text, *chatter])
    project.site.finish_check(project.pull_of(task), name, passed=False, log=log)


@when(
    '{who:the reviewer|a stranger} {verdict:approves|requests changes}[ on] "{task}" with "{body}"'
)
def reviews(project, who, verdict, task, body):
    project.site.review(project.pull_of(task), who.split()[-1], verdict, body)


@when(
    '{who:the reviewer|a stranger} {verdict:requests changes|comments} on the lines of "{task}":',
    columns=("file", "line", "comment"),
)
def reviews_lines(project, who, verdict, task, datatable):
    comments = [(row["file"], int(row["line"]), row["comment"]) for row in rows(datatable)]
    project.site.review(project.pull_of(task), who.split()[-1], verdict, "See the lines.", comments)


@when('{who:the reviewer|a stranger|the agent} comments "{body}" on "{task}"')
def comments(project, who, body, task):
    """The agent's comes from my account, with the mark that crew's gate for gh adds."""
    if who == "the agent":
        who, body = "me", f"{body}\n\n<!-- groundcrew:agent -->"
    project.site.comment(project.pull_of(task), who.split()[-1], body)


@when('a colleague changes "{file}" on main to "{text}"')
def changes_main(project, file, text):
    project.commit_on_main({file: f"{text}\n"})


@when('the reviewer {how:merges|squashes} the pull request of "{task}"' + DELETING)
def merges(project, how, task, deleting):
    method = {"merges": "merge", "squashes": "squash"}[how]
    project.site.merge(project.pull_of(task), method, delete_branch=deleting)


@when('the reviewer closes the pull request of "{task}"')
def closes(project, task):
    project.site.close(project.pull_of(task))


@then('the pull request of "{task}" brings {subjects:list}[ to "{base}"]')
def brings(project, task, subjects, base):
    """It is open and the task's only one, and has exactly these commits that its base lacks."""
    changes = {}

    def look():
        pull = project.pull_of(task)
        if (pull.base, pull.head) not in changes:
            changes[pull.base, pull.head] = project.changes_of(pull).splitlines()
        return pull.state, pull.base, changes[pull.base, pull.head]

    wanted = ("open", base or "main", list(subjects))
    project.eventually(f"the pull request to be {wanted}", look, wanted.__eq__)
    project.world.names["PULL_REQUEST"] = project.pull_of(task).url


@then('the pull request of "{task}" has all of main')
def has_main(world, project, task):
    project.git("fetch", "origin")
    lacking = project.git("log", "--oneline", f"{project.pull_of(task).head}..origin/main")
    world.expect.now("no commit of main that it lacks", lacking, not lacking)


@then("the forge has {count:d} pull request[s]")
def has_pulls(world, project, count):
    pulls = project.site.pulls()
    world.expect.now(f"{count} pull request(s)", pulls, len(pulls) == count)


@then("the forge comes to have {count:d} pull requests")
def comes_to_have_pulls(project, count):
    """It waits for as long as more keep coming."""
    seen = 0
    while seen < count:
        more = f"more than {seen} pull requests"
        seen = project.eventually(more, lambda: len(project.site.pulls()), seen.__lt__)


@then('"{file}" on main is "{text}"')
def on_main(world, project, file, text):
    world.expect.equal(f"{file} on main", lambda: project.text_on_main(file), text)


@then("the last {count:d} polls cost at most {most:d} requests each")
def poll_cost(world, project, count, most):
    polls = project.site.polls()[-count - 1 : -1]
    holds = len(polls) == count and all(len(poll) <= most for poll in polls)
    world.expect.now(f"{count} polls of at most {most} requests", polls, holds)
    print(f"requests in those polls: {list(map(len, polls))}")


@then('the run of "{task}" comes to be forgotten')
def forgotten(world, task):
    """Its record is the last thing to go in a reap."""
    world.expect.equal(f"the record of {task}", lambda: world.state.record(task), None)
