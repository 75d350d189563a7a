// A whole model: the error after each layer, as a chart and as a table.

const CHART = { height: 230, left: 46, right: 14, top: 24, bottom: 24 };

function stepView(network, step) {
  const own = step.case && checks.find((check) => check.case === step.case && check.backend === network.backend);
  return own && { backend: own.backend, case: own.case, open: keyOf(own) };
}

/** A logarithmic scale. An error of 0 lies on a line below it, and one without a finite measure on its top. */
function errorScale(steps) {
  const powers = steps.flatMap((step) => [step.error, step.allowed]).filter((x) => x > 0).map(Math.log10);
  const high = Math.ceil(powers.reduce((a, b) => Math.max(a, b), powers[0] ?? 0) + 0.01);
  const low = Math.floor(powers.reduce((a, b) => Math.min(a, b), high - 4));
  const stride = Math.ceil((high - low) / 7);
  const [floor, span] = [CHART.height - CHART.bottom, CHART.height - CHART.bottom - CHART.top - 20];
  const y = (x) => (x === null ? CHART.top : x > 0 ? CHART.top + (span * (high - Math.log10(x))) / (high - low) : floor);
  const ticks = [["0", floor]];
  for (let power = high; power >= low; power -= stride) ticks.push([power ? `1e${power}` : "1", y(10 ** power)]);
  return { y, ticks };
}

function errorChart(network, width) {
  const { steps, guilty } = network;
  const { y, ticks } = errorScale(steps);
  const pitch = (width - CHART.left - CHART.right) / steps.length;
  const x = (i) => CHART.left + pitch * (i + 0.5);
  const line = (name, key) => {
    const points = steps.flatMap((step, i) => (step[key] === null ? [] : [`${x(i)},${y(step[key])}`]));
    return svg(name, { points: points.join(" ") });
  };
  const grid = ticks.map(([text, at]) => [
    svg("line.rule", { x1: CHART.left, x2: width - CHART.right, y1: at, y2: at }),
    svg("text", { x: CHART.left - 6, y: at + 4, "text-anchor": "end" }, text),
  ]);
  const every = Math.ceil(130 / pitch);
  const names = steps.map(
    (step, i) =>
      i % every === Math.floor(every / 2) &&
      x(i) < width - 55 &&
      svg("text", { x: x(i), y: CHART.height - 4, "text-anchor": "middle" }, step.layer.replace(/(.{17})..+/su, "$1…")),
  );
  const marks = steps.map((step, i) => {
    const differs = wentWrong(step.status) || step.status === "downstream";
    if (step.error === null && !differs) return null;
    const r = i === guilty ? 6 : Math.max(2, Math.min(4, pitch / 2.5));
    const [cx, cy] = [x(i), y(step.error)];
    const title = svg("title", `${step.layer} (${step.type}): ${step.status}, error ${brief(step.error)}`);
    const mark = differs
      ? svg(`path.mark.${look(step.status).tone}`, { d: `M${cx} ${cy - r * 1.3}l${r * 1.2} ${r * 2.1}h${-r * 2.4}z` }, title)
      : svg(`circle.mark.${look(step.status).tone}`, { cx, cy, r }, title);
    const view = differs && stepView(network, step);
    return view ? svg("a", { href: address(view), "data-view": "", tabindex: -1 }, mark) : mark;
  });
  const anchor = guilty > steps.length * 0.75 ? "end" : guilty < steps.length * 0.25 ? "start" : "middle";
  const blame = guilty !== null && [
    svg("line.blame", { x1: x(guilty), x2: x(guilty), y1: 16, y2: CHART.height - CHART.bottom }),
    svg("text.blame", { x: x(guilty), y: 11, "text-anchor": anchor }, steps[guilty].layer),
  ];
  const label = "The error after each layer. The table holds the same numbers.";
  const attributes = { viewBox: `0 0 ${width} ${CHART.height}`, role: "img", "aria-label": label };
  return svg("svg", attributes, grid, names, blame, line("polyline.allowed", "allowed"), line("polyline.error", "error"), marks);
}

function stepTable(network) {
  const matched = network.steps.some((step) => step.matched);
  const rows = network.steps.map((step, i) => {
    const view = step.status !== "pass" && stepView(network, step);
    const cells = [step.type, step.blob, ...(matched ? [step.matched] : []), brief(step.error), brief(step.allowed)];
    return h(
      i === network.guilty ? "tr.guilty" : "tr",
      h("td.quiet", i + 1),
      h("th", { scope: "row" }, view ? link("", view, step.layer) : step.layer),
      cells.map((cell) => h("td", cell)),
      h("td", badge(step.status, i === network.guilty ? `${step.status}, the first` : step.status)),
    );
  });
  const head = ["", "Layer", "Type", "Blob", ...(matched ? ["Compared with"] : []), "Error", "Allowed", "Status"];
  return h("div.scroll", { tabindex: 0 }, h("table.plain", headRow(head), h("tbody", rows)));
}

function showNetwork(network) {
  const step = network.steps[network.guilty];
  const view = step && stepView(network, step);
  const blame =
    step &&
    h(
      "p.guilt",
      "The first guilty layer is ",
      view ? link(".name", view, step.layer) : h("b.name", step.layer),
      ` (${step.type})`,
      step.error === null || step.allowed === null ? "." : `: its error is ${brief(step.error)}, and ${brief(step.allowed)} is allowed.`,
    );
  const chart = h("div.chart");
  const inShares = network.steps.every(({ allowed }) => allowed === 1 || allowed === null);
  const legend = h(
    "p.legend",
    h("span", `The error ${inShares ? "in tolerances" : "relative to the blob's values"}, on a log scale:`),
    h("span.good", "● passes"),
    h("span.bad", "▲ differs"),
    network.steps.some(({ status }) => status === "downstream") && h("span.known", "▲ differs after a guilty layer"),
    h("span", "╌╌ allowed"),
  );
  const table = stepTable(network);
  const title = heading(network.name, `${plural(network.steps.length, "step")} on ${network.backend}`);
  byId("networks").append(h("section.panel.network", title, blame, chart, legend, table));
  new ResizeObserver(() => chart.replaceChildren(errorChart(network, Math.max(chart.clientWidth, 280)))).observe(chart);
  table.scrollTop = (table.querySelector(".guilty")?.offsetTop ?? 0) - table.clientHeight / 2;
}
