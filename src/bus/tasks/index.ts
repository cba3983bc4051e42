import { defineFeature } from "#runtime";
import { getTask, listMyTasks, listTasks, updateTask } from "./operations.ts";

export {
  alertTask,
  createTask,
  nextTaskNumber,
  saveTask,
  type TaskPatch,
  taskAlerted,
  taskAudience,
  taskChanged,
  taskChanging,
} from "./lifecycle.ts";
export { assignMentions, Mentioned, readMentions } from "./mentions.ts";
export { reclaimFromOutsiders } from "./outsiders.ts";
export { abridge, codeOf, presentTask, presentTasks, Task, TaskStatus } from "./schema.ts";
export { noteMailing, postStatusNote } from "./status-note.ts";
export {
  activeTasks,
  alertedTasks,
  findTask,
  isOpenToRoom,
  readyTasks,
  requireTask,
  type TaskRow,
  wakingTasks,
} from "./store.ts";
export { checkAssignee, requestUpdate, vetUpdate } from "./updating.ts";

export const tasks = defineFeature({ operations: [listMyTasks, updateTask, getTask, listTasks] });
