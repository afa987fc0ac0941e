// A scenario's row in the list, and its body, which is built when the row is first opened.

const EXHIBITS = { record: "Records", git: "Git", screen: "tmux screens" };
// Any other channel is a command's.
const CHANNELS = ["source", "agent", "log"];

const placeOf = ({ path, row, line }) => `${path}:${row?.line ?? line}`;
const failedStepOf = (scenario) => scenario.steps?.find((step) => step.status === "failed");

// What tells it from the other rows of its outline, or from its other runs under --stress.
function variantOf({ label, id, name, row }) {
  if (!row) return label.slice((id ?? name).length);
  const values = Object.entries(row.values).map(([column, value]) => `${column}: ${value}`);
  return [...values, ...(label.match(/stress\d+/) ?? [])].join(" · ");
}

function reasonOf(scenario) {
  const { conversation, status, message = "" } = scenario;
  const step = failedStepOf(scenario);
  if (conversation) return `${conversation.agent}: ${conversation.summary}`;
  if (step) return `${step.keyword} ${step.text}`;
  if (status === "skipped") return `Skipped: ${message}`;
  return message.replace("While clearing up:\n", "While clearing up: ").split("\n")[0];
}

// Where a step has told the story, the message would only repeat it.
function messageOf(scenario) {
  const { message = "" } = scenario;
  return failedStepOf(scenario) ? message.match(/While clearing up:.*/s)?.[0] : message;
}

function scenarioRow(scenario) {
  const { id, name, status, seconds } = scenario;
  const reason = reasonOf(scenario);
  const summary = make(
    "summary",
    mark(status),
    id && make("code", id),
    make("span.name", name, " ", make("small", variantOf(scenario)), reason && make("span.why", reason)),
    make("span.time", status === "passed" || status === "failed" ? duration(seconds) : status),
  );
  return make(`details.scenario.${classOf(status)}`, { id: scenario.key, scenario }, summary);
}

function rerunOf(scenario) {
  const place = placeOf(scenario);
  const quoted = /^[\w@%+=:,./-]+$/.test(place) ? place : `'${place.replaceAll("'", `'\\''`)}'`;
  return `crewspec run ${quoted} ${run.options ?? ""}`.trim();
}

function rerunLine(scenario) {
  const command = commandLine(rerunOf(scenario));
  const button = make("button.copy", "Copy", { type: "button", title: "Copy the command that runs just this scenario", ariaLive: "polite" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(command);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  return make("div.rerun", command, button);
}

function stepItem(step, scenario) {
  const place = `${step.path ?? scenario.path}:${step.line}`;
  const commands = step.status === "failed" && !step.path ? (scenario.lastCommands ?? []) : [];
  const tableRow = (row) => make("tr", row.map((cell) => make("td", cell)));
  return make(
    `li.step.${step.status}`,
    mark(step.status),
    make("span", make("b", step.keyword), ` ${step.text}`, { title: place }),
    make("span.time", step.status === "skipped" ? "not run" : duration(step.seconds)),
    step.table && make("div.table", make("table", step.table.map(tableRow))),
    step.docstring && make("pre", step.docstring),
    step.steps && innerSteps(step, scenario),
    step.path && step.status === "failed" && make("small", place),
    step.error && [make("small", place), make("pre.error", step.error)],
    commands.map((command) => [make("small", "Last command"), make("pre.last-command", command)]),
  );
}

function innerSteps({ steps, status }, scenario) {
  const summary = make("summary", make("small", steps.length === 1 ? "1 step" : `${steps.length} steps`));
  const list = make("ol.steps", steps.map((step) => stepItem(step, scenario)));
  return make("details.inner", { open: status === "failed" }, summary, list);
}

function eventItem(event, start, span) {
  const bar = make("i");
  bar.style.marginLeft = `${(100 * (event.at - start)) / span}%`;
  bar.style.width = `${(100 * (event.seconds ?? 0)) / span}%`;
  const summary = make(
    "summary",
    make("span.time", duration(event.at - start)),
    make("span.channel", event.channel),
    make("code", event.title),
    make(event.trouble ? "small.trouble" : "small", event.result),
    make("span.track", bar),
  );
  const took = event.seconds && make("small", `took ${duration(event.seconds)}`);
  const kind = CHANNELS.includes(event.channel) ? event.channel : "command";
  return make(`details.event.${kind}`, summary, make("pre", event.detail ?? "(no output)"), took);
}

// Events in order, each under the step that was running when it began.
function timelinePart({ timeline: events, steps = [] }) {
  const begun = steps.filter((step) => step.started);
  const start = events[0].at;
  const span = Math.max(...events.map((event) => event.at + (event.seconds ?? 0))) - start || 1;
  let current;
  const items = events.map((event) => {
    const step = begun.findLast((each) => each.started <= event.at + 0.0001);
    const heading = step && step !== current && make("p.during", `${step.keyword} ${step.text}`);
    current = step;
    return [heading, eventItem(event, start, span)];
  });
  return make("div.timeline", make("h3", "Timeline"), items);
}

function evidencePart(evidence) {
  const exhibit = ({ kind, title, text }, number) =>
    make(`details.exhibit.${kind}`, { open: number < 2 }, make("summary", make("code", title)), make("pre", text || "(blank)"));
  const kinds = [...grouped(evidence, (each) => each.kind)];
  return make("div.evidence", kinds.map(([kind, exhibits]) => make("div", make("h3", EXHIBITS[kind]), exhibits.map(exhibit))));
}

// Marked, so that it is not taken for a ~ that a program printed.
function shortenPaths(root, home) {
  for (const node of textNodesIn(root).filter((each) => each.data.includes(home))) {
    const [first, ...rest] = node.data.split(home);
    node.replaceWith(first, ...rest.flatMap((text) => [make("abbr", "~", { title: home }), text]));
  }
}

function fill(row) {
  if (row.querySelector(".body")) return;
  const { scenario } = row;
  const { id, tags = [], steps, timeline, conversation, evidence } = scenario;
  const message = messageOf(scenario);
  const tagLink = (tag) => make("a", `@${tag}`, { href: addressOf("", { tag }) });
  const body = make(
    "div.body",
    make("div.about", rerunLine(scenario), make("p.tags", tags.filter((tag) => tag !== id).map(tagLink))),
    message && scenario.status !== "not run" && make("pre.problem", message),
    make(
      "div.columns",
      steps && make("div", make("h3", "Steps"), make("ol.steps", steps.map((step) => stepItem(step, scenario)))),
      conversation && conversationPart(conversation),
      timeline && timelinePart(scenario),
    ),
    evidence && evidencePart(evidence),
  );
  if (scenario.home) shortenPaths(body, scenario.home);
  row.append(body);
}
