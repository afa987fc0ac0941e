// Putting the page together, and what the pointer and the keys do.

const shownRows = () => all(".scenario:not([hidden])");
const focusedRow = () => document.activeElement.closest(".scenario");

function moveAmongRows(step) {
  const rows = shownRows();
  const inView = () => rows.find((row) => row.getBoundingClientRect().top > byId("filters").offsetHeight);
  const next = focusedRow() ? rows[rows.indexOf(focusedRow()) + step] : inView();
  next?.firstChild.focus({ preventScroll: true });
  next?.firstChild.scrollIntoView({ block: "nearest" });
}

function openNextFailure() {
  const rows = shownRows();
  const after = rows.indexOf(focusedRow()) + 1;
  const next = [...rows.slice(after), ...rows].find((row) => row.scenario.status === "failed");
  if (next) followLink(addressOf(next.id));
}

function copyCommand() {
  const row = focusedRow();
  if (row && !row.open) toggleRow(row);
  row?.querySelector(".copy").click();
}

const SHORTCUTS = {
  "/": () => {
    byId("search").focus();
    byId("search").select();
  },
  j: () => moveAmongRows(1),
  k: () => moveAmongRows(-1),
  f: openNextFailure,
  c: copyCommand,
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const leavesSearch = event.target === byId("search") && ["Enter", "ArrowDown"].includes(event.key);
  const typing = event.target.matches("#search, select");
  const action = leavesSearch ? () => shownRows()[0]?.firstChild.focus() : !typing && SHORTCUTS[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

// Left and right go from cell to cell, and up and down from feature to feature.
function onGridKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const cells = all(".cell");
  const at = cells.indexOf(event.target);
  const section = event.target.closest(".section");
  const next = {
    ArrowLeft: cells[at - 1],
    ArrowRight: cells[at + 1],
    ArrowUp: section?.previousElementSibling?.querySelector(".cell"),
    ArrowDown: section?.nextElementSibling?.querySelector(".cell"),
    Home: cells[0],
    End: cells.at(-1),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  for (const cell of cells) cell.tabIndex = cell === next ? 0 : -1;
  next.focus();
}

function onClick(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a[href^='#']");
  const row = event.target.closest(".scenario > summary")?.parentElement;
  if (link || row) event.preventDefault();
  if (link) followLink(link.hash);
  else if (row) toggleRow(row);
}

// So that the browser scrolls whatever has the focus clear of the bar, however that wraps.
function keepClearOfFilters() {
  const bar = byId("filters");
  const height = getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0;
  document.documentElement.style.setProperty("--bar", `${height}px`);
}

showCounts();
showFacts();
if (run.mutation) showSaboteurs(run.mutation);
if (run.scenarios.length) {
  showGrid();
  showFilters();
  showFeatures();
  keepClearOfFilters();
  followAddress();
  new ResizeObserver(keepClearOfFilters).observe(byId("filters"));
  byId("filters").addEventListener("input", changeFilters);
  byId("matrix").addEventListener("keydown", onGridKey);
  // The browser's own search may open a row too.
  byId("features").addEventListener("toggle", ({ target }) => target.scenario && target.open && fill(target), true);
  addEventListener("popstate", followAddress);
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
}
