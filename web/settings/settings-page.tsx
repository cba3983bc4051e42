import { useMe } from "../api/session.ts";
import { all } from "../features.ts";
import { Page } from "../ui/page.tsx";
import { Each } from "../ui/part.tsx";

export default function SettingsPage() {
  return (
    <Page title="Settings">
      <Each of={all("settingsPanels")} />
      {useMe().is_admin && (
        <>
          <div className="border-t pt-8">
            <h2 className="text-lg font-semibold tracking-tight">Workspace</h2>
            <p className="text-muted">These hold for everyone. Only administrators see them.</p>
          </div>
          <Each of={all("adminPanels")} />
        </>
      )}
    </Page>
  );
}
