import { defineFeature } from "#runtime";
import { deletion, restoration } from "#workspace/items";
import { skill } from "./kind.ts";
import { createSkill, getSkill, listSkills, updateSkill } from "./operations.ts";

export { invokedSkill } from "./invoking.ts";

export const skills = defineFeature({
  kinds: [skill],
  operations: [
    createSkill,
    getSkill,
    listSkills,
    updateSkill,
    deletion(skill, "delete_skill", "DELETE /skills/:id"),
    restoration(skill, "restore_skill", "POST /skills/:id/restore"),
  ],
});
