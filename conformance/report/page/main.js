// Draws the page, and follows links and keys.

function goToChecks() {
  const opened = document.querySelector(".check[open] > summary");
  const first = opened?.parentElement === byId("list").firstChild;
  (opened && !first ? opened : byId("checks")).scrollIntoView();
  (opened ?? byId("checks")).focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-view]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", target.getAttribute("href"));
  showChecks();
  goToChecks();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (event.key === "/") {
    event.preventDefault();
    controls.get("q").focus();
  } else if (event.key === "j" || event.key === "k") {
    const row = event.target.closest(".check");
    const next = row ? row[event.key === "j" ? "nextElementSibling" : "previousElementSibling"] : byId("list").firstChild;
    next?.querySelector("summary")?.focus();
  }
});

addEventListener("hashchange", showChecks);

byId("report").hidden = false;
showVerdict();
run.networks.forEach(showNetwork);
showBackends();
showGrid();
showCauses();
showFilters();
showChecks();
showEvidence();
if (location.hash.length > 1) goToChecks();
