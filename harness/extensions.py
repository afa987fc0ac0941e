"""Where the rest of the toolkit plugs in: one line for each pytest plugin and each subcommand."""

#: Modules with pytest hooks or fixtures. Every module in steps/ is loaded as well.
PLUGINS = (
    "crewspec.collection",
    "crewspec.fixtures",
    "crewspec.step_results",
)

#: Subcommand: (module, summary). The module's `main(argv: list[str]) -> int` parses its own
#: arguments, and is imported only when it is asked for.
SUBCOMMANDS = {
    "run": ("crewspec.run", "run scenarios against a crew; takes pytest's arguments"),
}
