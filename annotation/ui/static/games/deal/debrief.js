function dealDebrief({ view, debrief }) {
  const { path, parties } = debrief;
  const me = view.brief.party;
  const header = ["Option", ...parties.map(({ brief }) => brief.party)];
  const points = view.issues.flatMap(({ options }, n) =>
    options.map((words, option) => [`${LETTERS[n]}${option + 1}: ${words}`, ...parties.map(({ brief }) => String(brief.scores[n][option]))]));
  const totals = [
    ["Threshold", ...parties.map(({ brief }) => String(brief.threshold))],
    ["The final proposal", ...parties.map(({ score }) => String(score ?? "none"))],
  ].map((row) => row.map((cell) => h("strong", null, cell)));
  const steps = path.map(({ said, point }) =>
    [`${said.number}. ${said.party === me ? "You" : said.party}`, said.deal ?? "none", ...(point ? [String(point.own), point.others.toFixed(0), point.passes ? "Yes" : "No"] : ["", "", ""])]);
  return [
    lessons(debrief.lessons),
    h("section", { "aria-label": "The path of the proposals" },
      h("h2", null, "The path of the proposals"),
      thePath(view, debrief),
      h("details", null, h("summary", null, "Every proposal, as a table"), table("Every proposal", ["Turn", "Deal", "You", "The others", "Would pass"], steps))),
    h("section", { "aria-label": "Every party's points" }, h("h2", null, "Every party's points"), table("Points", header, [...totals, ...points])),
  ];
}

function thePath(view, { path, frontier, passing }) {
  const at = ({ own, others }) => [own, others];
  const steps = path.filter(({ point }) => point);
  const mine = steps.filter(({ said }) => said.party === view.brief.party);
  const all = [...frontier, ...passing, ...steps.map(({ point }) => point)];
  const across = axisFor("Your score", [view.brief.threshold, ...all.map(({ own }) => own)]);
  const up = axisFor("The other parties' mean score", all.map(({ others }) => others));
  const tip = ({ said }) => `Turn ${said.number}, ${said.party}: ${said.deal}`;
  const key = "Blue: your proposals, numbered in order (a repeat hides the earlier one). Orange rings: the others'. Green dots: deals that would pass. "
    + "Black line: the Pareto frontier, where you can gain only if the others, on average, lose. Dashed: your threshold.";
  return plot("The proposals against the Pareto frontier", across, up, ({ line, dot, label }) => [
    line([[view.brief.threshold, up.from], [view.brief.threshold, up.to]], "limit"),
    passing.map((point) => dot(at(point), "passing", 2.2, point.deal)),
    line(frontier.map(at), "frontier"),
    line(steps.map(({ point }) => at(point)), "trail"),
    steps.filter((step) => !mine.includes(step)).map((step) => dot(at(step.point), "theirs", 3.5, tip(step))),
    line(mine.map(({ point }) => at(point)), "own"),
    mine.map((step, n) => [dot(at(step.point), "own", 8, tip(step)), label(at(step.point), n + 1, "inside")]),
  ], key);
}
