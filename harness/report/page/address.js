// The address names the scenario last opened and the filters, so Back and reload keep the place.
// Which other scenarios are open is kept beside it, in the history's state.

const view = { key: "", filters: {} };

function readAddress(hash) {
  const [, name, query = ""] = hash.match(/^#?([^?]*)(?:\?(.*))?$/s);
  // As a query's value, a stray % is read as itself instead of being an error.
  const key = new URLSearchParams(`key=${name.replace(/[+&]/g, encodeURIComponent)}`).get("key");
  const { status = "", tag = "", q = "" } = Object.fromEntries(new URLSearchParams(query));
  return { key, filters: { status, tag, q } };
}

function record(how) {
  const open = all(".scenario[open]").map((row) => row.id);
  history[how]({ open }, "", addressOf(view.key, view.filters));
}

function filtersOnScreen() {
  return { status: document.querySelector("[name=status]:checked").value, tag: byId("tag").value, q: byId("search").value };
}

// A link may ask for a status or a tag that this run does not have. The bar then offers it too.
function setFilters({ status = "", tag = "", q = "" }) {
  const choice = () => all("[name=status]").find((input) => input.value === status);
  if (!choice()) byId("statuses").append(statusChoice(status));
  choice().checked = true;
  if (![...byId("tag").options].some((option) => option.value === tag)) addTagChoice(tag);
  byId("tag").value = tag;
  byId("search").value = q;
  view.filters = { status, tag, q };
  filter(view.filters);
}

function setOpen(row, open) {
  if (open) fill(row);
  row.open = open;
}

// Opens it whatever the filters are, and takes the eye and the keyboard there.
function reveal(scenario) {
  const row = scenario.element;
  view.key = scenario.key;
  setOpen(row, true);
  if (row.hidden) setFilters({});
  else highlight(view.filters.q);
  row.scrollIntoView();
  row.firstChild.focus({ preventScroll: true });
}

// On arriving by a link there is no state yet. On coming back, the browser restores the scrolling.
function followAddress() {
  const { key, filters } = readAddress(location.hash);
  const scenario = scenarioNamed(key);
  const open = new Set(history.state?.open ?? (run.scenarios.length === 1 ? byKey.keys() : []));
  for (const each of run.scenarios) setOpen(each.element, open.has(each.key));
  view.key = scenario?.key ?? "";
  setFilters(filters);
  byId("missing").hidden = !key || Boolean(scenario);
  byId("missing").textContent = `This run has no scenario ${key}.`;
  if (scenario && !history.state) {
    reveal(scenario);
    record("replaceState");
  } else {
    scenario?.element.firstChild.focus({ preventScroll: true });
  }
}

// A link to a scenario keeps the filters, if they show it. Any other link sets them.
function followLink(hash) {
  const { key, filters } = readAddress(hash);
  const scenario = scenarioNamed(key);
  record("pushState"); // first, so that the entry that is left keeps its scrolling
  if (scenario) {
    reveal(scenario);
  } else {
    view.key = "";
    setFilters(filters);
    byId("scenarios").scrollIntoView();
    document.querySelector("[name=status]:checked").focus({ preventScroll: true });
  }
  record("replaceState");
}

function toggleRow(row) {
  setOpen(row, !row.open);
  if (row.open) view.key = row.id;
  else if (view.key === row.id) view.key = "";
  record(row.open ? "pushState" : "replaceState");
  highlight(view.filters.q);
}

// A search is one step of the history, however many keys it takes.
function changeFilters(event) {
  const typingOn = event.target === byId("search") && view.filters.q && event.target.value;
  if (!typingOn) record("pushState");
  view.filters = filtersOnScreen();
  filter(view.filters);
  if (byKey.get(view.key)?.element.hidden) view.key = "";
  if (byId("scenarios").getBoundingClientRect().top < 0) byId("scenarios").scrollIntoView();
  record("replaceState");
}
