import { after, OTHERS_WORDS } from "../scene.ts";

export const publicEvents = [
  "member.role_set",
  "room.listing_changed",
  "preferences.time_zone_set",
  "preferences.flag_set",
];

const withAda = (input) => after(({ addPerson }) => addPerson("ada"), input);
const withInvite =
  (input) =>
  async ({ admin }) => ({ id: (await admin("create_invite")).invite.id, ...input });

export const samples = {
  list_people: after(({ owner }) => owner.call("update_profile", { display_name: OTHERS_WORDS })),
  update_profile: { display_name: "Olive Owner", description: "runs the team" },
  set_role: withAda({ name: "ada", role: "admin" }),
  remove_person: withAda({ name: "ada" }),

  create_invite: { label: "the design team" },
  list_invites: withInvite(),
  switch_invite: withInvite({ enabled: false }),
  delete_invite: withInvite(),

  get_preferences: {},
  set_time_zone: { time_zone: "Europe/Berlin" },
  set_feature_flag: { feature: "plans", enabled: false },

  create_personal_key: { name: "laptop" },
  list_personal_keys: {},
  revoke_personal_key: after(({ owner }) => owner.call("create_personal_key", { name: "laptop" }), {
    name: "owner.laptop",
  }),
};
