import { useRead } from "../../api/operations.ts";
import { ForAdmins } from "../../ui/for-admins.tsx";
import { Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Editor } from "./editor.tsx";

export default function ForgePage({ name }: { name?: string }) {
  return (
    <Page title={name ?? "New function"} parent={{ label: "Tools", to: "/tools" }}>
      <ForAdmins why="Only they can read and write functions. You can call those that they have saved.">
        {name === undefined ? <Editor /> : <SavedFunction key={name} name={name} />}
      </ForAdmins>
    </Page>
  );
}

const SavedFunction = ({ name }: { name: string }) => (
  <Loaded query={useRead("GET /functions/:name", { name }, { changedBy: ["tool"] })}>
    {(saved) => <Editor saved={saved} />}
  </Loaded>
);
