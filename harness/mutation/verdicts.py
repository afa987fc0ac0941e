"""What the runs prove. A failure counts as a catch only if the saboteur is its only explanation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from ..report.results import Mutation, SaboteurResult, Trial, TrialVerdict
from .saboteurs import Saboteur

FAILS_ANYWAY = "it does not pass without the saboteur"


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
    #: Whether that step gave up waiting for something.
    waited: bool = False
    name: str = ""
    #: Whether the saboteur changed anything. It is asked only of a general one.
    had_effect: bool = False


def judge(
    run: ScenarioRun, plain: ScenarioRun | None, saboteur: Saboteur, patience: float
) -> Trial:
    def trial(verdict: TrialVerdict, message: str = run.message) -> Trial:
        return Trial(run.id, verdict, run.step, message)

    if run.outcome == "skipped":
        return trial("skipped")
    if not plain or plain.outcome != "passed":
        return trial("inconclusive", FAILS_ANYWAY)
    if run.outcome == "error":
        return trial("inconclusive")
    if run.outcome == "passed":
        was_meant = run.had_effect if saboteur.is_general else run.id in saboteur.caught_by
        return trial("survived" if was_meant else "spared")
    if saboteur.is_general and not run.had_effect:
        return trial("inconclusive", f"it failed though nothing was changed, at: {run.step}")
    if saboteur.is_general and not run.waited:
        return trial("caught")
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
        own = sorted(
            (run for run in runs if run.saboteur == name), key=lambda run: _in_order(run.id)
        )
        trials = [judge(run, plain.get(run.id), saboteur, patience) for run in own]
        # A general one may find nothing to change, as when no command prints an error.
        if not saboteur.is_general or any(run.had_effect or run.step for run in own):
            results.append(SaboteurResult(name, saboteur.breaks, trials))
    gaps = [gap for result in results for gap in _gaps(result, saboteurs[result.name])]
    narrow = [result for result in results if result.ids("spared") and not result.ids("broke")]
    proven = {id for result in narrow for id in result.ids("caught")}
    generally_tried = {
        run.id for run in runs if run.saboteur and saboteurs[run.saboteur].is_general
    }
    touched = {id for result in results for id in result.ids("survived")}
    catchers = {trial.id for each in results for trial in each.trials if trial.verdict == "caught"}
    ids = sorted(plain, key=_in_order)
    for id in ids:
        if plain[id].outcome in ("failed", "error"):
            gaps.append(f"{id} fails with no saboteur, so it can prove nothing")
        elif not whole or plain[id].outcome != "passed":
            continue
        elif id not in generally_tried and id not in proven:
            gaps.append(f"{id} catches no saboteur that leaves the rest of the program working")
        elif id in generally_tried and id in touched - catchers:
            gaps.append(f"{id} noticed none of the saboteurs that touched it")
    if generally_tried and not results:
        gaps.append("no saboteur found anything to change; does a When step run the program?")
    return Mutation(ids, results, gaps)


def _in_order(id: str) -> tuple[str, int]:
    """An ID, or FILE:LINE."""
    file, _, line = id.rpartition(":")
    return (file, int(line)) if file else (id, 0)


def _gaps(result: SaboteurResult, saboteur: Saboteur) -> Iterator[str]:
    tried = {trial.id for trial in result.trials}
    if missing := [id for id in saboteur.caught_by + saboteur.spares if id not in tried]:
        yield f"{result.name} names {', '.join(missing)}, which did not run"
    if saboteur.is_general and result.ids("survived") and not result.ids("caught"):
        yield f"no scenario noticed {result.name}, which breaks this: {result.breaks}"
    for trial in result.trials:
        is_said_once = trial.message == FAILS_ANYWAY  # of the scenario, and not of each trial
        if trial.verdict == "survived" and not saboteur.is_general:
            yield f"{result.name} survived {trial.id}"
        elif trial.verdict == "broke":
            yield f"{result.name} should spare {trial.id}, which failed at: {trial.step}"
        elif trial.verdict == "inconclusive" and not (saboteur.is_general and is_said_once):
            yield f"{result.name} against {trial.id} proves nothing: {trial.message}"
