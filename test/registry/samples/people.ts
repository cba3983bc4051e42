import { after } from "../scene.ts";

export const publicEvents = ["preferences.time_zone_set", "preferences.flag_set"];

export const samples = {
  get_preferences: {},
  set_time_zone: { time_zone: "Europe/Berlin" },
  set_feature_flag: { feature: "plans", enabled: false },

  create_personal_key: { name: "laptop" },
  list_personal_keys: {},
  revoke_personal_key: after(({ owner }) => owner.call("create_personal_key", { name: "laptop" }), {
    name: "owner.laptop",
  }),
};
