import { all } from "../features.ts";
import { Select } from "../ui/fields.tsx";
import { Page, Panel } from "../ui/page.tsx";
import { Each } from "../ui/part.tsx";
import { useTheme } from "../ui/theme.ts";

const THEMES = [
  ["system", "Same as this device"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export default function SettingsPage() {
  const { theme, choose } = useTheme();
  return (
    <Page title="Settings">
      <Panel title="Appearance" about="Remembered in this browser.">
        <Select label="Theme" options={THEMES} value={theme} onChange={({ target }) => choose(target.value)} />
      </Panel>
      <Each of={all("settingsPanels")} />
    </Page>
  );
}
