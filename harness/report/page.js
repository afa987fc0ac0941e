"use strict";
// Whatever a run recorded reaches the page as a text node, never as markup.

const MARKS = { passed: "✓", failed: "✕", skipped: "–" };
const EXHIBITS = { record: "Records", git: "Git", screen: "tmux screens" };

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const scenarios = JSON.parse(byId("bodies").textContent);
const rows = all(".scenario");
const cells = all(".cell"); // in the same order as the rows
const scenarioOf = (row) => scenarios[row.dataset.number];

function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function duration(seconds = 0) {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`;
}

function stepItem(step, path) {
  const mark = Object.assign(make("span.mark", MARKS[step.status]), { role: "img", ariaLabel: step.status });
  const tableRow = (row) => make("tr", row.map((cell) => make("td", cell)));
  return make(
    `li.step.${step.status}`,
    mark,
    Object.assign(make("span", make("b", step.keyword), ` ${step.text}`), { title: `${path}:${step.line}` }),
    make("span.time", step.status === "skipped" ? "not run" : duration(step.seconds)),
    step.table && make("table", step.table.map(tableRow)),
    step.docstring && make("pre", step.docstring),
    step.error && make("pre.error", `${path}:${step.line}\n${step.error}`),
  );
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
  return make(`details.event.${event.channel}`, summary, make("pre", event.detail ?? "(no output)"), took);
}

// Events in order, each under the step that was running when it began.
function timeline({ timeline: events, steps = [] }) {
  const begun = steps.filter((step) => step.started);
  const start = events[0].at;
  const span = Math.max(...events.map((event) => event.at + (event.seconds ?? 0))) - start || 1;
  let current;
  return events.flatMap((event) => {
    const step = begun.findLast((each) => each.started <= event.at + 0.001);
    const heading = step && step !== current && make("p.during", `${step.keyword} ${step.text}`);
    current = step;
    return [heading, eventItem(event, start, span)];
  });
}

function exhibits(evidence) {
  return Object.entries(EXHIBITS).map(([kind, heading]) => {
    const items = evidence
      .filter((exhibit) => exhibit.kind === kind)
      .map(({ title, text }) => make(`details.exhibit.${kind}`, make("summary", make("code", title)), make("pre", text || "(blank)")));
    for (const item of items.slice(0, 2)) item.open = true;
    return make("div", make("h3", heading), items.length ? items : make("small", "None."));
  });
}

function fill(row) {
  if (row.querySelector(".body")) return;
  const scenario = scenarioOf(row);
  const { path, line, tags = [], steps = [], message } = scenario;
  const toldByAStep = steps.some((step) => step.error) && !message?.includes("While clearing up:");
  row.append(
    make(
      "div.body",
      make("p.facts", make("code", `${path}:${line}`), tags.map((tag) => make("span", `@${tag}`))),
      message && !toldByAStep && make("pre.problem", message),
      make(
        "div.columns",
        make("div", make("h3", "Steps"), make("ol.steps", steps.map((step) => stepItem(step, path)))),
        scenario.timeline && make("div.timeline", make("h3", "Timeline"), timeline(scenario)),
      ),
      scenario.evidence && make("div.evidence", exhibits(scenario.evidence)),
      row.querySelector("template")?.content.cloneNode(true),
    ),
  );
}

function searchable(row) {
  const scenario = scenarioOf(row);
  const { label, name, feature, message, tags = [], steps = [], timeline = [] } = scenario;
  scenario.words ??= [
    [label, name, feature, message, row.querySelector("template")?.content.textContent],
    tags.map((tag) => `@${tag}`),
    steps.map((step) => [step.text, step.docstring, step.table]),
    timeline.map((event) => event.title),
  ].flat(Infinity).join("\n").normalize().toLowerCase();
  return scenario.words;
}

function filter() {
  const words = byId("search").value.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const status = document.querySelector("[name=status]:checked").value;
  const tag = byId("tag").value;
  rows.forEach((row, index) => {
    const scenario = scenarioOf(row);
    row.hidden = !(
      (!status || scenario.status === status) &&
      (!tag || scenario.tags?.includes(tag)) &&
      words.every((word) => searchable(row).includes(word))
    );
    cells[index].classList.toggle("dimmed", row.hidden);
  });
  for (const feature of all(".feature")) feature.hidden = !feature.querySelector(".scenario:not([hidden])");
  const count = rows.filter((row) => !row.hidden).length;
  byId("shown").value = count < rows.length ? `${count} of ${rows.length}` : "";
  byId("nothing").hidden = count > 0;
}

function reveal(hash) {
  const row = byId(hash.slice(1));
  if (!rows.includes(row)) return;
  if (row.hidden) {
    byId("search").value = byId("tag").value = "";
    document.querySelector("[name=status]").checked = true;
    filter();
  }
  row.open = true;
  fill(row);
  row.scrollIntoView();
}

for (const row of rows) row.addEventListener("toggle", () => fill(row));
byId("filters")?.addEventListener("input", filter);
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.hash);
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search")?.focus();
  }
});
reveal(location.hash);
