const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const firstPlaces = new Map(all(".row").map((row, place) => [row, place])), links = all("a[href^='#']");

// Rows are sorted within their group, because only those compare. Rows without a value stay last.
function sortBy(button) {
  const heading = button.parentElement, table = heading.closest("table");
  const signs = { ascending: -1, descending: 1 };
  const sign = signs[heading.ariaSort] ?? Number(button.dataset.first);
  const numeric = heading.matches(".n, .rank");
  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return numeric ? parseFloat(cell?.dataset.v) : cell.dataset.v ?? cell.textContent;
  };
  const order = numeric
    ? (a, b) => isNaN(a) - isNaN(b) || sign * (a - b) || 0
    : (a, b) => sign * a.localeCompare(b, undefined, { numeric: true });
  all("th", table).forEach((other) => (other.ariaSort = null));
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  for (const body of table.tBodies)
    body.append(...all(".row", body).sort((a, b) => order(key(a), key(b)) || firstPlaces.get(a) - firstPlaces.get(b)));
}

const filters = document.getElementById("filters");

function filter() {
  const choice = new FormData(filters), families = choice.getAll("family"), given = choice.get("given");
  for (const row of all(".row[data-family]"))
    row.hidden = (families.length > 0 && !families.includes(row.dataset.family)) || (given !== "" && row.dataset.given !== given);
  for (const group of all("tbody, .standings")) group.hidden = !group.querySelector(".row:not([hidden])");
}

// A link may lead into something that is folded or filtered away.
function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  if (target.hidden) filters.reset(), filter();
  for (let fold = target; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  all(".target").forEach((other) => other.classList.remove("target"));
  target.classList.add("target");
  target.scrollIntoView({ block: target.matches("tr, li") ? "center" : "start" });
  const stop = target.matches("details") ? target.querySelector("summary") : target;
  if (stop === target) target.tabIndex = -1;
  stop.focus({ preventScroll: true });
}

// After Back, the link that was followed is where it was on the screen, whatever has been unfolded since.
function arrive() {
  const link = links[history.state?.link];
  if (!link?.offsetParent) return reveal(location.hash.slice(1));
  scrollBy(0, link.getBoundingClientRect().top - history.state.top);
  link.focus({ preventScroll: true });
}

function copy(button) {
  const code = button.parentElement.querySelector("code");
  getSelection().selectAllChildren(code);
  // The newer clipboard is closed to a notebook's frame.
  button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
}

document.addEventListener("click", (event) => {
  const sorter = event.target.closest("th button"), link = event.target.closest("a[href^='#']");
  if (sorter) sortBy(sorter);
  if (event.target.matches(".command button")) copy(event.target);
  // On a phone the table may be scrolled sideways, away from what opens.
  event.target.closest(".method summary")?.closest(".scroll").scrollTo({ left: 0 });
  if (!link) return;
  // In a notebook's frame, following the link would load the notebook itself.
  event.preventDefault();
  if (location.protocol !== "about:") {
    history.replaceState({ link: links.indexOf(link), top: link.getBoundingClientRect().top }, "");
    history.pushState(null, "", link.hash);
  }
  reveal(link.hash.slice(1));
});

if (filters) {
  const unfold = document.getElementById("unfold");
  filters.hidden = false;
  if (!document.querySelector(".dataset:not([open])")) unfold.textContent = "Close all";
  filters.addEventListener("change", filter);
  // A browser that comes back to the page fills in the form again, and fires no event for that.
  addEventListener("pageshow", () => setTimeout(filter));
  unfold.addEventListener("click", () => {
    const open = unfold.textContent === "Open all";
    all(".task .stack > details").forEach((fold) => (fold.open = open));
    unfold.textContent = open ? "Close all" : "Open all";
  });
}

let folded = [];
addEventListener("beforeprint", () => {
  folded = all(".stack > details:not([open]), .gallery:not([open])");
  folded.forEach((fold) => (fold.open = true));
});
addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)));
addEventListener("popstate", () => setTimeout(arrive));
all(".command button").forEach((button) => (button.hidden = false));
reveal(location.hash.slice(1));
