from groundcrew.bundles.todotxt.source import TodoTxt


def tasks():
    return TodoTxt().list_tasks()


def ids():
    return [task["id"] for task in tasks()]


def claim(task_id):
    TodoTxt().claim(task_id, "r_00000001")


def complete(task_id, outcome="delivered"):
    TodoTxt().complete(task_id, {"outcome": outcome})
