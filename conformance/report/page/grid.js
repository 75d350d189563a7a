// The grid of layers by backends. Where it lacks room, a backend's three checks wrap, and so do their headings.

/** It counts each status that went wrong by itself, or else the worst one. */
function gridCell(view, some) {
  if (!some) return h("span.cell.quiet", { title: "no such checks" }, "·");
  const counts = tally(some);
  const wrong = counts.filter(([status]) => wentWrong(status));
  const shown = wrong.length ? wrong : counts.slice(0, 1);
  const numbers = shown.map(([status, n]) => h(`span.${look(status).tone}`, `${look(status).sign}\u202f${n}`));
  const total = shown.length === 1 && counts.length > 1 && h("small", `/${some.length}`);
  const words = counts.map(([status, n]) => `${whole(n)} ${look(status).words}`).join(", ");
  const title = `${view.layer} ${view.check} on ${view.backend}: ${words}`;
  const [commonest] = shown.reduce((a, b) => (b[1] > a[1] ? b : a));
  return link(`.cell.${look(commonest).tone}`, view, { title, "aria-label": title }, numbers, total, counts.length > 1 && bar(counts));
}

function showGrid() {
  const backends = distinct(suiteChecks.map((check) => check.backend));
  backends.sort((a, b) => run.backends.findIndex(({ name }) => name === a) - run.backends.findIndex(({ name }) => name === b));
  const kinds = CHECKS.filter((kind) => suiteChecks.some((check) => check.check === kind));
  const trouble = (some) => new Set(some.filter((check) => wentWrong(check.status)).map((check) => check.backend)).size;
  const layers = [...groupBy(suiteChecks, (check) => check.layer)]
    .map(([layer, some]) => ({ layer, some, trouble: trouble(some) }))
    .sort((a, b) => b.trouble - a.trouble || alphabetical(a.layer, b.layer));
  const rows = layers.map(({ layer, some }) => {
    const cells = groupBy(some, (check) => `${check.check} ${check.backend}`);
    const column = (backend) => kinds.map((check) => gridCell({ backend, layer, check }, cells.get(`${check} ${backend}`)));
    return h("tr", h("th", { scope: "row" }, link("", { layer }, layer || "–")), backends.map((backend) => h("td", h("div.kinds", column(backend)))));
  });
  const names = backends.map((name) => h("th", { scope: "col" }, name, h("div.kinds", kinds.map((kind) => h("span.quiet", kind)))));
  const body = h("tbody", rows);
  const legend = tally(suiteChecks).toReversed().map(([status]) => badge(status, look(status).words));
  put(
    "grid",
    heading("Layers", `${whole(layers.length)}${layers[0]?.trouble ? ", those that go wrong first" : ""}`),
    h("div.scroll", h("table.grid", h("thead", h("tr", h("td"), names)), body)),
    h("p.legend", h("span", "A cell counts what went wrong, or else its worst status:"), legend),
  );
  byId("grid").style.setProperty("--backends", backends.length);
  byId("grid").style.setProperty("--kinds", kinds.length);
  byId("grid").hidden = !layers.length;
  moveWithArrows(body, "tr");
}
