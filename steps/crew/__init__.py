"""Steps for crew: its backlog, commands, runs, workspaces and agents."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fakes.models.server import ModelServer as ModelServer
    from fakes.models.vendors import Vendors as Vendors
    from fakes.trackers.base import Fault as Fault
    from fakes.trackers.base import Quirk as Quirk
    from harness.crew import control as control
    from harness.crew.crashes import Crash as Crash
    from harness.crew.trackers import Tracker as Tracker
    from harness.crew.world import CrewWorld as CrewWorld
    from harness.world import matchers as matchers
    from harness.world import processes as processes
else:
    from crewspec.crew import control as control
    from crewspec.world import matchers as matchers
    from crewspec.world import processes as processes

    Crash = CrewWorld = Fault = ModelServer = Quirk = Tracker = Vendors = object
