// Light or dark: the system's, until the user picks the other one.

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const changed = () => dispatchEvent(new Event("themechange"));
system.addEventListener("change", changed);

export const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

export function switchTheme() {
  const dark = !isDark();
  if (dark === system.matches) {
    delete root.dataset.theme;
    delete localStorage.theme;
  } else {
    root.dataset.theme = localStorage.theme = dark ? "dark" : "light";
  }
  changed();
}
