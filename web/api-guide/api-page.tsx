import { Link } from "@tanstack/react-router";
import { FileJson, KeyRound } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { useSession } from "../api/session.ts";
import { ButtonAnchor } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { NameField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Panel, Section } from "../ui/page.tsx";
import { Segments } from "../ui/segments.tsx";
import { curl, KEY_VARIABLE } from "./curl.ts";
import { OPENAPI_PATH, Routes } from "./routes.tsx";
import { TOPICS } from "./topics.ts";

export default function ApiPage() {
  const base = `${useSession().public_url}/api`;
  const [key, setKey] = useState<string>();
  const [topicId, setTopicId] = useState(TOPICS[0].id);
  const topic = TOPICS.find(({ id }) => id === topicId) ?? TOPICS[0];
  return (
    <Page
      title="API"
      actions={
        <ButtonAnchor icon={FileJson} href={OPENAPI_PATH} target="_blank" rel="noreferrer">
          OpenAPI
        </ButtonAnchor>
      }
    >
      <KeyPanel made={key} onMade={setKey} />
      <div className="space-y-3">
        <Segments label="Topic" options={TOPICS} value={topic.id} onChange={setTopicId} />
        <p className="text-muted">{topic.about}</p>
      </div>
      <div className="space-y-3">
        {topic.examples.map(({ does, ...request }) => (
          <Section key={does} title={does}>
            <CodeBlock label={`the command: ${does}`}>{curl(request, base, key)}</CodeBlock>
          </Section>
        ))}
      </div>
      <Section title="Routes" aside={<span className="truncate font-mono text-xs text-muted">{base}</span>}>
        <Routes under={topic.id} />
      </Section>
    </Page>
  );
}

const KeyPanel = ({ made, onMade }: { made?: string; onMade(key: string): void }) => (
  <Panel
    title="Your key"
    about={
      <>
        It acts under your name, but approves nothing. Revoke it in{" "}
        <Link to="/settings" className="link">
          Settings
        </Link>
        .
      </>
    }
  >
    {made ? (
      <>
        <Notice tone="warn" icon={KeyRound}>
          The examples hold this key until you leave the page. It cannot be shown again.
        </Notice>
        <CodeBlock label="the key">{made}</CodeBlock>
      </>
    ) : (
      <Form
        submit="Make a key"
        action={async ({ text }) => onMade((await write("POST /me/keys", { name: text("name") })).token)}
      >
        <NameField
          label="Key name"
          autoFocus={false}
          placeholder="laptop"
          hint={`A new key is filled into the examples. Until then they read one from $${KEY_VARIABLE}.`}
        />
      </Form>
    )}
  </Panel>
);
