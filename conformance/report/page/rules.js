// The broken rules, and the failures that no rule explains.

const LEVELS =
  "A core rule changes results on ordinary inputs. An edge rule concerns only extreme values, degenerate sizes, " +
  "refusals or a bug of Caffe's, and counts only under the profile strict.";
const WITHOUT_RULE = new Map([
  ["crash", "The backend's process died or left."],
  ["timeout", "The backend gave no answer in time."],
  ["error", "The backend raised an exception or returned something that is no answer."],
  ["fail", "The answer is wrong, and no rule was shown to explain it."],
  ["xfail", "Listed as expected to fail, and no rule accounts for it."],
  ["xpass", "Listed as expected to fail, but it passes. Remove the entry."],
]);

/** A rule with the mistakes that were shown to break it. */
function ruleText({ rule, level, url, says, fix }, causes) {
  const source = url && h("a.source", { href: url, target: "_blank" }, `${url.split("/").pop()} ↗`);
  return [
    h("p.title", link(".name", { rule }, rule), level && h("span.level", { title: LEVELS }, level), source),
    causes.map((words) => labelled("Cause", `${words}.`)),
    says && labelled("Caffe", says),
    fix && labelled("Fix", fix),
  ];
}

function showRules() {
  const clearest = groupBy(suiteChecks.filter((check) => check.status !== "pass"), (c) => `${c.rule || c.status} ${c.backend}`);
  const cards = run.groups.map((group) => {
    const chips = group.failures.map(([backend, n]) => {
      const [first] = clearest.get(`${group.rule || group.status} ${backend}`) ?? [];
      if (!first) return null;
      const view = { backend, rule: group.rule || NO_RULE, status: group.status, open: keyOf(first) };
      const status = group.rule && first.status !== "xfail" ? "fail" : first.status;
      return link("", view, { title: `${plural(n, "check")} on ${backend}; opens the clearest` }, badge(status, `${backend} · ${whole(n)}`));
    });
    const text = group.rule ? ruleText(group, group.causes) : [h("p.title", badge(group.status)), h("p", WITHOUT_RULE.get(group.status))];
    return chips.some(Boolean) && h("article.rule", text, h("p.tally", chips));
  });
  // For a run without failures, the evidence is what a reviewer asks for.
  if (!cards.some(Boolean)) return suiteChecks.length ? byId("rules").replaceWith(byId("evidence")) : byId("rules").remove();
  const kinds = groupBy(groupOfRule.values(), (group) => (group.expected ? "expected" : group.level));
  const note = [...kinds].map(([kind, some]) => `${whole(some.length)} ${kind}`).join(", ");
  const title = kinds.size ? [heading("Broken rules", `${note}, in the order to fix them`), h("p.legend", LEVELS)] : heading("Failures");
  put("rules", title, h("div.scroll", cards));
  moveWithArrows(byId("rules"), "article");
}
