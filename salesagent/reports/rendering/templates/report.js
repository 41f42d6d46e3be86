"use strict";

const tip = document.getElementById("tip");

function showTip(event) {
  const mark = event.target.closest('svg [role="graphics-symbol"][aria-label]');
  tip.hidden = !mark;
  if (!mark) return;
  tip.textContent = mark.getAttribute("aria-label");
  const left = Math.min(event.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 8);
  const above = event.clientY - tip.offsetHeight - 12;
  tip.style.left = `${scrollX + Math.max(8, left)}px`;
  tip.style.top = `${scrollY + (above < 8 ? event.clientY + 20 : above)}px`;
}

const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a, b) {
  if ("number" in a.dataset && "number" in b.dataset) return a.dataset.number - b.dataset.number;
  return collator.compare(a.textContent, b.textContent);
}

// Numbers start with the largest, and names with A. Empty cells stay last.
function sortBy(head) {
  const before = head.getAttribute("aria-sort");
  const isDescending = before ? before === "ascending" : head.classList.contains("number");
  for (const other of head.parentElement.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  const body = head.closest("table").tBodies[0];
  const cells = Array.from(body.rows, (row) => row.cells[head.cellIndex]);
  cells.sort((a, b) => !a.textContent - !b.textContent || compare(a, b) * (isDescending ? -1 : 1));
  for (const cell of cells) body.append(cell.parentElement);
}

document.addEventListener("pointermove", showTip);
document.addEventListener("pointerdown", showTip);
addEventListener("resize", () => (tip.hidden = true));
for (const head of document.querySelectorAll("th")) head.addEventListener("click", () => sortBy(head));
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((query) => (query.open = true)));
