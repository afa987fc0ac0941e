"""What the runs prove. A failure counts as a catch only if the saboteur is its only explanation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from ..report.results import Mutation, SaboteurResult, Trial, TrialVerdict
from .saboteurs import Saboteur


class ScenarioRun(Struct):
    """One run of a scenario, with a saboteur or plain."""

    id: str
    saboteur: str | None
    #: `error` is a failure that no check made: the harness or the saboteur went wrong.
    outcome: Literal["passed", "failed", "skipped", "error"]
    #: How long each step took, up to the one that failed.
    seconds: list[float] = []
    step: str = ""
    message: str = ""


def judge(
    run: ScenarioRun, plain: ScenarioRun | None, saboteur: Saboteur, patience: float
) -> Trial:
    def trial(verdict: TrialVerdict, message: str = run.message) -> Trial:
        return Trial(run.id, verdict, run.step, message)

    if run.outcome == "skipped":
        return trial("skipped")
    if not plain or plain.outcome != "passed":
        return trial("inconclusive", "it does not pass without the saboteur")
    if run.outcome == "error":
        return trial("inconclusive")
    if run.outcome == "passed":
        return trial("survived" if run.id in saboteur.caught_by else "spared")
    if run.id in saboteur.spares:
        return trial("broke")
    if run.seconds[-1] >= patience and plain.seconds[len(run.seconds) - 1] > patience / 2:
        return trial("inconclusive", "this step is slow without the saboteur too; raise --patience")
    return trial("caught")


def conclude(
    runs: Sequence[ScenarioRun], saboteurs: Mapping[str, Saboteur], patience: float, *, whole: bool
) -> Mutation:
    """With `whole`, every saboteur was tried, so each scenario has to have caught one."""
    # Of the rows of an outline, one that did not pass is the one that counts.
    passes_first = sorted(runs, key=lambda run: run.outcome != "passed")
    plain = {run.id: run for run in passes_first if run.saboteur is None}
    results = []
    for name, saboteur in saboteurs.items():
        own = sorted((run for run in runs if run.saboteur == name), key=lambda run: run.id)
        trials = [judge(run, plain.get(run.id), saboteur, patience) for run in own]
        results.append(SaboteurResult(name, saboteur.breaks, trials))
    gaps = [gap for result in results for gap in _gaps(result, saboteurs[result.name])]
    narrow = [result for result in results if result.ids("spared") and not result.ids("broke")]
    proven = {id for result in narrow for id in result.ids("caught")}
    for id, run in sorted(plain.items()):
        if run.outcome in ("failed", "error"):
            gaps.append(f"{id} fails with no saboteur, so it can prove nothing")
        elif whole and run.outcome == "passed" and id not in proven:
            gaps.append(f"{id} catches no saboteur that leaves the rest of crew working")
    return Mutation(sorted(plain), results, gaps)


def _gaps(result: SaboteurResult, saboteur: Saboteur) -> Iterator[str]:
    tried = {trial.id for trial in result.trials}
    if missing := [id for id in saboteur.caught_by + saboteur.spares if id not in tried]:
        yield f"{result.name} names {', '.join(missing)}, which did not run"
    for trial in result.trials:
        if trial.verdict == "survived":
            yield f"{result.name} survived {trial.id}"
        elif trial.verdict == "broke":
            yield f"{result.name} should spare {trial.id}, which failed at: {trial.step}"
        elif trial.verdict == "inconclusive":
            yield f"{result.name} against {trial.id} proves nothing: {trial.message}"
