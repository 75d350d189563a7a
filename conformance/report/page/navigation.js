// History and keys. The address holds the view. An entry's state adds where the reader was on leaving it.

let isTyping = false; // The latest entry was made by the search box, whose further letters may replace it.

const rowOf = (key) => [...document.querySelectorAll(".check")].find((row) => row.dataset.key === key);
const viewLinks = () => [...document.querySelectorAll("[data-view]")];

/** Starts a new entry. `from` is the link or the control that leads to it. */
function visit(href, from) {
  const row = from.closest(".check")?.dataset.key;
  history.replaceState({ listed, top: scrollY, row, link: viewLinks().indexOf(from) }, "");
  history.pushState(null, "", href);
  isTyping = false;
}

function setFilter(key, value) {
  const href = address({ ...currentView(), [key]: value, open: [] });
  if (key === "q" && isTyping) history.replaceState(null, "", href);
  else visit(href, controls.get(key));
  isTyping = key === "q";
  showChecks();
}

function noteOpen(key, isOpen) {
  const view = currentView();
  if (isOpen === view.open.includes(key)) return;
  const open = isOpen ? [...view.open, key] : view.open.filter((other) => other !== key);
  history.replaceState({ listed }, "", address({ ...view, open }));
  isTyping = false;
}

/** Shows the address, and goes to the check that was left or opened last, or else to where the reader was. */
function arrive() {
  const left = history.state ?? {};
  isTyping = false;
  showChecks(left.listed);
  const row = rowOf(left.row ?? currentView().open.at(-1));
  if (row) {
    (row === byId("list").firstChild ? byId("checks") : row).scrollIntoView();
    row.firstChild.focus();
  } else if (left.top !== undefined) {
    scrollTo(0, left.top);
    viewLinks()[left.link]?.focus({ preventScroll: true });
  } else if (location.href.includes("#")) {
    byId("checks").scrollIntoView();
    byId("checks").focus({ preventScroll: true });
  }
}

function followLink(event) {
  const target = event.target.closest("[data-view]");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(target.getAttribute("href"), target);
  arrive();
}

function followKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const firstRow = () => byId("list").querySelector("summary") ?? byId("checks");
  let next;
  if (target.matches("input, select")) {
    if (key === "Escape") next = byId("checks");
    if (key === "Enter" && target.matches("input")) next = firstRow();
  } else if (key === "/") {
    next = controls.get("q");
  } else if (key === "j" || key === "k") {
    const row = target.closest(".check");
    if (row && key === "j" && !row.nextElementSibling) listMore(PAGE);
    next = row ? row[key === "j" ? "nextElementSibling" : "previousElementSibling"]?.firstChild : firstRow();
  }
  if (!next) return;
  event.preventDefault();
  isTyping = false;
  next.focus();
}

/** Makes all links in `container` one stop for the tab key. The arrows move within and between its `rows`. */
function moveWithArrows(container, rows) {
  const links = [...container.querySelectorAll("a")];
  const makeTheStop = (stop) => links.forEach((each) => each.setAttribute("tabindex", each === stop ? 0 : -1));
  makeTheStop(links[0]);
  container.addEventListener("focusin", ({ target }) => links.includes(target) && makeTheStop(target));
  container.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.metaKey || !links.includes(event.target)) return;
    event.preventDefault();
    const byRow = [...groupBy(links, (each) => each.closest(rows)).values()];
    const row = byRow.findIndex((own) => own.includes(event.target));
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") return byRow[row][byRow[row].indexOf(event.target) + step]?.focus();
    const distance = (other) => Math.abs(other.getBoundingClientRect().left - event.target.getBoundingClientRect().left);
    byRow[row + step]?.reduce((a, b) => (distance(b) < distance(a) ? b : a)).focus();
  });
}
