import { after } from "../scene.ts";

const withDuet = (input) => after(({ admin }) => admin("enrol_agent", { name: "duet", type: "duet" }), input);

export const samples = {
  enrol_agent: { name: "duet", type: "duet" },
  create_pairing_code: withDuet({ agent: "duet" }),
  describe_setup: withDuet({ agent: "duet" }),
  set_via: withDuet({ agent: "claude", via: "duet" }),
};
