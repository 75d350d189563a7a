// A whole model or a training run: its faults, and the error of each layer or update as a chart and as a table.

const CHART = { height: 230, left: 46, right: 14, top: 24, bottom: 24 };

const checksOfCase = groupBy(run.networks.length ? held : [], (check) => `${check.backend}:${check.case}`);
const stepName = (step, i) => (step.iteration === null ? step.layer : `step ${i + 1}`);

function stepView(network, step) {
  const [own] = checksOfCase.get(`${network.backend}:${step.case}`) ?? [];
  return own && viewOf(own);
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
    svg("line.tick", { x1: CHART.left, x2: width - CHART.right, y1: at, y2: at }),
    svg("text", { x: CHART.left - 6, y: at + 4, "text-anchor": "end" }, text),
  ]);
  const every = Math.ceil(130 / pitch);
  const names = steps.map(
    (step, i) =>
      i % every === Math.floor(every / 2) &&
      x(i) < width - 55 &&
      svg("text", { x: x(i), y: CHART.height - 4, "text-anchor": "middle" }, stepName(step, i).replace(/(.{17})..+/su, "$1…")),
  );
  const marks = steps.map((step, i) => {
    const differs = wentWrong(step.status) || step.status === "downstream";
    if (step.error === null && (!differs || step.allowed === null)) return null;
    const r = i === guilty ? 6 : Math.max(2, Math.min(4, pitch / 2.5));
    const [cx, cy] = [x(i), y(step.error)];
    const title = svg("title", `${stepName(step, i)} (${step.type}): ${step.status}, error ${brief(step.error)}`);
    const mark = differs
      ? svg(`path.mark.${look(step.status).tone}`, { d: `M${cx} ${cy - r * 1.3}l${r * 1.2} ${r * 2.1}h${-r * 2.4}z` }, title)
      : svg(`circle.mark.${look(step.status).tone}`, { cx, cy, r }, title);
    const view = differs && stepView(network, step);
    return view ? svg("a", { href: address(view), "data-view": "", tabindex: -1 }, mark) : mark;
  });
  const anchor = guilty > steps.length * 0.75 ? "end" : guilty < steps.length * 0.25 ? "start" : "middle";
  const blame = guilty !== null && [
    svg("line.blame", { x1: x(guilty), x2: x(guilty), y1: 16, y2: CHART.height - CHART.bottom }),
    svg("text.blame", { x: x(guilty), y: 11, "text-anchor": anchor }, stepName(steps[guilty], guilty)),
  ];
  const label = "The error at each step. The table holds the same numbers.";
  const attributes = { viewBox: `0 0 ${width} ${CHART.height}`, role: "img", "aria-label": label };
  return svg("svg", attributes, grid, names, blame, line("polyline.allowed", "allowed"), line("polyline.error", "error"), marks);
}

function stepTable(network) {
  const optional = (title, cell) => network.steps.some((step) => cell(step) !== null) && [title, cell];
  const columns = [
    ["Status", (step) => badge(step.status, look(step.status).words)],
    optional("Iteration", (step) => step.iteration),
    ["Error", (step) => brief(step.error)],
    ["Allowed", (step) => brief(step.allowed)],
    ["Type", (step) => step.type],
    ["Blob", (step) => step.blob],
    optional("Compared with", (step) => step.matched),
    optional("Signal to noise, dB", (step) => step.snr),
    optional("Clipped", (step) => step.clipped && `${brief(100 * step.clipped)}%`),
  ].filter(Boolean);
  const rows = network.steps.map((step, i) => {
    const view = step.status !== "pass" && stepView(network, step);
    return h(
      i === network.guilty ? "tr.guilty" : "tr",
      h("td.quiet", i + 1),
      h("th", { scope: "row" }, view ? link("", view, step.layer) : step.layer),
      columns.map(([, cell]) => h("td", cell(step))),
    );
  });
  const body = h("tbody", rows);
  moveWithArrows(body, "tr");
  return h("div.scroll", { tabindex: 0 }, h("table.plain", headRow(["", "Layer", ...columns.map(([title]) => title)]), body));
}

function faultCard({ position, lines: [title, ...lines], seen }) {
  const check = checks[position];
  const paragraphs = lines.map((line) => {
    const [, label, words] = line.match(/^(Cause|Seen|In the port): (.*)/s) ?? [];
    return label ? labelled(label, words) : h("p", line);
  });
  const fix = groupOfRule.get(check.rule)?.fix;
  return h("article.rule.fault", h("p.title", link("", viewOf(check), title)), paragraphs, fix && labelled("Fix", fix), seen && labelled("Seen", seen));
}

function chartLegend({ steps }) {
  const inShares = steps.every(({ allowed }) => allowed === 1 || allowed === null);
  return h(
    "p.legend",
    h("span", `The error of the worst value, ${inShares ? "in tolerances" : "divided by the largest value of its blob"}, on a log scale:`),
    h("span.good", "● passes"),
    h("span.bad", "▲ differs"),
    steps.some(({ status }) => status === "downstream") && h("span.known", "▲ differs downstream"),
    steps.some(({ status }) => look(status).tone === "broken") && h("span.broken", "▲ gave no answer"),
    steps.some(({ error, allowed, status }) => error === null && allowed !== null && wentWrong(status)) && h("span", "At the very top: no finite error."),
    h("span", "╌╌ allowed"),
  );
}

function showNetwork(network) {
  const { outcome, precision, gaps } = run.backends.find(({ name }) => name === network.backend) ?? {};
  const title = heading(network.solver ?? network.name, `${network.extent} on ${network.backend}`);
  if (outcome) title.append(badge(...outcome));
  const about = facts([
    ["Precision", precision],
    ["Compared at", network.sizes.join("; ")],
    ["Asked for and not checked", gaps?.join("; ")],
    ["Not checked", network.unchecked.join("; ")],
  ]);
  const faults = h("div.faults", network.faults.map(faultCard));
  moveWithArrows(faults, "article");
  const panel = byId("networks").appendChild(h("section.panel.network", title, about, faults));
  if (!network.steps.length) return;
  const [chart, table] = [h("div.chart", { style: { height: `${CHART.height}px` } }), stepTable(network)];
  panel.append(chart, chartLegend(network), table);
  new ResizeObserver(() => chart.replaceChildren(errorChart(network, Math.max(chart.clientWidth, 280)))).observe(chart);
  table.scrollTop = (table.querySelector(".guilty")?.offsetTop ?? 0) - table.clientHeight / 2;
}
