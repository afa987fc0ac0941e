import itertools

from groundcrew.workspace import branch_removal, remove


def test_a_commit_that_is_made_after_the_survey_keeps_its_branch(host):
    worktree = host.worktree()
    host.remove(last_look=lambda _: host.sh(worktree, "git commit -q --allow-empty -m late"))
    assert host.sh(host.base / "alpha", "git log -1 --format=%s crew/t-1") == "late"
    assert host.warnings() == ["branch_kept"]


def test_branches_that_go_together_are_each_judged_alone(host):
    clone = host.clone()
    workspaces = [host.provision("alpha", task=f"t:{number}") for number in range(12)]
    host.sh(workspaces[0].worktree("alpha"), "git config branch.crew/t-0.remote origin")
    meanwhile = {
        "t:1": "git commit -q --allow-empty -m late",
        "t:2": f"git worktree add -qf {host.root}/review crew/t-2",
        "t:3": "git update-ref -d refs/heads/crew/t-3",
    }

    def removal(workspace, deleter):
        def interfere(_):
            host.sh(workspace.worktree("alpha"), meanwhile.get(workspace.task_id, ":"))

        remove.remove(workspace, ["alpha"], force=False, last_look=interfere, deleter=deleter)

    branch_removal.map_together(removal, workspaces)
    left = host.sh(clone, "git for-each-ref --format='%(refname:short) %(subject)' refs/heads/crew")
    assert left.splitlines() == ["crew/t-1 late", "crew/t-2 first"]
    assert sorted(line["taskId"] for line in host.lines if line["level"] == "warn") == [
        "t:1",
        "t:2",
    ]
    assert "crew/t-0" not in (clone / ".git/config").read_text()
    assert not any(workspace.directory.exists() for workspace in workspaces)


def test_many_removals_delete_their_branches_in_few_calls(monkeypatch):
    batches = []
    monkeypatch.setattr(branch_removal, "delete", batches.append)

    def removal(number, deleter):
        deleter([number])
        return any(number in batch for batch in batches)

    assert all(branch_removal.map_together(removal, range(500)))
    assert sorted(itertools.chain(*batches)) == list(range(500))
    assert len(batches) <= 30
