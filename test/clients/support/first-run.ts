export const DUMMY_KEY = "sk-for-the-scripted-model";

/** Each client's settings as they are once its user has answered its first questions, pointed at the scripted model. */
export const settingsAfterFirstRun = (modelUrl, project) => ({
  ".claude.json": JSON.stringify({
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  }),
  ".gemini/settings.json": JSON.stringify({
    security: { auth: { selectedType: "gemini-api-key" } },
    model: { name: "gemini-2.5-flash" },
  }),
  ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"

[projects."${project}"]
trust_level = "trusted"
`,
});
