// What a check opens to.

const NO_CAUSE = "No cause was shown: what is given here was observed, and is no explanation.";

function command(text) {
  const code = h("code", text);
  const copy = async ({ currentTarget: button }) => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // The browser keeps its clipboard from this page.
    }
  };
  return h("div.command", code, h("button", { type: "button", click: copy, "aria-live": "polite" }, "Copy"));
}

function otherBackends(check) {
  // Two models may each have a layer of one name, so only the cases of a suite are known to be the same.
  const others = (suiteChecks.includes(check) ? suiteChecks : []).filter((c) => c.case === check.case && c.check === check.check && c.backend !== check.backend);
  const links = others.map((other) =>
    link("", viewOf(other), { title: other.status }, badge(other.status, other.backend)),
  );
  return links.length > 0 && h("span.tally", links);
}

function casePart(info) {
  const prototxt = info.prototxt.trimEnd().replace(/^/gm, "  ");
  const inputs = info.inputs.length > 0 && part("Inputs", h("div.beside", info.inputs.map(excerptTable)));
  return h("div.case", part("Layer", h("pre", `layer {\n${prototxt}\n}`)), inputs);
}

/** A cause is a mistake that gives the port's own values. What was merely seen is set apart from it. */
function diagnosis(check, observations) {
  const group = groupOfRule.get(check.rule);
  const causes = present([check.cause]);
  const isWrongAnswer = check.check !== "reject" && [check.status, check.observed].includes("fail");
  return [
    group && h("div.rule.shown", ruleText(group, causes)),
    !group && check.cause && h("div.rule.shown", labelled("Cause", `${check.cause}.`)),
    (observations.length > 0 || (isWrongAnswer && !check.cause)) &&
      h("div.rule.seen", observations.map((words) => labelled("Seen", words)), !check.cause && h("p.quiet", NO_CAUSE)),
  ];
}

function checkBody(check) {
  const { omitted, info, output, message, mismatches = [], observations = [], caffes_answer: answer } = detailsOf(check);
  // The lines of the message that are about a mismatch are shown by its part.
  const lines = (message ?? check.headline).split("\n");
  const unsaid = lines.filter((line) => !mismatches.some(({ tensor }) => line.startsWith(`${tensor}: `))).join("\n");
  const about = facts([
    ["Profile", check.profile],
    ["Why this case", info?.why],
    ["Now", check.status === "absent" && "This run does not hold the check."],
    ["Before", check.before && badge(check.before)],
    ["Expected to fail", check.reason && `${check.reason}${check.observed && ` (${check.observed})`}`],
    ["Expected answer from", check.origin],
    ["Largest error", check.share !== null && shareText(check.share)],
    ["Tolerance override", check.override],
    ["Phase", info?.phase],
    ["Defined at", info?.place],
    ["Other backends", otherBackends(check)],
  ]);
  const apology = "To stay small, this page leaves out the tensors of this check. They are in results.json, and in the report of a rerun.";
  return h(
    "div.body",
    diagnosis(check, observations),
    unsaid && h("pre.message", unsaid),
    about,
    omitted && h("p.quiet", apology),
    mismatches.map(mismatchPart),
    answer && part("Caffe's answer", h("div.beside", answer.map(excerptTable))),
    output && part("The backend printed", h("pre", output)),
    info && check.status !== "pass" && casePart(info),
    check.rerun && part("Run it again", command(check.rerun)),
  );
}
