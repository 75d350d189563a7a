// Tensors: their values, and where and by how much a large one differs.

const MOST_COLUMNS = 8;

function unravel(flat, shape) {
  const index = [];
  for (const length of shape.toReversed()) {
    index.unshift(flat % length);
    flat = Math.floor(flat / length);
  }
  return index;
}

/** Consecutive values, a row of the tensor to a row of the table if it fits, each under the index of its first value. */
function valueTable(caption, values, shape, start = 0, differs = [], worst = "") {
  const axis = shape.findLastIndex((length) => length > 1);
  const [width, height] = [shape[axis] ?? 1, shape[axis - 1] ?? 1];
  const columns = width <= MOST_COLUMNS ? width : ([6, 5, 4].find((n) => width % n === 0) ?? 6);
  const rows = [];
  values.forEach((value, i) => {
    const column = ((start + i) % width) % columns;
    if (!i || !column) {
      const label = h("th", { scope: "row" }, list(unravel(start + i - column, shape)));
      const startsPlane = i > 0 && height > 1 && (start + i) % (width * height) === 0;
      rows.push(h(startsPlane ? "tr.plane" : "tr", label, Array.from({ length: column }, () => h("td"))));
    }
    const index = list(unravel(start + i, shape));
    const shown = differs.includes(i) ? h(index === worst ? "mark.worst" : "mark", String(value)) : String(value);
    rows.at(-1).append(h("td", { title: index }, shown));
  });
  return h("div.scroll", h("table.values", h("caption", caption), h("tbody", rows)));
}

function excerptTable({ name, shape, values }) {
  const size = product(shape);
  const note = values.length < size ? `, the first ${values.length} of ${whole(size)}` : "";
  return valueTable([h("b", name), ` shape ${list(shape)}${note}`], values, shape);
}

function shareText(share) {
  if (typeof share !== "number") return "beyond any tolerance";
  return share <= 1 ? `${brief(share * 100)}% of the tolerance` : `${brief(share)} times the tolerance`;
}

// A level is the number of `run.levels` that an error exceeds. The last is for an error without a finite share.
const LEVEL_NAMES = [...run.levels.map((level) => `≤${level < 1e3 ? level : `${level / 1e3}k`}`), "more", "∞"];
const FIRST_WRONG_LEVEL = run.levels.indexOf(1) + 1;

function histogram(counts) {
  const most = Math.log1p(Math.max(1, ...counts.slice(0, LEVEL_NAMES.length)));
  const columns = LEVEL_NAMES.map((name, level) => {
    const n = counts[level] ?? 0;
    const height = `${(7 * Math.log1p(n)) / most}rem`;
    const column = level === FIRST_WRONG_LEVEL ? "div.limit" : "div";
    return h(column, h("span", n > 0 && whole(n)), h(`i.level-${level}`, { style: { height } }), h("span.quiet", name));
  });
  const caption = "Values by their error in tolerances, on log scales. Right of the line they differ.";
  return h("figure", h("div.histogram", columns), h("figcaption", caption));
}

function heatMap({ axes, block, rows }, shape) {
  const columns = rows[0]?.length ?? 0;
  const side = Math.max(4, Math.min(22, Math.floor(160 / Math.max(rows.length, 1)), Math.floor(256 / Math.max(columns, 1))));
  const tall = rows.length === 1 ? 22 : side;
  const cells = rows.map((row, y) =>
    Array.from(row, (digit, x) => {
      const level = Number(digit) || 0;
      const [left, top] = [x * side, y * tall];
      const cell = svg(`rect.level-${level}`, { x: left, y: top, width: side, height: tall });
      const dot = svg("circle", { cx: left + side / 2, cy: top + tall / 2, r: Math.max(0.8, side / 8) });
      return [cell, level >= FIRST_WRONG_LEVEL && dot];
    }),
  );
  const spans = axes.map((axis, i) => {
    const direction = i < axes.length - 1 ? "↓" : "→";
    return h("div", `${direction} axis ${axis}: 0 to ${whole(shape[axis] - 1)}${block[i] > 1 ? `, ${whole(block[i])} a cell` : ""}`);
  });
  const label = `Heat map of the error along axes ${axes.join(" and ")}`;
  const picture = svg("svg.heat", { width: columns * side, height: rows.length * tall, role: "img", "aria-label": label }, cells);
  return h("figure", picture, h("figcaption", spans));
}

function mismatchPart(mismatch) {
  const { tensor, expected_shape: shape, index, evidence } = mismatch;
  if (!index) {
    return part(`${tensor} has the wrong shape`, facts([["Expected", list(shape)], ["Actual", h("mark", list(mismatch.actual_shape))]]));
  }
  const size = product(shape);
  const worst = facts([
    ["Worst at", list(index)],
    ["Expected", String(mismatch.expected)],
    ["Actual", String(mismatch.actual)],
    ["Allowed", `±${brief(mismatch.allowed)}`],
    ["Error", shareText(mismatch.share)],
    ["Shape", list(shape)],
    ["Where", mismatch.where],
  ]);
  const title = `${tensor}: ${whole(mismatch.differing)} of ${plural(size, "value")} ${mismatch.differing === 1 ? "differs" : "differ"}`;
  if (!evidence) return part(title, worst);
  const note = evidence.expected.length < size ? `, ${evidence.expected.length} values around the worst` : "";
  const tables = [["Expected", evidence.expected], ["Actual", evidence.actual]].map(([name, values]) =>
    valueTable([h("b", name), note], values, shape, evidence.start, evidence.differs, list(index)),
  );
  const maps = (evidence.heat_maps ?? []).map((map) => heatMap(map, shape));
  const key = maps.length > 0 && h("p.quiet", "A cell of a map has the colour of its worst value, over all other axes, and a dot if that differs.");
  const figures = evidence.histogram && [h("div.figures", histogram(evidence.histogram), maps), key];
  return part(title, worst, h("div.beside", tables), figures);
}

/** On a narrow screen a table of values scrolls, and starts at its worst one. */
function centreSideways(mark) {
  const frame = mark.closest(".scroll");
  frame.scrollLeft += mark.getBoundingClientRect().left - frame.getBoundingClientRect().left - frame.clientWidth / 3;
}
