// The first screen: the verdict, a bar for each backend, the grid and the broken rules. And the evidence at the end.

const ROOMY = 4; // With more backends, a cell of the grid has no room for its total.

function showVerdict() {
  byId("verdict").className = run.outcome;
  const selection = run.selection.length > 60 ? "a selection of the cases" : run.selection;
  const stamp = [plural(held.length, "check"), selection, run.environment.date?.replace("T", " ").replace("Z", " UTC")];
  put("stamp", present(stamp).join(" · "));
  const changes = distinct(checks.map((check) => check.change)).filter(Boolean);
  const compared =
    run.comparison &&
    h(
      `li.comparison.${!run.comparison.good ? "bad" : changes.includes("new failure") ? "known" : "good"}`,
      h("b", run.comparison.verdict),
      changes.map((change) => link(".chip", { change }, `Show each ${change}`)),
    );
  put("notes", compared, run.notes.map((note) => h("li", note)));
}

function bar(counts) {
  const parts = counts.toReversed().map(([status, n]) => h(`i.${look(status).tone}`, { style: { flexGrow: n } }));
  return h("span.bar", { "aria-hidden": "true" }, parts);
}

function showBackends() {
  const byBackend = groupBy(held, (check) => check.backend);
  const rows = run.backends.map(({ name, unavailable, verdict }) => {
    const counts = tally(byBackend.get(name) ?? []);
    const links = counts
      .toReversed()
      .map(([status, n]) => link("", { backend: name, status }, badge(status, `${whole(n)} ${look(status).words}`)));
    const warnings = [
      unavailable && h("span.unavailable", h("b", "⊘ Cannot run: "), unavailable),
      run.passedNothing.includes(name) && h("span.badge.bad", "✕ computed nothing correctly"),
    ];
    const said = verdict.length > 0 && h("span.said", verdict.join(" "));
    return h("div.backend", link(".name", { backend: name }, name), bar(counts), h("span.tally", links, warnings, said));
  });
  put("backends", rows);
}

function gridCell(view, some, roomy, first) {
  const name = first ? "td.first" : "td";
  if (!some) return h(name, h("span.quiet", { title: "no such checks" }, "·"));
  const counts = tally(some);
  const [[status, alike]] = counts;
  const n = wentWrong(status) ? some.filter((check) => wentWrong(check.status)).length : alike;
  const words = counts.map(([status, n]) => `${whole(n)} ${look(status).words}`).join(", ");
  const title = `${view.layer} ${view.check} on ${view.backend}: ${words}`;
  const total = roomy && n < some.length && h("small", `/${some.length}`);
  const attributes = { title, "aria-label": title, tabindex: -1 };
  const mixed = counts.length > 1 && bar(counts);
  return h(name, link(`.cell.${look(status).tone}`, view, attributes, `${look(status).sign}\u202f${n}`, total, mixed));
}

/** The grid is one stop for the tab key, and the arrows move within it. */
function moveInGrid(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const from = event.target.closest("td, th");
  let [row, column] = [from.parentElement.sectionRowIndex, from.cellIndex];
  for (let cell = from; cell; ) {
    cell = event.currentTarget.rows[(row += step[0])]?.cells[(column += step[1])];
    const target = cell?.querySelector("a");
    if (!target) continue;
    [event.target.tabIndex, target.tabIndex] = [-1, 0];
    return target.focus();
  }
}

function showGrid() {
  const backends = run.backends.map(({ name }) => name).filter((name) => held.some((c) => c.backend === name));
  const kinds = CHECKS.filter((kind) => held.some((check) => check.check === kind));
  const roomy = backends.length <= ROOMY;
  const trouble = (some) => new Set(some.filter((check) => wentWrong(check.status)).map((check) => check.backend)).size;
  const layers = [...groupBy(held, (check) => check.layer)]
    .map(([layer, some]) => ({ layer, some, trouble: trouble(some) }))
    .sort((a, b) => b.trouble - a.trouble || alphabetical(a.layer, b.layer));
  const rows = layers.map(({ layer, some }) => {
    const cells = groupBy(some, (check) => `${check.check} ${check.backend}`);
    return h(
      "tr",
      h("th", { scope: "row" }, link("", { layer }, { tabindex: -1, title: layer }, layer || "–")),
      backends.map((backend) =>
        kinds.map((check, i) => gridCell({ backend, layer, check }, cells.get(`${check} ${backend}`), roomy, i === 0)),
      ),
    );
  });
  const short = { forward: "fwd", backward: "bwd", reject: "rej" };
  const names = backends.map((name) => h("th.first", { colspan: kinds.length, scope: "colgroup", title: name }, name));
  const kindHeads = () =>
    kinds.map((kind, i) => h(i ? "th" : "th.first", { scope: "col", title: kind }, roomy ? kind : short[kind]));
  const head = h("thead", h("tr", h("td"), names), h("tr.kinds", h("td"), backends.map(kindHeads)));
  const body = h("tbody", { keydown: moveInGrid }, rows);
  body.querySelector("a")?.setAttribute("tabindex", 0);
  const legend = tally(held).toReversed().map(([status]) => badge(status, look(status).words));
  put(
    "grid",
    heading("Layers", `${whole(layers.length)}${layers[0]?.trouble ? ", those that go wrong first" : ""}`),
    h("div.scroll", h(roomy ? "table.grid" : "table.grid.dense", head, body)),
    h("p.legend", h("span", "The worst of each cell:"), legend),
  );
  byId("grid").hidden = !layers.length;
}

const ADVICE = new Map([
  ["crash", "The backend's process died or left."],
  ["timeout", "The backend gave no answer in time."],
  ["error", "The backend raised an exception or returned something that is no answer."],
  ["fail", "The answer is wrong, and no rule was shown to explain it."],
  ["xfail", "Listed as expected to fail, and no rule accounts for it."],
  ["xpass", "Listed as expected to fail, but it passes. Remove the entry."],
]);

function causeText(cause, causes = cause.causes) {
  const source = cause.url && h("a.source", { href: cause.url, target: "_blank" }, `${cause.url.split("/").pop()} ↗`);
  const title = cause.rule ? link(".name", { rule: cause.rule }, cause.rule) : badge(cause.status);
  return [
    h("p.title", title, cause.level && h("span.level", cause.level), source),
    causes.map((words) => h("p.fix", h("b", "Cause "), `${words}.`)),
    h("p", cause.rule ? cause.says : ADVICE.get(cause.status)),
    cause.fix && h("p.fix", h("b", "Fix "), cause.fix),
  ];
}

function showCauses() {
  const clearest = groupBy(checks.filter((check) => check.status !== "pass"), (c) => `${c.rule || c.status} ${c.backend}`);
  const cards = run.causes.map((cause) => {
    const chips = cause.failures.map(([backend, n]) => {
      const [first] = clearest.get(`${cause.rule || cause.status} ${backend}`);
      const view = { backend, rule: cause.rule || NO_RULE, status: cause.status, open: keyOf(first) };
      const title = `${plural(n, "check")} on ${backend}; opens the clearest`;
      const status = cause.rule && first.status !== "xfail" ? "fail" : first.status;
      return link("", view, { title }, badge(status, `${backend} · ${whole(n)}`));
    });
    return h("article.cause", causeText(cause), h("p.tally", chips));
  });
  const rules = run.causes.filter((cause) => cause.rule);
  const kinds = groupBy(rules, (cause) => (cause.expected ? "expected" : cause.level));
  const note = [...kinds].map(([kind, some]) => `${whole(some.length)} ${kind}`);
  put("causes", rules.length ? heading("Broken rules", note.join(", ")) : heading("Failures"), h("div.scroll", cards));
  if (!cards.length) byId("causes").replaceWith(byId("evidence")); // It is what a reviewer of a green run asks for.
}

function showEvidence() {
  const passes = groupBy(held.filter((check) => check.share !== null), (check) => check.backend);
  const rows = run.backends.map(({ name, precision, device, versions, unavailable }) => {
    const closest = passes.get(name)?.reduce((a, b) => (b.share > a.share ? b : a));
    const used = closest && link("", { case: closest.case, open: keyOf(closest) }, shareText(closest.share));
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
