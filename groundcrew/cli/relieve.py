"""`crew relieve`"""

import argparse

from groundcrew.cli import console
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.protocol import HeldTask


def run(args: argparse.Namespace) -> int:
    config = console.load_config(logged=bool(args.machine) and not args.dry_run)
    tasks: list[HeldTask] = []
    asked = failed = 0
    for source in Backlog(config).sources.values():
        try:
            found = source.relieve(args.machine, dry_run=args.dry_run)
        except CrewError as error:
            console.complain(f"Source {source.name}: {error}")
            failed += 1
            continue
        asked += found is not None
        for task in found or ():
            task.id = names.join_task_id(source.name, task.id)
            tasks.append(task)
    if not asked and not failed:
        raise CrewError("none of your sources keeps track of machines. Linear, Jira and GitHub do.")
    if relieved := [task for task in tasks if task.relieved]:
        _tell_of_relief(relieved, dry_run=args.dry_run)
    elif tasks or not failed:
        if args.machine and not failed:
            console.complain(f'No machine named "{args.machine}" has an unfinished task.')
        _list(tasks)
    is_all_done = all(not task.problem for task in tasks) and (relieved or not args.machine)
    return 0 if is_all_done and not failed else 1


def _list(tasks: list[HeldTask]) -> None:
    for machine, is_here in sorted({(task.machine, task.is_here) for task in tasks}):
        console.say(f"{machine} (this machine)" if is_here else machine)
        for task in tasks:
            if task.machine == machine:
                console.say(f"  {task.id}  {' '.join(task.title.split())}")
    if not tasks:
        console.say("No machine has an unfinished task.")


def _tell_of_relief(tasks: list[HeldTask], *, dry_run: bool) -> None:
    put, released = ("Would put", "Would release") if dry_run else ("Put", "Released")
    for task in tasks:
        if task.moved:
            console.say(f"{put} {task.id} back ({task.state}).")
        elif task.problem:
            console.say(f"{released} {task.id}, but put it back yourself: {task.problem}")
        else:
            console.say(f"{released} {task.id}, which stays {task.state}.")
        if not dry_run:
            Log("acquisition").info("machine_relieved", taskId=task.id, machine=task.machine)
    console.say(f"Any work that {tasks[0].machine} has not pushed stays on that machine.")
