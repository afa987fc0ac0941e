"""Saves what somebody else pushed to the task's branch, before an agent's push replaces it."""

from groundcrew.foundation.log import Log
from groundcrew.sandbox.git import carry, shared
from groundcrew.sandbox.remotes import created
from groundcrew.sandbox.remotes.errand import Errand
from groundcrew.sandbox.remotes.rule import BRANCHES, Update


def is_safe(errand: Errand, update: Update) -> bool:
    """Makes it so if it can. At cleanup, whatever is below `work/` goes to the attic."""
    remote, old = errand.remote, update.old
    if update.creates or created.last_pushed(remote).get(update.ref) == old:
        return True
    clone = remote.users
    shared.keep_in_step(remote.private, remote.settings)  # so that the clone has the new commit
    if not clone.resolve(old)[0]:
        errand.run(clone, *carry.FETCH, "--", remote.address, update.ref)
    if clone.contains(update.new, old):
        return True
    ref = f"{remote.private.refs}/work/pushed-{old[:12]}"
    if not clone.attempt("update-ref", "--no-deref", ref, old).ok:
        return False
    branch = update.ref.removeprefix(BRANCHES)
    said = (
        f"{branch} was at {old[:12]}, which the agent had not pushed there. "
        f"That commit is kept at {ref} in {remote.private.clone}."
    )
    errand.say(said)
    Log("sandbox").warn("commit_kept", said, repo=remote.private.repo, branch=branch, commit=old)
    return True
