// A result's chart. The server chooses it and writes its Vega-Lite, and this draws it.

import { call, wasStopped } from "./api.js";
import { button, capitalized, fill, h, notice } from "./dom.js";
import { isDark } from "./theme.js";

const ZOOM = 1.14; // the charts are laid out for paper, where text is smaller
// `ast` has Vega interpret its expressions, since the content security policy forbids eval.
const OPTIONS = { ast: true, actions: false, defaultStyle: false, renderer: "svg", logLevel: 1, tooltip: showTip };
const tip = h("div.tip", { hidden: true, "aria-hidden": true });
let vega;

function loadVega() {
  vega ??= new Promise((onload, reject) => {
    const onerror = () => {
      vega = null;
      reject(new Error("The chart library did not load. Check that salesagent serve is still running."));
    };
    document.head.append(h("script", { src: "/static/vega.js", onload, onerror }));
    document.body.append(tip);
  });
  return vega;
}

/** Vega's first chart takes several times as long as the next, so one is drawn unseen while the user types. */
export async function warmUpCharts() {
  const encoding = {
    x: { field: "a", type: "quantitative" },
    y: { field: "a", type: "ordinal", scale: { domain: [1] } },
    color: { field: "a", scale: { domain: [1] } },
    tooltip: { field: "a" },
  };
  const layer = ["bar", "line", "text"].map((mark) => ({ data: { values: [{ a: 1 }] }, mark, encoding }));
  await loadVega()
    .then(() => vegaEmbed(h("div"), { layer }, OPTIONS))
    .then(
      (chart) => chart.finalize(),
      () => {},
    );
}

function showTip(_, event, __, text) {
  tip.hidden = !text;
  if (!text) return;
  const [label, ...lines] = text.split("\n");
  fill(
    tip,
    h("strong", label),
    lines.map((line) => h("div", line)),
  );
  tip.style.left = `${Math.max(8, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${event.clientY - tip.offsetHeight - 10}px`;
}

/** `pick` gets the row of a mark that is clicked. */
export function chartView(path, result, display, pick, signal) {
  const [plot, notes] = [h("div.plot"), h("figcaption.hint")];
  const element = h(
    "figure.chart",
    { hidden: !display.kind, "data-result": result, "data-kind": display.kind },
    plot,
    notes,
  );
  let kind = display.kind,
    drawn,
    wanted,
    isNear = false;

  const choice = (name) =>
    h(
      "button",
      { type: "button", "aria-pressed": name === kind, onclick: (event) => choose(name, event.target) },
      capitalized(name ?? "table"),
    );
  const kinds = h(
    "div.segmented",
    { role: "group", "aria-label": "Kind of chart" },
    [...display.kinds, null].map(choice),
  );

  function choose(name, pressed) {
    for (const other of kinds.children) other.ariaPressed = other === pressed;
    kind = name;
    element.hidden = !kind;
    draw();
  }

  async function draw() {
    const query = { result, kind, dark: isDark(), width: Math.round(plot.clientWidth / ZOOM) };
    const key = JSON.stringify(query);
    if (!kind || !isNear || query.width < 100 || key === wanted) return;
    wanted = key;
    Object.assign(element.dataset, { result, kind });
    try {
      const [chart] = await Promise.all([call(path, { query, signal }), loadVega()]);
      if (key !== wanted) return;
      const holder = h("div");
      const next = await vegaEmbed(holder, chart.spec, OPTIONS);
      if (key !== wanted) return next.finalize();
      drawn?.finalize();
      drawn = next;
      drawn.view.addEventListener(
        "click",
        (_, item) => item?.datum?.row != null && ((tip.hidden = true), pick(item.datum.row)),
      );
      // Vega describes axes and legends by the numbers that stand for the names.
      for (const guide of holder.querySelectorAll(".role-axis, .role-legend")) guide.ariaHidden = true;
      fill(plot, holder);
      fill(notes, chart.notes.join(" "));
    } catch (error) {
      wanted = null;
      if (!wasStopped(error))
        fill(plot, notice("info", "The chart could not be drawn", h("p", error.message), button("Try again", draw)));
    }
  }

  const watchers = [
    new IntersectionObserver((entries) => (isNear = entries.at(-1).isIntersecting) && draw(), { rootMargin: "600px" }),
    new ResizeObserver(draw),
  ];
  for (const watcher of watchers) watcher.observe(plot);
  addEventListener("themechange", draw, { signal });
  signal.addEventListener("abort", () => {
    for (const watcher of watchers) watcher.disconnect();
    drawn?.finalize();
    tip.hidden = true;
  });
  return { element, kinds };
}
