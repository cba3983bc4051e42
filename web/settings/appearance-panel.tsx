import { Select } from "../ui/fields.tsx";
import { Panel } from "../ui/page.tsx";
import { useTheme } from "../ui/theme.ts";

const THEMES = [
  ["system", "Same as this device"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export default function AppearancePanel() {
  const { theme, choose } = useTheme();
  return (
    <Panel title="Appearance" about="Remembered in this browser.">
      <Select label="Theme" options={THEMES} value={theme} onChange={({ target }) => choose(target.value)} />
    </Panel>
  );
}
