// After `crewspec mutate`: which scenario caught which saboteur.

const VERDICTS = {
  caught: ["●", "caught it"],
  spared: ["○", "still passes"],
  survived: ["✕", "should have caught it"],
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

function trialsTable({ ids, saboteurs }) {
  const column = (id) => make("th", { scope: "col" }, make("a", id, { href: addressOf(id), tabIndex: -1 }));
  const row = ({ name, breaks, trials }, number) => {
    const byScenario = grouped(trials, (trial) => trial.id);
    const cells = ids.map((id) => trialCell(id, standings[number][id], byScenario.get(id)));
    return make("tr", make("th", name, { scope: "row", title: `Breaks: ${breaks}` }), cells);
  };
  return make("table.trials", make("thead", make("tr", make("td"), ids.map(column))), make("tbody", saboteurs.map(row)));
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
