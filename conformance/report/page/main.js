// Draws the page, and starts to follow links and keys.

byId("report").hidden = false;
showVerdict();
run.networks.forEach(showNetwork);
showBackends();
showGrid();
showRules();
showFilters();
showEvidence();

history.scrollRestoration = "manual"; // The browser would restore a position in a list that has changed since.
addEventListener("popstate", arrive); // It comes after an address is pasted too.
document.addEventListener("click", followLink);
document.addEventListener("keydown", followKey);
byId("skip").addEventListener("click", () => controls.get("q").focus());
arrive();
