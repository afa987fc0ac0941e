"""Has the user's copy of each submodule follow the one in the private repository."""

from contextlib import suppress

from groundcrew import git
from groundcrew.foundation import untrusted
from groundcrew.git import agents_repos, config_file, layout
from groundcrew.git.private import GUARD, Agreed, PrivateRepo
from groundcrew.sandbox.git import carry, indexes
from groundcrew.sandbox.git.sides import AgentsGit


def follow(private: PrivateRepo, agreed: Agreed) -> None:
    """One that cannot be fetched stays behind. Removal saves from the agent's copy in any case."""
    for name in layout.module_names(private.folder):
        with suppress(git.GitError):
            agents = AgentsGit(private, name)
            head = agents.position("HEAD").head
            if head and head != agreed.modules.get(name):
                _follow(_users_copy(private, name), agents, head, agreed.modules.get(name))
                agreed.modules[name] = head


def _follow(users: git.Git, agents: AgentsGit, head: str, agreed: str | None) -> None:
    # As a remote's, so that removal does not save these commits a second time.
    refspec = f"+{head}:refs/remotes/groundcrew-sandbox/{head}"
    fetching = agents.remote_for(users).with_settings("fetch.fsckObjects=true")
    fetching.run(*carry.FETCH, "--update-shallow", agents.upload_pack(), agents.path, refspec)
    old = users.resolve("HEAD")[0]
    if old != head and agreed in (None, old):  # else the user has committed there
        users.run("read-tree", "--no-recurse-submodules", head)
        indexes.mark_submodules(users)
        users.update_refs([f"update HEAD {head} {old or ''}"])


def _users_copy(private: PrivateRepo, name: str) -> git.Git:
    """Made if it was the agent or a hook that checked the submodule out."""
    folder = private.admin / "modules" / name
    if not (folder / "config").exists():
        _require_place_of_its_own(private, name)
        formats = dict(agents_repos.formats_of(private.folder / "modules" / name))
        git.init(folder, formats.get("extensions.objectformat"))
        formats.pop("extensions.refstorage", None)
        guard = ("include.path", str(private.admin / GUARD))
        config_file.write(folder, "config", [*formats.items(), guard])
    # Git has no cause to look at its files, so any folder can stand for them.
    variables = {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(folder)}
    users = git.Git(folder, variables | git.AS_CREW, common=private.common)
    return agents_repos.without_filters(users, private.common)


def _require_place_of_its_own(private: PrivateRepo, name: str) -> None:
    """An agent chose the name, which must not lead into the git folder of another submodule."""
    around = (other for other in layout.module_names(private.admin) if name.startswith(f"{other}/"))
    if not untrusted.is_below(name) or any(not name.startswith(f"{o}/modules/") for o in around):
        raise git.GitError(f"the submodule {name} lies inside another")
