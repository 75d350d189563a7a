// The scripts of this folder are joined into one module, in the order that html.py gives.
// Every element is made here, and a string is only ever a text node or the value of an attribute.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function fill(node, name, contents) {
  const [first] = contents;
  const attributes = first?.constructor === Object ? contents.shift() : {};
  const classes = name.split(".").slice(1).join(" ");
  if (classes) node.setAttribute("class", classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(key, value);
    else if (key === "style") for (const [property, setting] of Object.entries(value)) node.style.setProperty(property, setting);
    else if (value !== undefined) node.setAttribute(key, value);
  }
  for (const child of present(contents)) node.append(child);
  return node;
}

/** An element from "tag.class.class", an optional object of attributes, styles and listeners, and its children. */
const h = (name, ...contents) => fill(document.createElement(name.split(".")[0]), name, contents);
const svg = (name, ...contents) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name.split(".")[0]), name, contents);
const put = (id, ...children) => byId(id).replaceChildren(...present(children));

const NUMBERS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 6 });
const whole = (n) => NUMBERS.format(n);
const plural = (n, word) => `${whole(n)} ${word}${n === 1 ? "" : "s"}`;
const list = (values) => `[${values.join(", ")}]`;
const product = (values) => values.reduce((a, b) => a * b, 1);
const distinct = (values) => [...new Set(values)];
const alphabetical = new Intl.Collator("en").compare;

/** A number in three digits. The results hold "nan", "inf" and "-inf" as text. */
function brief(x) {
  if (typeof x !== "number") return x ?? "–";
  const size = Math.abs(x);
  return size && (size < 1e-3 || size >= 1e5) ? x.toExponential(1).replace("+", "") : NUMBERS.format(x.toPrecision(3));
}

const heading = (title, note) => h("div.heading", h("h2", title), note && h("span.quiet", note));
const part = (title, ...children) => h("div.part", h("h3", title), children);
const facts = (pairs) =>
  h("dl", pairs.filter(([, value]) => value).map(([term, value]) => h("div", h("dt", term), h("dd", value))));
const headRow = (titles) => h("thead", h("tr", titles.map((title) => h("th", { scope: "col" }, title))));
const labelled = (label, ...words) => h("p.labelled", h("b", `${label} `), words);
