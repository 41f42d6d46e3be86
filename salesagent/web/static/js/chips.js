// How a question was read, as chips. Changing one measures again.

import { call, once } from "./api.js";
import { button, capitalized, h, spoken } from "./dom.js";
import { icon } from "./icons.js";
import { openMenu, searchable, withMenu } from "./menu.js";

const GRAINS = ["day", "week", "month", "quarter", "year"];
const THRESHOLD_OF = { previous: " before", change: " change", from_average: " from average" };
const COMPARISONS = { previous_period: "The period before", last_year: "A year earlier" };
const OPERATORS = { ">": "over", ">=": "at least", "<": "under", "<=": "at most" };

const titled = (name) => capitalized(spoken(name));

const chip = (name, value, describe) =>
  withMenu(
    h("button.chip", { type: "button" }, h("span.hint", name), " ", h("span.chip-value", value), icon("down")),
    describe,
  );

export function readingChips({ query, display }, { measure, overview }) {
  const change = (parts) => measure({ ...query, ...parts });
  const splits = [query.grain, ...query.dimensions].filter(Boolean);
  const addFilter = h("button.chip.add", { type: "button" }, icon("plus"), "Filter");
  return h(
    "div.chips",
    { role: "group", "aria-label": "How the question was read" },
    query.metrics.map((name) => chip("Metric", titled(name), () => metricMenu(name))),
    (splits.length ? splits : [null]).map((name) => chip("By", titled(name ?? "nothing"), () => splitMenu(name))),
    chip("Period", capitalized(display.period), periodMenu),
    query.compare && chip("Against", COMPARISONS[query.compare] ?? display.compare, compareMenu),
    query.ranking?.limit && chip(query.ranking.ascending ? "Bottom" : "Top", String(query.ranking.limit), limitMenu),
    query.filters.map((filter) =>
      chip(`${titled(filter.dimension)}${filter.exclude ? " is not" : ""}`, filter.values.join(", "), () =>
        valueMenu(filter),
      ),
    ),
    query.thresholds.map((threshold) =>
      chip(
        titled(threshold.metric) + (THRESHOLD_OF[threshold.of] ?? ""),
        `${OPERATORS[threshold.operator]} ${threshold.value.toLocaleString("en", { maximumFractionDigits: 6 })}`,
        () => thresholdMenu(threshold),
      ),
    ),
    withMenu(addFilter, filterMenu),
    !query.compare &&
      query.period.start &&
      query.period.end &&
      withMenu(h("button.chip.add", { type: "button" }, icon("plus"), "Compare"), compareMenu),
  );

  function metricMenu(current) {
    const swap = (name) =>
      change({ metrics: [...new Set(query.metrics.map((other) => (other === current ? name : other)))] });
    const items = overview.metrics.map((name) => ({
      label: titled(name),
      checked: name === current,
      choose: () => swap(name),
    }));
    const remove = {
      label: "Remove this metric",
      symbol: "close",
      choose: () => change({ metrics: query.metrics.filter((name) => name !== current) }),
    };
    return {
      title: "Metric",
      search: "Find a metric",
      items: searchable([query.metrics.length > 1 && remove, ...items]),
    };
  }

  function splitMenu(current) {
    function swap(name, isGrain) {
      const dimensions = [
        ...query.dimensions.filter((other) => other !== current && other !== name),
        ...(name && !isGrain ? [name] : []),
      ];
      const grain = isGrain ? name : query.grain === current ? null : query.grain;
      // A top five means nothing with no rows to rank, and would leave holes in a series.
      const ranking =
        query.ranking && dimensions.length
          ? { ...query.ranking, within: query.ranking.within.filter((other) => other !== current) }
          : null;
      change({
        dimensions,
        grain,
        ranking,
        ...(!grain && !dimensions.length && { share: false, thresholds: [], count_groups: false }),
      });
    }
    const item = (isGrain) => (name) => ({
      label: titled(name),
      checked: name === current,
      choose: () => swap(name, isGrain),
    });
    const none = current && { label: "Nothing", symbol: "close", choose: () => swap(null) };
    return {
      title: "Split by",
      search: "Find a dimension",
      items: searchable([none, ...overview.dimensions.map(item(false)), ...GRAINS.map(item(true))]),
    };
  }

  async function periodMenu() {
    const { periods = [] } = await once("headlines").catch(() => ({}));
    const item = (period) => ({
      label: capitalized(period),
      choose: () => change({ period, ...(period === "all time" && { compare: null }) }),
    });
    const known = searchable([...overview.periods, "all time", ...periods].map(item));
    return {
      title: "Period",
      search: "Type one, such as Q3 2025",
      items: (typed) => [...known(typed), typed && { ...item(typed), label: `Use “${typed}”` }],
    };
  }

  function compareMenu() {
    const item = (compare, label) => ({ label, checked: compare === query.compare, choose: () => change({ compare }) });
    const ranking = query.ranking && { ...query.ranking, by: "value" };
    const none = query.compare && {
      label: "No comparison",
      symbol: "close",
      choose: () => change({ compare: null, ranking }),
    };
    const known = searchable([...Object.entries(COMPARISONS).map(([compare, label]) => item(compare, label)), none]);
    return {
      title: "Compare with",
      search: "Type a period, such as 2024",
      items: (typed) => [...known(typed), typed && item(typed, `Use “${typed}”`)],
    };
  }

  function limitMenu() {
    const { ranking } = query;
    const item = (limit) => ({
      label: String(limit ?? "All"),
      checked: limit === ranking.limit,
      choose: () => change({ ranking: { ...ranking, limit } }),
    });
    const flip = {
      label: ranking.ascending ? "Highest first" : "Lowest first",
      choose: () => change({ ranking: { ...ranking, ascending: !ranking.ascending } }),
    };
    return { title: "How many", items: [...[3, 5, 10, 20, 50, null].map(item), flip] };
  }

  function thresholdMenu(current) {
    const others = query.thresholds.filter((other) => other !== current);
    const set = (value) => ({
      label: `Use ${value}`,
      choose: () => change({ thresholds: [...others, { ...current, value: Number(value) }] }),
    });
    const remove = { label: "Remove this condition", symbol: "close", choose: () => change({ thresholds: others }) };
    return {
      title: "Condition",
      search: "Type a number, such as 2500",
      items: (typed) => [typed ? /^-?\d+(\.\d+)?$/.test(typed) && set(typed) : remove],
    };
  }

  function filterMenu(anchor) {
    const filterOn = (dimension) =>
      query.filters.find((filter) => filter.dimension === dimension) ?? { dimension, values: [], exclude: false };
    const item = (name) => ({ label: titled(name), choose: () => openMenu(anchor, valueMenu(filterOn(name))) });
    return { title: "Filter by", search: "Find a dimension", items: searchable(overview.dimensions.map(item)) };
  }

  function valueMenu(current) {
    const chosen = new Set(current.values);
    const item = (value) => ({
      label: value,
      checked: chosen.has(value),
      stays: true,
      choose: () => chosen.delete(value) || chosen.add(value),
    });
    async function items(typed) {
      const found = await call("values", { query: { dimension: current.dimension, typed } });
      return [...new Set([...(typed ? [] : chosen), ...found])].map(item);
    }
    const apply = (values) => (event) => {
      event.target.closest(".menu").hidePopover();
      const others = query.filters.filter((other) => other !== current);
      if (values.size || current.values.length)
        change({ filters: values.size ? [...others, { ...current, values: [...values] }] : others });
    };
    const footer = h(
      "div.row",
      current.values.length > 0 && button("Remove filter", apply(new Set()), { kind: "quiet" }),
      button("Apply", apply(chosen), { kind: "primary" }),
    );
    return { title: titled(current.dimension), search: "Find a value", items, footer };
  }
}
