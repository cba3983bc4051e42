import { useSyncExternalStore } from "react";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function subscribe(onChange: () => void) {
  const observer = new MutationObserver(onChange);
  observer.observe(root, { attributeFilter: ["data-theme"] });
  systemIsDark.addEventListener("change", onChange);
  return () => {
    observer.disconnect();
    systemIsDark.removeEventListener("change", onChange);
  };
}

/** `system`, `light` or `dark`. index.html applies the remembered one. */
function choose(theme: string) {
  root.dataset.theme = theme;
  localStorage.setItem("ab-theme", theme);
}

export function useTheme() {
  const theme = useSyncExternalStore(subscribe, () => root.dataset.theme ?? "system");
  const isDark = useSyncExternalStore(subscribe, () => (theme === "system" ? systemIsDark.matches : theme === "dark"));
  return { theme, isDark, choose, toggle: () => choose(isDark ? "light" : "dark") };
}
