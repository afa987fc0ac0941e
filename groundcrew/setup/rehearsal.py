"""`crew doctor REPO`: takes a throwaway workspace through what a task would do there."""

import os
import re
import shlex
from collections.abc import Iterator
from functools import partial

import msgspec

from groundcrew import git
from groundcrew.agents import script
from groundcrew.agents.command import preset_of
from groundcrew.agents.model import Launch
from groundcrew.agents.profiles import launch_problem, program_of
from groundcrew.agents.start import environment_of
from groundcrew.agents.visit import visiting
from groundcrew.config.model import Config
from groundcrew.dispatch import neighbours, provisioning
from groundcrew.dispatch.machine import Machine
from groundcrew.dispatch.workspaces import usual_workspace
from groundcrew.foundation import excerpts, process
from groundcrew.foundation.errors import CrewError, RepoNotCloned, describe
from groundcrew.foundation.text import without_logins
from groundcrew.git import hooks, layout
from groundcrew.run import health
from groundcrew.sandbox.caches import store as caches
from groundcrew.sandbox.runners import runner
from groundcrew.session import lineage
from groundcrew.session.folder import SessionFolder
from groundcrew.setup.checks import Check, Status
from groundcrew.workspace import delivery, observe, prepare, remove, repos

_LINES_SHOWN = 12
_START_SECONDS = 60
_MAX_OUTPUT_BYTES = 64_000_000
# Git's trace names the hooks that ran.
_COMMIT = """\
trace=$(git rev-parse --absolute-git-dir)/rehearsal
GIT_TRACE2_EVENT=$trace git {options} commit --quiet --allow-empty \\
    --message 'chore: rehearse a task' >&2 || exit
grep hook_name "$trace"; git cat-file commit HEAD
"""
_HOOK_RUN = re.compile(r'"hook_name":"([a-z-]+)"')
_CAN_REFUSE = ("pre-commit", "prepare-commit-msg", "commit-msg")


def rehearse(config: Config, repo: str) -> list[Check]:
    rehearsal = _Rehearsal(config, repo)
    if problem := rehearsal.obstacle():
        return [Check("fail", repo, problem)]
    checks: list[Check] = []
    try:
        checks.extend(rehearsal.steps())  # an error leaves those that came before it
    except (CrewError, OSError) as error:
        checks.append(Check("fail", repo, describe(error)))
    finally:
        rehearsal.clear_away()
    return checks


class _Rehearsal:
    def __init__(self, config: Config, repo: str) -> None:
        self._config, self._repo = config, repo
        self._workspace = usual_workspace(config, f"doctor:rehearsal-{os.urandom(3).hex()}")

    @property
    def _checkout(self) -> layout.TaskWorktree:
        return repos.git_folders(self._workspace, self._repo)

    def obstacle(self) -> str | None:
        """What would keep a task of this repo waiting."""
        machine, repo = Machine(self._config), self._repo
        if problem := machine.repo_name_problem(repo):
            return f"{problem}."
        if not machine.is_cloned(repo):
            return str(RepoNotCloned([repo], self._workspace.base))
        fault = machine.fault(self._workspace, (repo,))
        return fault and f"its tasks would wait: {fault.removeprefix(f'{repo}: ')}."

    def steps(self) -> Iterator[Check]:
        key = health.culprit("repo", self._repo)
        if halted := health.halt_report(key, health.failures().get(key, [])):
            yield Check("warn", self._repo, halted)
        neighbours.take(self._workspace, [self._repo])
        provisioner = provisioning.provisioner(self._config, self._workspace, None)
        provisioner.check_out([self._repo])
        yield self._check("ok", "worktree", "it is checked out")
        hook = prepare.hook_for(self._workspace, self._repo, self._config.settings.workspace)
        origin = f"from {hook.setting}" if hook else ""
        try:
            msgspec.structs.replace(provisioner, hook_output=None).prepare(self._repo)
        except CrewError as error:
            yield self._check("fail", "prepare hook", f"{origin}: {error}".removeprefix(": "))
        else:
            said = f"`{hook.command}` passed, {origin}" if hook and hook.command else None
            yield self._check("ok", "prepare hook", said or f"none is set {origin}".strip())
            provisioner.mark_finished(self._repo)
            yield from self._cleanliness()
            yield self._commit()
        yield self._verify()
        yield from self._remote()
        for name in self._config.agents.profiles:
            if not launch_problem(self._config, name):  # the doctor has said so already
                yield self._agent(name)

    def clear_away(self) -> None:
        slug = self._workspace.slug
        lineage.end(slug)
        remove.discard(self._workspace, [self._repo])
        SessionFolder(slug).remove()
        caches.prune()

    def _cleanliness(self) -> Iterator[Check]:
        try:
            observe.require_clean(self._workspace, [self._repo])
        except observe.Dirty as dirty:
            fix = "An agent would have to commit that before `crew done`; have git ignore it."
            yield self._check("warn", "prepare hook", f"after it, {dirty} {fix}")

    def _verify(self) -> Check:
        """It is named and not run, since a test suite may take an hour."""
        hook = delivery.verify_for(self._workspace, self._repo, self._config.settings)
        if hook and hook.command:
            said = f"`crew done` will run `{hook.command}`, from {hook.setting}"
        else:
            why = f"{hook.setting} is empty" if hook else "none is set"
            said = f"{why}, so deliveries are not checked"
        return self._check("ok", "verify", said)

    def _commit(self) -> Check:
        seconds = self._config.settings.workspace.prepare_timeout_milliseconds / 1000
        output, failure = self._run(_COMMIT.format(options=self._no_pushing()), seconds)
        if failure:
            return self._check("fail", "commit", f"an empty commit {failure}")
        ran = list(dict.fromkeys(_HOOK_RUN.findall(output)))
        if skipped := [name for name in self._clones_hooks() if name not in ran]:
            fix = "Track it in the repo, or install it in the prepare hook."
            return self._check("fail", "commit", f"your {skipped[0]} hook did not run. {fix}")
        signed = "signed" if re.search(r"^gpgsig", output, re.MULTILINE) else "not signed"
        return self._check("ok", "commit", f"{signed}; hooks that ran: {', '.join(ran) or 'none'}")

    def _no_pushing(self) -> str:
        """Options for git, since some people have a hook that pushes every commit."""
        rules, options = {"url": "pushInsteadOf", "pushurl": "insteadOf"}, []
        for key, url in git.clone_config(self._checkout.common).items():
            if key.startswith("remote.") and (rule := rules.get(key.rpartition(".")[2])):
                for seen in (url, without_logins(url)):
                    options += ["-c", f"url./dev/null/.{rule}={seen}"]
        return shlex.join(options)

    def _clones_hooks(self) -> list[str]:
        folder = hooks.folder_of(self._checkout.common, self._checkout.clone)
        return [name for name in _CAN_REFUSE if os.access(folder / name, os.X_OK)]

    def _remote(self) -> Iterator[Check]:
        settings = self._config.settings.git
        remote, seconds = settings.remote, settings.fetch_timeout_milliseconds / 1000
        if f"remote.{remote}.url" not in git.clone_config(self._checkout.common):
            yield self._check("warn", "fetch", f"it has no remote {remote} (git.remote).")
            return
        target = f"--quiet -- {shlex.quote(remote)} HEAD"
        if failure := self._run(f"git fetch --no-tags {target}", seconds)[1]:
            yield self._check("fail", "fetch", f"from {remote}, it {failure}")
            return
        yield self._check("ok", "fetch", f"{remote} answers")
        if failure := self._run(f"git push --dry-run --no-verify {target}", seconds)[1]:
            yield self._check("warn", "push", f"a dry run to {remote} {failure}")
        else:
            yield self._check("ok", "push", f"{remote} takes a dry run{self._what_may_be_pushed()}")

    def _what_may_be_pushed(self) -> str:
        if not runner.is_on():
            return ""
        passed = self._launch(self._config.agents.default or "").profile.pass_logins
        if held := [name for name in passed if name != "gh"]:
            return f"; with passLogins, an agent holds your {' and '.join(held)} login"
        return "; an agent holds no key, and may push only its task's branch and new ones"

    def _agent(self, name: str) -> Check:
        """A command of the user's own might set to work whatever its flags, so it is only found."""
        launch, label = self._launch(name), f"agent {name}"
        program = script.first_program(program_of(name, launch.profile))
        if program is None:
            return self._check("warn", label, "its command is too intricate to try.")
        word = shlex.quote(os.path.expanduser(program))
        is_known = preset_of(launch) is not None and not launch.profile.command
        line = f"{word} --version" if is_known else f"command -v {word} || ! echo {word} not found"
        output, failure = self._run(line, _START_SECONDS, profile=name, program=program)
        if failure:
            fix = "If it needs more of your files, add them to sandbox.readOnlyDirectories."
            return self._check("fail", label, f"it {failure}\n{fix}")
        first = output.strip().partition("\n")[0]
        return self._check("ok", label, f"it starts: {first}" if is_known else f"found: {first}")

    def _run(
        self, lines: str, seconds: float, *, profile: str | None = None, program: str = ""
    ) -> tuple[str, str | None]:
        """In the worktree, as an agent would. Gives the output, and how it failed if it did."""
        launch = self._launch(profile or self._config.agents.default or "")
        text = f"cd {shlex.quote(str(self._workspace.worktree(self._repo)))} || exit\n{lines}"
        run = partial(process.run, timeout=seconds, max_output=_MAX_OUTPUT_BYTES)
        if runner.is_on():
            with visiting(launch, text, program) as visit:
                finished = run(visit.argv, env=visit.environment, pass_fds=[visit.guest.lock])
                denials = visit.denials()
        else:
            marked = f"{lineage.marking(launch.slug)}; {text}"
            finished, denials = run(["/bin/sh", "-c", marked], env=environment_of(launch)), None
        output, errors = (it.decode(errors="replace") for it in (finished.stdout, finished.stderr))
        if finished.ok:
            return output, None
        how = "timed out:" if finished.cut_off == "time" else "failed:"
        shown = excerpts.of_output(f"{output}\n{errors}", _LINES_SHOWN)
        return output, "\n".join([how, *shown, *filter(None, [denials])])

    def _launch(self, profile: str) -> Launch:
        return Launch(
            config=self._config,
            task_id=self._workspace.task_id,
            run_id="rehearsal",
            profile_name=profile,
            workspace=self._workspace.directory,
            checkouts=[self._checkout],
        )

    def _check(self, status: Status, step: str, detail: str) -> Check:
        return Check(status, f"{self._repo}, {step}", detail)
