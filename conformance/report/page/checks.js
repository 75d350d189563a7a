// The list of checks, with its search and filters. The address is the only state.

const PAGE = 50;
const NO_RULE = "(none)";
const WRONG = "wrong"; // As a status: any that fails a run.
const OVERRIDE = "tolerance override";
const FILTERS = ["backend", "layer", "rule", "status", "check", "change", "case"];
const controls = new Map();
let [matching, listed] = [[], 0];

function matcher(view) {
  const tests = FILTERS.filter((key) => view[key]).map((key) => {
    if (key === "status" && view.status === WRONG) return (check) => wentWrong(check.status);
    const wanted = key === "rule" && view.rule === NO_RULE ? "" : view[key];
    return (check) => check[key].toWellFormed() === wanted;
  });
  const text = (c) =>
    (c.text ??= [c.case, c.backend, c.layer, c.check, c.status, c.rule, c.cause, c.headline, c.reason, c.override && OVERRIDE]
      .join(" ")
      .toLowerCase());
  for (const word of (view.q ?? "").toLowerCase().split(/\s+/).filter(Boolean)) tests.push((c) => text(c).includes(word));
  return (check) => tests.every((test) => test(check));
}

function checkRow(check, open) {
  const key = keyOf(check);
  const change = check.change && h(`span.badge.${check.change === "fix" ? "good" : "bad"}`, check.change);
  const note = check.headline || (check.share !== null && (check.share ? shareText(check.share) : "exact"));
  const summary = h(
    "summary",
    badge(check.status),
    h("span.what", h("span.name", check.case), change, check.override && h("span.badge.known", OVERRIDE)),
    h("span.where", `${check.backend} · ${check.check}`),
    h("span.name.blamed", check.rule),
    check.status === "pass" ? h("span.margin", note) : h("span.note", note),
  );
  const row = h("details.check", summary);
  const build = () => row.childElementCount === 1 && row.append(checkBody(check));
  row.addEventListener("toggle", () => {
    const view = currentView();
    if (row.open) build();
    if (row.open !== (view.open === key)) history.replaceState(null, "", address({ ...view, open: row.open && key }));
  });
  if (key === open) {
    row.open = true;
    build();
  }
  return row;
}

function listMore(count) {
  const { open } = currentView();
  const rows = matching.slice(listed, (listed += count)).map((check) => checkRow(check, open));
  byId("list").append(...rows);
  const left = matching.length - listed;
  put("more", `Show more (${whole(left)} not shown)`);
  byId("more").hidden = left <= 0;
  return rows;
}

function showChecks() {
  const view = currentView();
  for (const [key, control] of controls) {
    const value = view[key] ?? "";
    const unknown = control.options && ![...control.options].some((option) => option.value === value);
    if (unknown) control.append(new Option(value, value));
    if (control.value !== value) control.value = value;
    control.classList.toggle("set", Boolean(value));
    control.hidden = control.options?.length === 1;
  }
  [matching, listed] = [checks.filter(matcher(view)), 0];
  // A check that the address opens is listed even if it lies beyond the first page.
  const far = view.open ? matching.findIndex((check) => keyOf(check) === view.open) : -1;
  if (far >= PAGE) matching.unshift(...matching.splice(far, 1));
  const filtered = [...controls.keys()].filter((key) => view[key]).map((key) => `${key === "q" ? "text" : key} ${view[key]}`);
  put("count", filtered.length ? `${whole(matching.length)} of ${whole(checks.length)}: ${filtered.join(", ")}` : whole(checks.length));
  byId("clear").hidden = !filtered.length;
  put("list", !matching.length && h("p.quiet", "No check matches."));
  listMore(PAGE);
}

function setFilter(key, value) {
  history[key === "q" ? "replaceState" : "pushState"](null, "", address({ ...currentView(), [key]: value, open: "" }));
  showChecks();
}

function showFilters() {
  const values = (key) => distinct(checks.map((check) => check[key])).filter(Boolean).sort(alphabetical);
  const statuses = tally(checks).map(([status]) => status);
  const choices = { status: statuses.some(wentWrong) ? [WRONG, ...statuses] : statuses, case: [] };
  const input = ({ target }) => setFilter("q", target.value);
  controls.set("q", h("input", { type: "search", placeholder: "Search cases, rules and messages", "aria-label": "Search", input }));
  for (const key of FILTERS) {
    const label = (value) => (key === "status" && value === WRONG ? "all that went wrong" : value);
    const options = (choices[key] ?? values(key)).map((value) => new Option(label(value), value.toWellFormed()));
    const change = ({ target }) => setFilter(key, target.value);
    controls.set(key, h("select", { "aria-label": key, change }, new Option(`Any ${key}`, ""), options));
  }
  put("filters", [...controls.values()], link("", {}, { id: "clear" }, "Clear"));
  byId("more").addEventListener("click", () => listMore(4 * PAGE)[0].firstChild.focus());
}
