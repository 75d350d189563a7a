// The list of checks, with its search and filters. The address is the only state.

const PAGE = 50;
const NO_RULE = "(none)";
const WRONG = "wrong"; // As a status: any that fails a run.
const OVERRIDE = "tolerance override";
const FILTERS = ["backend", "layer", "rule", "status", "check", "profile", "change", "case"];
const controls = new Map();
let [matching, listed] = [[], 0];

/** All that the page says of a check in words, whether in its row or once it is open. */
function searchText(check) {
  const { info, message, output, observations } = detailsOf(check);
  const { level, says, fix } = groupOfRule.get(check.rule) ?? {};
  const own = Object.keys(run.columns).map((key) => check[key]);
  const ofCase = info && [info.why, info.phase, info.place, check.status !== "pass" && info.prototxt];
  const words = [own, look(check.status).words, check.override && OVERRIDE, level, says, fix, message, output, observations, ofCase];
  return present(words).join(" ").toLowerCase();
}

function matcher(view) {
  const tests = FILTERS.filter((key) => view[key]).map((key) => {
    if (key === "status" && view.status === WRONG) return (check) => wentWrong(check.status);
    if (key === "profile") return (check) => PROFILES.slice(0, PROFILES.indexOf(view.profile) + 1).includes(check.profile);
    const wanted = key === "rule" && view.rule === NO_RULE ? "" : view[key];
    return (check) => check[key].toWellFormed() === wanted;
  });
  for (const word of (view.q ?? "").toLowerCase().split(/\s+/).filter(Boolean)) {
    tests.push((check) => (check.text ??= searchText(check)).includes(word));
  }
  return (check) => tests.every((test) => test(check));
}

function checkRow(check, open) {
  const key = keyOf(check);
  const change = check.change && h(`span.badge.${check.change === "fix" ? "good" : "bad"}`, check.change);
  const margin = check.share !== null && (check.share ? shareText(check.share) : "exact");
  const note = check.cause ? [h("b", "Cause "), check.cause] : check.headline || margin;
  const summary = h(
    "summary",
    badge(check.status),
    h("span.what", h("span.name", check.case), change, check.override && h("span.badge.known", OVERRIDE)),
    h("span.where", `${check.backend} · ${check.check}`),
    h("span.name.blamed", check.rule),
    check.status === "pass" ? h("span.margin", note) : h("span.note", note),
  );
  const row = h("details.check", { "data-key": key }, summary);
  const build = () => {
    if (row.childElementCount > 1) return;
    row.append(checkBody(check));
    requestAnimationFrame(() => row.querySelectorAll("mark.worst").forEach(centreSideways));
  };
  row.addEventListener("toggle", () => {
    if (row.open) build();
    if (row.isConnected) noteOpen(key, row.open);
  });
  if (open.includes(key)) {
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

/** Lists the first `count` checks of the address. One that it opens is listed even if it is not among those. */
function showChecks(count = PAGE) {
  const view = currentView();
  for (const [key, control] of controls) {
    const value = view[key] ?? "";
    const unknown = control.options && ![...control.options].some((option) => option.value === value);
    if (unknown) control.append(new Option(value, value));
    if (control.value !== value) control.value = value;
    control.classList.toggle("set", Boolean(value));
    control.hidden = control.options?.length === 1;
  }
  const found = checks.filter(matcher(view));
  const opened = view.open.length ? checks.filter((check) => view.open.includes(keyOf(check))) : [];
  const elsewhere = opened.filter((check) => !found.slice(0, count).includes(check));
  [matching, listed] = [distinct([...elsewhere, ...found]), 0];
  const missing = view.open.filter((key) => !opened.some((check) => keyOf(check) === key));
  put("missing", missing.length > 0 && `The address opens ${missing.join(" and ")}, but this report has no such check.`);
  const filtered = [...controls.keys()].filter((key) => view[key]).map((key) => `${key === "q" ? "text" : key} ${view[key]}`);
  put("count", filtered.length ? `${whole(found.length)} of ${whole(checks.length)}: ${filtered.join(", ")}` : whole(held.length));
  byId("clear").hidden = !filtered.length;
  put("list", !matching.length && h("p.quiet", "No check matches."));
  listMore(count + elsewhere.length);
}

function showFilters() {
  const values = (key) => distinct(checks.map((check) => check[key])).filter(Boolean).sort(alphabetical);
  const statuses = tally(checks).map(([status]) => status);
  const choices = { status: statuses.some(wentWrong) ? [WRONG, ...statuses] : statuses, profile: PROFILES.filter((p) => values("profile").includes(p)), case: [] };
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
