import { useMutation } from "@tanstack/react-query";
import { write } from "../api/operations.ts";
import type { Destination } from "../feature.ts";
import { all } from "../features.ts";
import { Checkbox } from "../ui/fields.tsx";
import { Panel } from "../ui/page.tsx";
import { toastError } from "../ui/toast.tsx";
import { flagOf, useFlags } from "./flags.ts";

export default function FeaturesPanel() {
  return (
    <Panel
      title="Features"
      about="Turn off what your team does not use, and its pages are hidden from everyone. Nothing is deleted, and agents keep their tools."
    >
      <div className="grid grid-cols-2 gap-x-5 gap-y-1 sm:grid-cols-3">
        {all("navigation")
          .filter(({ isCore }) => !isCore)
          .map((destination) => (
            <Flag key={destination.to} of={destination} />
          ))}
      </div>
    </Panel>
  );
}

function Flag({ of: { label, to, icon: Icon } }: { of: Destination }) {
  const isOn = !useFlags().hiddenAt(to);
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (enabled: boolean) => write("PUT /preferences/features/:feature", { feature: flagOf(to), enabled }),
    onError: toastError,
  });
  return (
    <Checkbox checked={isPending ? variables : isOn} onChange={({ target }) => mutate(target.checked)}>
      <Icon className="text-muted" />
      {label}
    </Checkbox>
  );
}
