// The run's data, and building elements. Whatever a run recorded becomes a text node, never markup.

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

const { run, standings } = JSON.parse(byId("data").textContent);

const MARKS = { passed: "✓", failed: "✕", skipped: "–", "not run": "○" };
const classOf = (status) => status.replace(" ", "-");

// make("a.cell.failed", "01", {href}): a tag with its classes, then children and properties.
function make(name, ...parts) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const part of parts.flat(Infinity).filter(Boolean)) {
    if (part.constructor === Object) Object.assign(element, part);
    else element.append(part);
  }
  return element;
}

function textNodesIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

// A line may break between its words, but not after the dashes of an option.
const commandLine = (text) => make("code.words", text.split(" ").map((word, number) => [number && " ", make("span", word)]));

const mark = (status) => make("span.mark", MARKS[status], { role: "img", ariaLabel: status });

const NUMBERS = new Intl.NumberFormat("en");
const counted = (count, noun) => `${NUMBERS.format(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds = 0) {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// A scenario's key names it in the address. It is made of what the author wrote, so a link still
// leads to it after other scenarios have come, gone or moved.
const byKey = new Map();
for (const scenario of run.scenarios) {
  const name = scenario.id ? scenario.label : `${scenario.path}::${scenario.label}`;
  scenario.key = name;
  // Two rows of an outline are alike if they differ only in a secret.
  for (let copy = 2; byKey.has(scenario.key); copy++) scenario.key = `${name}.${copy}`;
  byKey.set(scenario.key, scenario);
}

// An outline's ID alone leads to the row that most needs looking at. FILE:LINE works too.
function scenarioNamed(key) {
  if (!key || byKey.has(key)) return byKey.get(key);
  const rows = run.scenarios.filter((scenario) => (scenario.id ?? `${scenario.path}:${(scenario.row ?? scenario).line}`) === key);
  return rows.find((row) => row.status === "failed") ?? rows[0];
}

// #DISPATCH-03?status=failed&tag=core&q=slot
function addressOf(key = "", filters = {}) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  const name = encodeURIComponent(key.toWellFormed()).replace(/%2F|%3A|%5B|%5D|%2C/g, decodeURIComponent);
  return `#${name}${query && `?${query}`}`;
}
