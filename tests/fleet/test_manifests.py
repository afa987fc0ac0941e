"""What Kubernetes' own API server and controller make of deploy/."""

import copy

import pytest

from .cluster import DEPLOY

FOR_BUBBLEWRAP = {
    "seccompProfile": ({"type": "RuntimeDefault"}, "seccompProfile"),
    "appArmorProfile": ({"type": "RuntimeDefault"}, "AppArmor"),
    "procMount": ("Default", "procMount"),
}


@pytest.fixture(scope="module")
def pod(cluster):
    return cluster.pods()[0]


@pytest.fixture(scope="module")
def admit_as_restricted(cluster):
    cluster.kubectl("create", "namespace", "strict")
    cluster.kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")
    cluster.kubectl("create", "serviceaccount", "trial", "--namespace=strict")

    def admit(spec):
        spec = spec | {"serviceAccount": "trial", "serviceAccountName": "trial"}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}, "spec": spec}
        arguments = ("create", "--namespace=strict", "--dry-run=server", "--filename=-")
        return cluster.kubectl(*arguments, stdin=pod, check=False)

    return admit


def test_each_worker_gets_a_pod_and_a_volume(cluster):
    assert cluster.warnings == ""
    claims = [it["metadata"]["name"] for it in cluster.get("persistentvolumeclaims")["items"]]
    assert [it["metadata"]["name"] for it in cluster.pods()] == ["crew-0", "crew-1", "crew-2"]
    assert claims == ["home-crew-0", "home-crew-1", "home-crew-2"]


def test_deleting_the_fleet_spares_its_volumes(cluster):
    """They would go with the namespace."""
    gone = cluster.kubectl("delete", "-k", DEPLOY, "--dry-run=server", "--output=name").stdout
    assert {name.split("/")[0] for name in gone.split()} == {"configmap", "statefulset.apps"}
    policy = cluster.get("statefulset", "crew")["spec"]["persistentVolumeClaimRetentionPolicy"]
    assert set(policy.values()) == {"Retain"}


def test_the_server_dropped_nothing_that_the_sandbox_needs(pod):
    """It silently drops the fields of a feature that is turned off."""
    assert pod["spec"]["hostUsers"] is False
    assert pod["spec"]["containers"][0]["securityContext"]["procMount"] == "Unmasked"


def test_a_pod_gets_no_token_for_the_cluster(pod):
    assert {it["name"] for it in pod["spec"]["volumes"]} == {"home", "tmp", "config", "git-login"}


@pytest.mark.parametrize("kept", [None, *FOR_BUBBLEWRAP])
def test_only_what_bubblewrap_needs_keeps_it_from_the_strictest_level(
    pod, admit_as_restricted, kept
):
    spec = copy.deepcopy(pod["spec"])
    usual = {key: value for key, (value, _) in FOR_BUBBLEWRAP.items() if key != kept}
    spec["containers"][0]["securityContext"] |= usual
    answer = admit_as_restricted(spec)
    if kept:
        assert "violates PodSecurity" in answer.stderr
        assert FOR_BUBBLEWRAP[kept][1] in answer.stderr
    else:
        assert answer.returncode == 0, answer.stderr


def test_an_unmasked_proc_needs_the_user_namespace(pod, admit_as_restricted):
    answer = admit_as_restricted(pod["spec"] | {"hostUsers": True})
    assert "`hostUsers` must be false" in answer.stderr
