from groundcrew.foundation import clock
from groundcrew.run import ledger
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record


def test_a_run_that_another_implementation_completed_since_is_the_last_run():
    ours = ledger.LastRun("r_00000001", Ending("delivered"), withdrawn_at=clock.now())
    theirs = Record.new("s:1", "agent", "/work/s-1")
    theirs.complete(Ending("failed"))

    last = ledger.last_run(ledger.Ledger(1, "s:1", last=ours), theirs)

    assert (last.run_id, last.ending.outcome, last.withdrawn_at) == (theirs.run_id, "failed", None)
