// A conversation: how often each check passed, and the transcript of each run.

const TONES = { passed: "passed", failed: "failed", "not reached": "not-run", skipped: "not-run" };
const toneOf = (outcome) => TONES[outcome] ?? "skipped";
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

function spent({ seconds, usage = {} }) {
  const { input_tokens: read, output_tokens: written = 0, cost_usd: cost } = usage;
  return [
    seconds !== undefined && duration(seconds),
    read !== undefined && `${NUMBERS.format(read)} tokens in, ${NUMBERS.format(written)} out`,
    cost !== undefined && `$${cost.toFixed(4)}`,
  ].filter(Boolean).join(" · ");
}

// A run that did not reach the check counts neither for it nor against it.
function passRate({ label, passes, reached, estimate }) {
  const heading = make("th", label, { scope: "row" });
  if (!reached) return make("tr.not-run", heading, make("td", "never reached", { colSpan: 2 }));
  const share = make("i");
  share.style.width = `${(100 * passes) / reached}%`;
  const interval = make("small", estimate, { title: "The rate, and its 95% confidence interval" });
  return make(
    `tr.${passes === reached ? "passed" : "failed"}`,
    heading,
    make("td", make("span.rate", share)),
    make("td", `${passes}/${reached}`, reached > 1 && interval),
  );
}

function toolCall(call) {
  const state = call.pending ? make("b.skipped", "pending") : !call.ok && make("b.failed", "failed");
  return make(
    "details.call",
    make("summary", make("code", call.tool), state, make("small", JSON.stringify(call.input))),
    make("small", "Input"),
    make("pre", asText(call.input)),
    make("small", "Output"),
    make("pre", call.output === null ? "(none)" : asText(call.output)),
  );
}

// A judge's reason is shown whatever its verdict.
const finding = ({ status, found, model_labelled: byModel }) => (status !== "passed" || byModel) && found;

const TRANSCRIBERS = {
  turn: (turn, agent) => [
    make("div.said", make("small", "You"), make("p", turn.said)),
    turn.calls.map(toolCall),
    make("div.answer", make("small", `${agent} · ${spent(turn)}`), make("p", turn.answer || "(no answer)")),
  ],
  command: (command) =>
    make(
      "details.call",
      make("summary", make("code", `$ ${command.command}`), make("small", `${command.clean_up ? "clean-up · " : ""}exit ${command.exit_code}`)),
      make("pre", command.output || "(no output)"),
    ),
  check: (check) =>
    make(
      "p.check",
      make(`b.${toneOf(check.status)}`, check.status),
      make("span", check.label, finding(check) && make("small", `${check.model_labelled ? "reason" : "found"}: ${check.found}`)),
    ),
  condition: (condition) =>
    make("p.check", make("b.not-run", condition.met ? "met" : "not met"), make("span", condition.label, finding(condition) && make("small", `found: ${condition.found}`))),
  aside: (aside) =>
    make(
      "details.call",
      make("summary", make("code", aside.agent), make("small", `as the ${aside.role} · ${spent(aside)}`)),
      make("small", "Asked"),
      make("pre", aside.said),
      make("small", "Answered"),
      make("pre", aside.answer || "(no answer)"),
    ),
  problem: ({ source, message, output }) =>
    make("div.breakdown.skipped", make("p", make("b.skipped", source), ` ${message}`), output && make("pre", output)),
};

function conversationPart({ agent, checks, runs, summary, usage }) {
  const first = runs.find((each) => each.outcome !== "passed") ?? runs[0];
  const transcript = (each) =>
    make(
      "details.transcript",
      { open: each === first },
      make("summary", `Run ${each.number} `, make(`b.${toneOf(each.outcome)}`, each.outcome), " ", make("small", spent(each))),
      each.events.map((event) => TRANSCRIBERS[event.type](event, agent)),
    );
  return make(
    "div.conversation",
    make("h3", `Conversation with ${agent}`, make("small", [summary, spent({ usage })].filter(Boolean).join(" · "))),
    make("table.rates", { ariaLabel: "How often each check passed" }, checks.map(passRate)),
    runs.map(transcript),
  );
}

// All of a conversation's own words that its part shows.
function conversationTexts({ agent, runs }) {
  const callTexts = (call) => [call.tool, asText(call.input), call.output !== null && asText(call.output)];
  const eventTexts = (event) => [
    [event.said, event.calls?.map(callTexts), event.answer, event.command, event.message, event.output],
    [event.label, finding(event)],
  ];
  return [agent, runs.map((each) => each.events.map(eventTexts))];
}
