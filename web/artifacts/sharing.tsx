import { KeyRound, Share2 } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { write } from "../api/operations.ts";
import { VisibilityControl } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { artifact } from "./index.ts";
import type { Artifact } from "./types.ts";

const Part = ({ title, aside, children }: PropsWithChildren<{ title: string; aside?: ReactNode }>) => (
  <div className="space-y-1.5">
    <div className="flex items-center justify-between">
      <h3 className="text-[13px] font-medium">{title}</h3>
      {aside}
    </div>
    {children}
  </div>
);

export const Sharing = ({ item }: { item: Artifact }) => (
  <Dialog title="Share" trigger={<Button icon={Share2}>Share</Button>}>
    {() => (
      <div className="space-y-5">
        <Part title="Who can see it" aside={<VisibilityControl item={item} options={artifact.visibilities} />}>
          <p className="text-[13px] text-muted">
            {item.view_url
              ? `It is ${item.visibility}, so its link needs no account.`
              : "Make it unlisted or public, and it gets a link that needs no account."}
          </p>
        </Part>
        {item.view_url && (
          <Part title="Link">
            <CodeBlock label="the link">{item.view_url}</CodeBlock>
          </Part>
        )}
        {item.share_url && (
          <Part title="As a page of its own">
            <CodeBlock label="the page's link">{item.share_url}</CodeBlock>
          </Part>
        )}
        <div className="border-t pt-5">
          <Password item={item} />
        </div>
      </div>
    )}
  </Dialog>
);

function Password({ item: { id, has_password, visibility } }: { item: Artifact }) {
  if (has_password) {
    const remove = (
      <Button label="Remove the password" action={() => write("DELETE /artifacts/:id/password", { id })}>
        Remove
      </Button>
    );
    return (
      <Notice tone="good" icon={KeyRound} action={remove}>
        The link asks for a password.{visibility === "public" && " Members can read it here without one."}
      </Notice>
    );
  }
  return (
    <Form
      submit="Set password"
      look="plain"
      action={({ text }) => write("PUT /artifacts/:id/password", { id, password: text("password") })}
    >
      <TextField
        label="Password for the link"
        name="password"
        hint="Optional. At least 8 characters. Copy it now: it is not shown again."
        minLength={8}
        maxLength={1000}
        spellCheck={false}
        autoCapitalize="none"
        required
      />
    </Form>
  );
}
