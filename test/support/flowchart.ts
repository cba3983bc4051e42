/** A flowchart as a model writes one: no places and no sizes. */
export const FLOWCHART = [
  { id: "start", type: "ellipse", label: "Pull request opened" },
  { id: "checks", label: "Run lint and tests" },
  { id: "green", type: "diamond", label: "All green?" },
  { id: "fix", label: "Fix what failed", color: "red" },
  { id: "review", label: "Ask a person to review the change" },
  { id: "done", type: "ellipse", label: "Merged" },
  { from: "start", to: "checks" },
  { from: "checks", to: "green" },
  { from: "green", to: "review", label: "yes" },
  { from: "green", to: "fix", label: "no" },
  { from: "fix", to: "checks", label: "push again", dashed: true },
  { from: "review", to: "done", label: "approved" },
];
