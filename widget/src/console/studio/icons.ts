/** Stroked paths on a 24 by 24 grid. */
export const studioIcons = {
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  flow: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4",
  minus: "M5 12h14",
  play: "M7 4v16l13-8z",
  publish: "M21 3 3 10.5l7.5 3 3 7.5zM10.5 13.5 21 3",
  split: "M12 21v-8L5 5M12 13l7-8M5 10V5h5M19 10V5h-5",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  up: "M12 19V5M6 11l6-6 6 6",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
};
