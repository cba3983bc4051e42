import { KeyRound } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Facts, List, Row } from "../../ui/list.tsx";
import { Time } from "../../ui/time.tsx";

interface KeyListProps {
  keys: Output<"GET /keys">["keys"];
  revoke(name: string): Promise<unknown>;
}

export const KeyList = ({ keys, revoke }: KeyListProps) => (
  <List isBare>
    {keys.map(({ name, allow, last_used_at }) => (
      <Row
        key={name}
        lead={<KeyRound className="text-muted" />}
        title={name}
        detail={
          <Facts>
            <span>
              {last_used_at ? (
                <>
                  Used <Time at={last_used_at} />
                </>
              ) : (
                "Never used"
              )}
            </span>
            {allow.length > 0 && <span>also acts as {allow.join(", ")}</span>}
          </Facts>
        }
      >
        <Confirm verb="Revoke" what={`the key ${name}`} action={() => revoke(name)}>
          Any client that uses this key stops working at once.
        </Confirm>
      </Row>
    ))}
  </List>
);
