// Filtering. A search looks at all that a scenario can show and at nothing else, and says where
// it found what the row itself does not show.

const AROUND_A_MATCH = 40;
const MOST_HIGHLIGHTS = 2000;

const folded = (text) => text.normalize().toLowerCase();
// A "phrase in quotes" counts as one word.
const wordsOf = (query) => [...folded(query).matchAll(/"([^"]+)"?|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);

// Each is [where, text, folded text]. The first is what the closed row shows.
function passagesOf(scenario) {
  if (scenario.passages) return scenario.passages;
  const { id, name, feature, path, tags = [], steps = [], timeline = [], evidence = [], conversation } = scenario;
  const passage = (where, ...texts) => {
    const whole = texts.flat(Infinity).filter(Boolean).join("\n").normalize();
    const text = scenario.home ? whole.replaceAll(scenario.home, "~") : whole;
    return [where, text, text.toLowerCase()];
  };
  scenario.passages = [
    passage("", id, name, variantOf(scenario), reasonOf(scenario), feature, path),
    passage("tags", tags.map((tag) => `@${tag}`)),
    passage("steps", steps.map((step) => [`${step.keyword} ${step.text}`, step.table, step.docstring])),
    passage("failure", messageOf(scenario), steps.map((step) => step.error), scenario.lastCommands),
    passage("timeline", timeline.map((event) => [event.title, event.result])),
    passage("output", timeline.map((event) => event.detail)),
    passage("evidence", evidence.map((exhibit) => [exhibit.title, exhibit.text])),
    passage("transcript", conversation && conversationTexts(conversation)),
  ];
  return scenario.passages;
}

const passageWith = (scenario, word) => passagesOf(scenario).find(([, , text]) => text.includes(word));

function excerpt(scenario, words) {
  const word = words.find((each) => passageWith(scenario, each)[0]);
  if (!word) return undefined;
  const [where, text, lower] = passageWith(scenario, word);
  const at = lower.indexOf(word);
  const lineStart = text.lastIndexOf("\n", at) + 1;
  const start = Math.max(lineStart, at - AROUND_A_MATCH);
  const [line] = text.slice(start, at + word.length + 3 * AROUND_A_MATCH).split("\n");
  return make("span.found", make("small", `in the ${where}: `), make("code", start > lineStart && "…", line.trim()));
}

function filter({ q = "", status, tag }) {
  const words = wordsOf(q);
  let count = 0;
  for (const scenario of run.scenarios) {
    const shown =
      (!status || scenario.status === status) &&
      (!tag || scenario.tags?.includes(tag)) &&
      words.every((word) => passageWith(scenario, word));
    scenario.element.hidden = !shown;
    scenario.cell.classList.toggle("dimmed", !shown);
    scenario.excerpt?.remove();
    scenario.excerpt = shown ? excerpt(scenario, words) : undefined;
    if (scenario.excerpt) scenario.element.querySelector(".name").append(scenario.excerpt);
    if (shown) count++;
  }
  for (const feature of all(".feature")) feature.hidden = !feature.querySelector(".scenario:not([hidden])");
  byId("shown").value = count < run.scenarios.length ? `${NUMBERS.format(count)} of ${NUMBERS.format(run.scenarios.length)}` : "";
  byId("nothing").hidden = count > 0;
  highlight(q);
}

// Marks the words wherever they are shown, and unfolds the first part of a body that has each.
function highlight(query) {
  const words = wordsOf(query);
  const ranges = [];
  for (const row of words.length ? all(".scenario:not([hidden])") : []) {
    if (ranges.length > MOST_HIGHLIGHTS && !row.open) continue;
    const found = words.map((word) => rangesOf(word, row));
    ranges.push(...found.flat().slice(0, MOST_HIGHLIGHTS));
    for (const inRow of row.open ? found : []) {
      const first = inRow.map((range) => range.startContainer.parentElement).find((part) => part.closest(".body"));
      unfold(first, row);
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}

function rangesOf(word, root) {
  const ranges = [];
  for (const node of textNodesIn(root)) {
    const text = node.data.toLowerCase();
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
      ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
    }
  }
  return ranges;
}

function unfold(part, row) {
  for (; part && part !== row; part = part.parentElement) {
    if (part.matches("details > :not(summary)")) part.parentElement.open = true;
  }
}
