// Line icons on a 20 by 20 grid.

const RING = "M17.25 10a7.25 7.25 0 1 1-14.5 0 7.25 7.25 0 0 1 14.5 0z";
const PATHS = {
  alert: "M10 3 2.5 16.25h15zM10 8.25v3.5M10 14v.01",
  check: "m4.5 10.5 3.5 3.5 7.5-8",
  close: "m5 5 10 10M15 5 5 15",
  code: "m7 6-4 4 4 4M13 6l4 4-4 4",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.75V3.5h-9v9h1.25",
  data: "M16 5c0 1.2-2.7 2.25-6 2.25S4 6.2 4 5s2.7-2.25 6-2.25S16 3.8 16 5zM4 5v10c0 1.2 2.7 2.25 6 2.25s6-1.05 6-2.25V5M4 10c0 1.2 2.7 2.25 6 2.25s6-1.05 6-2.25",
  down: "m6 8 4 4 4-4",
  download: "M10 3v9.5M6 9l4 4 4-4M4 16.5h12",
  edit: "m4 16 .75-3.5 8.75-8.75 2.75 2.75-8.75 8.75zM11.75 5.5l2.75 2.75",
  falling: "M10 4.5v11M5.5 11l4.5 4.5 4.5-4.5",
  info: `${RING}M10 9.5v4M10 6.75v.01`,
  lock: "M4.5 9h11v7.5h-11zM7 9V6.5a3 3 0 0 1 6 0V9",
  menu: "M3.5 5.5h13M3.5 10h13M3.5 14.5h13",
  moon: "M16.5 11.75A7 7 0 1 1 8.25 3.5a5.9 5.9 0 0 0 8.25 8.25z",
  more: "M4.5 10h.5M9.75 10h.5M15 10h.5",
  next: "M4.5 10h11M11 5.5l4.5 4.5-4.5 4.5",
  pin: "M7 3h6M8 3v5l-3 4h10l-3-4V3M10 12v5",
  plus: "M10 4.5v11M4.5 10h11",
  question: `${RING}M8 8a2 2 0 1 1 3 1.75c-.7.400-1 .75-1 1.5M10 13.75v.01`,
  report: "M4.5 2.75h7l4 4v10.5h-11zM7.5 14v-2M10 14V9M12.5 14v-3",
  right: "m8 6 4 4-4 4",
  rising: "M10 15.5v-11M5.5 9 10 4.5 14.5 9",
  stop: "M6.5 6.5h7v7h-7z",
  sun: "M13 10a3 3 0 1 1-6 0 3 3 0 0 1 6 0zM10 2.5V4M10 16v1.5M2.5 10H4M16 10h1.5M4.7 4.7l1 1M14.3 14.3l1 1M4.7 15.3l1-1M14.3 5.7l1-1",
  trash: "M3.5 5.5h13M8 5.5V3.25h4V5.5M5.25 5.5l.75 11.25h8l.75-11.25",
  upload: "M10 13V3.5M6 7l4-4 4 4M4 16.5h12",
  verified: `${RING}M7 10.25l2 2 4-4.5`,
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon", `icon-${name}`);
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
