// Light or dark: the system's choice, until the user makes their own.

import { local } from "./storage.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");

export function followTheme() {
  apply();
  system.addEventListener("change", apply);
}

export function switchTheme() {
  const wanted = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  local.write("theme", wanted === systemTheme() ? null : wanted);
  apply();
}

function apply() {
  document.documentElement.dataset.theme = local.read("theme") ?? systemTheme();
  dispatchEvent(new Event("themechange"));
}
