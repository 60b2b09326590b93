// Runs before the first paint, so that a dark page never flashes white.
function storedTheme(): string | null {
  try {
    return localStorage.getItem("ledger.theme");
  } catch {
    return null;
  }
}

document.documentElement.dataset.theme =
  storedTheme() ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
