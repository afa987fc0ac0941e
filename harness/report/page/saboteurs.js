// After `crewspec mutate`: which scenario caught which saboteur.

const VERDICTS = {
  caught: ["●", "caught it"],
  spared: ["○", "still passes"],
  survived: ["✕", "did not notice it"],
  broke: ["!", "should still pass"],
  inconclusive: ["?", "inconclusive"],
  skipped: ["–", "skipped"],
};

const sign = (verdict) => make(`b.${verdict}`, VERDICTS[verdict][0], { role: "img", ariaLabel: VERDICTS[verdict][1] });

// `verdict` is the worst among the rows of an outline.
function trialCell(id, verdict, trials) {
  if (!verdict) return make("td");
  const alike = trials.filter((trial) => trial.verdict === verdict);
  const rows = alike.length < trials.length && `in ${alike.length} of ${trials.length} rows`;
  const title = [`${id}: ${verdict}`, rows, alike[0].step && `at: ${alike[0].step}`].filter(Boolean).join(" ");
  return make(`td.${verdict}`, sign(verdict), { title });
}

// A scenario with no ID goes by its place. Such names are long and many, so they get the rows.
function trialsTable({ ids, saboteurs }) {
  const scenarios = ids.map((id) => ({ id, label: make("a", id, { href: addressOf(id), tabIndex: -1 }), title: scenarioNamed(id)?.name ?? id }));
  const breakers = saboteurs.map(({ name, breaks, trials }, number) => ({
    label: make("span", name),
    title: `Breaks: ${breaks}`,
    standing: standings[number],
    byScenario: grouped(trials, (trial) => trial.id),
  }));
  const cell = ({ standing, byScenario }, { id }) => trialCell(id, standing[id], byScenario.get(id));
  const turned = ids.some((id) => id.includes(":"));
  const [rows, columns] = turned ? [scenarios, breakers] : [breakers, scenarios];
  const heading = ({ label, title }, scope) => make("th", label, { scope, title });
  const row = (each) => make("tr", heading(each, "row"), columns.map((column) => (turned ? cell(column, each) : cell(each, column))));
  return make("table.trials", make("thead", make("tr", make("td"), columns.map((each) => heading(each, "col")))), make("tbody", rows.map(row)));
}

function catchesOf({ name, breaks, trials }) {
  const told = ({ id, verdict, step, message }) =>
    make("details", make("summary", sign(verdict), " ", make("code", id), ` ${step ?? VERDICTS[verdict][1]}`), make("pre", message ?? "The scenario passed."));
  const telling = trials.filter(({ message, verdict }) => message || verdict === "survived");
  return [make("h3", name, make("small", `breaks: ${breaks}`)), telling.map(told)];
}

function showSaboteurs(mutation) {
  const { gaps, ids, saboteurs } = mutation;
  const untried = standings.filter((standing) => !Object.values(standing).includes("caught")).length;
  if (gaps.length) byId("heading").append(make("span.pill.failed", counted(gaps.length, "gap")));
  else if (untried) byId("heading").append(make("span.pill.skipped", `${untried} not tried here`));
  const met = new Set(standings.flatMap(Object.values));
  const legend = Object.entries(VERDICTS).filter(([verdict]) => met.has(verdict));
  byId("matrix").before(
    make(
      "section",
      { id: "mutation" },
      gaps.length && make("pre.problem.failed", gaps.join("\n"), { role: "alert" }),
      make("h2", "Saboteurs ", make("small", `${saboteurs.length}, against ${counted(ids.length, "scenario")}`)),
      make("p.legend", legend.map(([verdict, [, meaning]]) => make("span", sign(verdict), ` ${meaning}`))),
      make("div.card.scrolls", { tabIndex: 0, role: "region", ariaLabel: "Saboteurs by scenario" }, trialsTable(mutation)),
      make("details.catches", make("summary", "Where each was caught"), make("div.card", saboteurs.map(catchesOf))),
      make("h2", "Without a saboteur ", make("small", `${countOf("passed")} of ${counted(run.scenarios.length, "scenario")} passed`)),
    ),
  );
}
