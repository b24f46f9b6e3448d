// Light or dark: the system's choice until the user makes one.

const root = document.documentElement;

try {
  root.style.colorScheme = localStorage.getItem("theme") ?? "";
} catch {
  // Storage may be turned off.
}

export function toggleTheme() {
  const now = root.style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.style.colorScheme = now === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("theme", root.style.colorScheme);
  } catch {
    // Then the choice lasts for this visit.
  }
}
