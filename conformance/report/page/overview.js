// The first screen: the verdict of the run and that of each backend. And the evidence at the end.

function showVerdict() {
  byId("verdict").className = run.outcome;
  const selection = run.selection.length > 60 ? "a selection of the cases" : run.selection;
  const extent = suiteBackends.length ? plural(held.length, "check") : run.networks.length === 1 && run.networks[0].extent;
  put("stamp", present([extent, selection, run.environment.date?.replace("T", " ").replace("Z", " UTC")]).join(" · "));
  const changes = distinct(checks.map((check) => check.change)).filter(Boolean);
  const compared = run.comparison && [
    h("li.tally", h("b", run.verdict), changes.map((change) => link(".chip", { change }, `Show each ${change}`))),
    run.comparison.map((remark) => h("li", remark)),
  ];
  put("notes", compared, run.notes.map((note) => h("li", note)));
}

function bar(counts) {
  const parts = counts.toReversed().map(([status, n]) => h(`i.${look(status).tone}`, { style: { "flex-grow": n } }));
  return h("span.bar", { "aria-hidden": "true" }, parts);
}

function showBackends() {
  const byBackend = groupBy(suiteChecks, (check) => check.backend);
  const rows = suiteBackends.map(({ name: backend, unavailable, outcome, profiles, verdict }) => {
    const counts = tally(byBackend.get(backend) ?? []);
    const statuses = counts.toReversed().map(([status, n]) => link("", { backend, status }, badge(status, `${whole(n)} ${look(status).words}`)));
    const ladder = profiles.map(([profile, status, words]) =>
      link("", { backend, profile, status: status === "fail" && WRONG }, badge(status, [profile, words].filter(Boolean).join(": "))),
    );
    return h(
      "div.backend",
      h("div.who", link(".name", { backend }, backend), h("span.outcome", badge(...outcome))),
      h("div", bar(counts), h("p.tally.statuses", statuses)),
      h(
        "div",
        h("p.tally.profiles", { title: "The profiles that it meets" }, ladder),
        unavailable && h("p.unavailable", h("b", "⊘ Cannot run: "), unavailable),
        h("p.quiet", verdict.join(" ")),
      ),
    );
  });
  put("backends", rows);
  byId("backends").hidden = !rows.length;
  moveWithArrows(byId("backends"), ".backend");
}

function showEvidence() {
  const passes = groupBy(held.filter((check) => check.share !== null), (check) => check.backend);
  const rows = run.backends.map(({ name, precision, device, versions, unavailable }) => {
    const closest = passes.get(name)?.reduce((a, b) => (b.share > a.share ? b : a));
    const used = closest && link("", viewOf(closest), shareText(closest.share));
    const cells = [precision, device, Object.entries(versions).map((pair) => pair.join(" ")).join(", "), used];
    const shown = unavailable && !closest ? h("td", { colspan: cells.length }, "cannot run") : cells.map((x) => h("td", x));
    return h("tr", h("th", { scope: "row" }, name), shown);
  });
  const overridden = distinct(held.filter((check) => check.override).map((check) => check.case)).length;
  const tolerance = [
    "Shapes, NaN and infinities match exactly. What else is allowed follows the backend's precision, ",
    "the size of the values and the length of the sums. ",
    overridden ? link("", { q: OVERRIDE }, `Overridden in ${plural(overridden, "case")}.`) : "No case overrides it.",
  ];
  put(
    "evidence",
    heading("Evidence"),
    h("div.scroll", h("table.plain", headRow(["Backend", "Precision", "Device", "Versions", "Closest pass"]), h("tbody", rows))),
    facts([
      ["Caffe", run.revision],
      ["Cases' hash", run.casesHash],
      ["Selection", run.selection],
      ...Object.entries(run.environment),
      ["Duration", run.seconds && `${run.seconds} s`],
    ]),
    facts([["Tolerance", tolerance]]),
  );
}
