// The run, and the view of it that the address holds: some filters, and the keys of the open checks.

const run = JSON.parse(byId("index").textContent);
const checks = run.shares.map((share, position) => ({ share, position }));
for (const [key, column] of Object.entries(run.columns)) {
  for (const check of checks) check[key] = run.texts[column[check.position]];
}
const held = checks.filter((check) => check.status !== "absent");
const groupOfRule = new Map(run.groups.filter((group) => group.rule).map((group) => [group.rule, group]));
// A port of a whole model is shown layer by layer in a panel of its own. The others have run a suite of cases.
const suiteBackends = run.backends.filter(({ name, profile }) => profile || !run.networks.some((n) => n.backend === name));
const suiteChecks = held.filter((check) => suiteBackends.some(({ name }) => name === check.backend));

const CHECKS = ["forward", "backward", "reject"];
const PROFILES = ["inference", "training", "strict"];
// Worst first. Each has a sign of its own, so that no colour is needed to tell them apart.
const STATUSES = new Map([
  ["crash", { sign: "‼", tone: "broken", words: "crashed" }],
  ["timeout", { sign: "◔", tone: "broken", words: "timed out" }],
  ["fail", { sign: "✕", tone: "bad", words: "failed" }],
  ["error", { sign: "!", tone: "broken", words: "raised an error" }],
  ["xpass", { sign: "▲", tone: "bad", words: "passed unexpectedly" }],
  ["xfail", { sign: "▽", tone: "known", words: "failed as expected" }],
  ["unsupported", { sign: "○", tone: "none", words: "unsupported" }],
  ["pass", { sign: "✓", tone: "good", words: "passed" }],
  ["absent", { sign: "∅", tone: "none", words: "not run" }],
  ["downstream", { sign: "↳", tone: "known", words: "differs downstream" }],
  ["unmatched", { sign: "○", tone: "none", words: "not compared" }],
]);
const look = (status) => STATUSES.get(status) ?? { sign: "?", tone: "none", words: status };
const wentWrong = (status) => ["bad", "broken"].includes(look(status).tone);
const badge = (status, text = status) => h(`span.badge.${look(status).tone}`, `${look(status).sign} ${text}`);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/** The statuses among some checks with their counts, worst first. */
function tally(some) {
  const groups = groupBy(some, (check) => check.status);
  return [...STATUSES.keys()].filter((status) => groups.has(status)).map((status) => [status, groups.get(status).length]);
}

let details;
function detailsOf(check) {
  if (!details) {
    const { kept, checks, cases } = JSON.parse(byId("details").textContent);
    details = { kept, checks: new Map(checks), cases: new Map(cases) };
  }
  const omitted = check.position >= details.kept && (wentWrong(check.status) || check.status === "xfail");
  return { omitted, info: details.cases.get(check.case), ...details.checks.get(check.position) };
}

function currentView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return { ...Object.fromEntries(parameters), open: parameters.getAll("open") };
}

function address(view) {
  const pairs = Object.entries(view).flatMap(([key, values]) => present([values]).map((value) => [key, value]));
  return `#${new URLSearchParams(pairs)}`;
}

const keyOf = (check) => `${check.backend}:${check.check}:${check.case}`.toWellFormed();

/** A link to the list of checks under some filters. */
const link = (name, view, ...children) => fill(h("a", { href: address(view), "data-view": "" }), `a${name}`, children);
const viewOf = (check) => ({ case: check.case, open: keyOf(check) });
