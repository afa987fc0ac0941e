"""Where the rest of the toolkit plugs in: one line for each pytest plugin and each subcommand."""

#: Modules with pytest hooks or fixtures. The modules in steps/ need no entry.
PLUGINS = (
    "crewspec.collection",
    "crewspec.conversation.plugin",
    "crewspec.conversation.selection",
    "crewspec.failures",
    "crewspec.desk",
    "crewspec.fixtures",
    "crewspec.keep",
    "crewspec.report.plugin",
    "crewspec.scoreboard",
    "crewspec.crashes",
    "crewspec.step_results",
    "crewspec.sandbox_fixtures",
    "crewspec.trackers",
)

#: Subcommand: (module, summary). The module's `main(argv: list[str]) -> int` parses its own
#: arguments, and is imported only when it is asked for.
SUBCOMMANDS = {
    "run": ("crewspec.run", "run scenarios against a crew; takes pytest's arguments"),
    "agent": ("crewspec.conversation.pack", "see how your own agent does with crew's prompt"),
    "lint": ("crewspec.lint.command", "check feature files without running them"),
    "steps": ("crewspec.reference", "list the steps, each with an example"),
    "source": ("crewspec.conformance.command", "check a source bundle against protocol 1"),
    "new": ("crewspec.starter", "write a first feature file"),
    "local-packages": ("crewspec.local_packages.command", "install an app from unreleased builds"),
    "compare": ("crewspec.report.compare", "put two runs side by side"),
    "mutate": ("crewspec.mutation.command", "prove that the scenarios catch a broken crew"),
}

#: More lint, as "module:function". Each is given a pytest-bdd `ScenarioTemplate` and the
#: `Vocabulary`, and yields a (line, problem) pair for each thing that is wrong with it.
SCENARIO_CHECKS: tuple[str, ...] = ("crewspec.conversation.planning:lint",)
