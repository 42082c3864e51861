// Line icons on a 24 × 24 grid.

import { svg } from "./dom.js";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  first: "M17 5l-7 7 7 7M7 5v14",
  last: "M7 5l7 7-7 7M17 5v14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l5 5L20 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  undo: "M9 4L4 9l5 5M4 9h10a6 6 0 010 12h-4",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  book: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1zv14",
  replay: "M4 4v5h5M4.5 9A8 8 0 114 13M12 8v5l3 2",
  play: "M7 4l13 8-13 8z",
  menu: "M4 6h16M4 12h16M4 18h16",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  dice: "M7 4h10a3 3 0 013 3v10a3 3 0 01-3 3H7a3 3 0 01-3-3V7a3 3 0 013-3zM9 9h.01M15 15h.01M12 12h.01",
  swords: "M4 4h3l11 11-3 3L4 7zM13 20l7-7M17 17l3 3M20 4h-3l-5 5M20 4v3l-5 5M11 20l-7-7M7 17l-3 3M6 15l3-3M9 18l3-3",
  skull: "M8 21v-4c-3-1-4-3-4-6a8 8 0 0116 0c0 3-1 5-4 6v4zM12 18v3M9 10.5v2M15 10.5v2",
  grid: "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16",
  chart: "M4 4v16h16M7 15l4-5 3 3 6-7",
  flag: "M5 21V4h14l-3 4 3 4H5",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
