import type { ItemTitles } from "#bus/activity";
import { defineFeature } from "#runtime";
import { deletion } from "#workspace/items";
import { widget } from "./kind.ts";
import { createWidget, getWidget, listWidgets, updateWidget } from "./operations.ts";
import { previewWidget, readWidget } from "./reading.ts";

export { widget };

export const widgets = (titlesOf: ItemTitles) =>
  defineFeature({
    operations: [
      createWidget,
      getWidget,
      listWidgets,
      readWidget(titlesOf),
      previewWidget(titlesOf),
      updateWidget,
      deletion(widget, "remove_widget", "DELETE /widgets/:id"),
    ],
  });
