// What stands round the rows: the facts of the run, the grid, the filter bar and the features.

// With more, a cell is too small for its number.
const MOST_NUMBERED_CELLS = 150;

const byStatus = grouped(run.scenarios, (scenario) => scenario.status);
const countOf = (status) => byStatus.get(status)?.length ?? 0;
const features = [...grouped(run.scenarios, (scenario) => scenario.path).values()];

function showCounts() {
  for (const status of Object.keys(MARKS).filter(countOf)) {
    const part = make(`i.${classOf(status)}`);
    part.style.flexGrow = countOf(status);
    byId("share").append(part);
    if (status === "passed") continue;
    const words = `${NUMBERS.format(countOf(status))} ${status}`;
    byId("heading").append(make(`a.pill.${classOf(status)}`, words, { href: addressOf("", { status }) }));
  }
}

function showFacts() {
  const fact = (name, ...values) => byId("facts").append(make("dt", name), make("dd", values));
  const subject = ({ kind, name, command }) =>
    make("span", kind === "agent" && "the agent ", make("b", name), ", started as ", commandLine(command));
  const started = new Date(run.started * 1000);
  const when = started.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  if (run.tested) fact("Tested", run.tested.map(subject));
  if (run.command) {
    const selected = run.scenarios.length && counted(run.scenarios.length, "scenario");
    const leftOut = run.leftOut && `${NUMBERS.format(run.leftOut)} left out`;
    fact("Selected", commandLine(run.command), make("span", [selected, leftOut].filter(Boolean).join(", ")));
  }
  const took = run.unfinished ? `as it stood after ${duration(run.seconds)}` : `took ${duration(run.seconds)}`;
  fact("Started", make("time", when, { dateTime: started.toISOString() }), make("span", took), make("span", run.platform));
  if (run.otherTests) {
    const counts = Object.entries(run.otherTests).map(([status, count]) => make(`b.${status}`, `${NUMBERS.format(count)} ${status}`));
    fact(run.mutation ? "Trials" : "Other tests", counts, make("span", "listed in junit.xml"));
  }
}

function gridSection(scenarios) {
  // What all of its IDs begin with, so that a cell need only show the number.
  const prefixes = new Set(scenarios.map(({ id }) => id?.replace(/-\d+$/, "")));
  const [prefix] = prefixes.size === 1 ? prefixes : [];
  const cell = (scenario, number) => {
    const { id, name, status, key } = scenario;
    const title = `${[id, name, variantOf(scenario)].filter(Boolean).join(" ")}: ${status}`;
    const words = prefix ? id.slice(prefix.length + 1) : (id ?? `${number + 1}`);
    const sign = ["failed", "skipped"].includes(status) && make("span.sign", MARKS[status]);
    scenario.cell = make(`a.cell.${classOf(status)}`, sign, make("span.number", words), { href: addressOf(key), title, ariaLabel: title, tabIndex: -1 });
    return scenario.cell;
  };
  const passed = scenarios.filter(({ status }) => status === "passed").length;
  const failed = scenarios.some(({ status }) => status === "failed");
  return make(
    "div.section",
    make("h2", scenarios[0].feature, " ", make("small", prefix)),
    make(failed ? "span.score.failed" : "span.score", `${passed}/${scenarios.length}`),
    make("div.cells", scenarios.map(cell)),
  );
}

function showGrid() {
  const grid = byId("matrix");
  grid.append(...features.map(gridSection));
  grid.classList.toggle("dense", run.scenarios.length > MOST_NUMBERED_CELLS);
  grid.hidden = run.scenarios.length < 2;
  // It is one stop for Tab, and the arrow keys move within it.
  (grid.querySelector(".cell.failed") ?? grid.querySelector(".cell")).tabIndex = 0;
}

function statusChoice(status) {
  const input = make("input", { type: "radio", name: "status", value: status, autocomplete: "off" });
  const words = status ? status[0].toUpperCase() + status.slice(1) : "All";
  return make("label", input, words, make("b", NUMBERS.format(status ? countOf(status) : run.scenarios.length)));
}

function addTagChoice(tag) {
  byId("tag").append(make("option", `@${tag}`, { value: tag }));
  byId("tag").hidden = false;
}

function showFilters() {
  byId("statuses").append(...["", ...["failed", "not run", "skipped", "passed"].filter(countOf)].map(statusChoice));
  const tags = new Set(run.scenarios.flatMap(({ id, tags = [] }) => tags.filter((tag) => tag !== id)));
  for (const tag of [...tags].sort()) addTagChoice(tag);
}

function showFeatures() {
  const section = (scenarios) => {
    const [{ feature, path }] = scenarios;
    for (const scenario of scenarios) scenario.element = scenarioRow(scenario);
    const rows = scenarios.map((scenario) => scenario.element);
    return make("section.feature", make("h2", feature, " ", make("small", path)), make("div.card", rows));
  };
  byId("features").append(...features.map(section));
  byId("scenarios").hidden = false;
}
