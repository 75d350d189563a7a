// What a check opens to.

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
  const others = checks.filter((c) => c.case === check.case && c.check === check.check && c.backend !== check.backend);
  const links = others.map((other) =>
    link("", { case: other.case, open: keyOf(other) }, { title: other.status }, badge(other.status, other.backend)),
  );
  return links.length > 0 && h("span.tally", links);
}

function casePart(info) {
  const prototxt = info.prototxt.trimEnd().replace(/^/gm, "  ");
  const inputs = info.inputs.length > 0 && part("Inputs", h("div.beside", info.inputs.map(inputTable)));
  return h("div.case", part("Layer", h("pre", `layer {\n${prototxt}\n}`)), inputs);
}

function checkBody(check) {
  const { omitted, info, output, message, mismatches = [], observations = [] } = detailsOf(check);
  const cause = causeOfRule.get(check.rule);
  // The lines of the message that are about a mismatch are shown by its part.
  const lines = (message ?? check.headline).split("\n");
  const unsaid = lines.filter((line) => !mismatches.some(({ tensor }) => line.startsWith(`${tensor}: `))).join("\n");
  const about = facts([
    ["Asked again", observations.join(" ")],
    ["Why this case", info?.why],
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
    cause && h("div.cause", causeText(cause, present([check.cause]))),
    unsaid && h("pre.message", unsaid),
    about,
    omitted && h("p.quiet", apology),
    mismatches.map(mismatchPart),
    output && part("The backend printed", h("pre", output)),
    info && check.status !== "pass" && casePart(info),
    check.rerun && part("Run it again", command(check.rerun)),
  );
}
