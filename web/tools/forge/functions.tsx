import { Plus } from "lucide-react";
import { useRead } from "../../api/operations.ts";
import { Badge } from "../../ui/badge.tsx";
import { ButtonLink } from "../../ui/button.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Section } from "../../ui/page.tsx";
import { EmptyRow, Loaded } from "../../ui/states.tsx";

export function Functions() {
  const read = useRead("GET /functions", {}, { changedBy: ["tool"] });
  const add = (
    <ButtonLink to="/tools/forge" icon={Plus}>
      New function
    </ButtonLink>
  );
  const empty = <EmptyRow>Describe some exact work, or write it in JavaScript, and it is a tool.</EmptyRow>;
  return (
    <Section title="Functions" aside={add}>
      <Loaded query={{ ...read, data: read.data?.functions }} empty={empty}>
        {(functions) => (
          <List>
            {functions.map(({ name, description, calls_out, version }) => (
              <Row
                key={name}
                to={`/tools/forge/${name}`}
                title={<span className="font-mono text-[13px] wrap-anywhere">{name}</span>}
                detail={description}
              >
                {calls_out && <Badge tone="warn">Calls out</Badge>}v{version}
              </Row>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}
