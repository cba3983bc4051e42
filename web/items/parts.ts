// What a kind's pages are made of. A folder's `index.ts` imports only kind.ts, which keeps these out of the first script.
export { CollectionPicker, useCollections } from "./collection-picker.tsx";
export { ItemFormPage } from "./form-page.tsx";
export { ItemForm, StaleNotice } from "./item-form.tsx";
export { ItemActions, ItemCard, ItemFacts, ItemGrid, ItemRow } from "./item-views.tsx";
export { ItemsPage } from "./items-page.tsx";
export { LoadedItem } from "./loaded-item.tsx";
export { NewItem } from "./new-item.tsx";
export { SelectItem } from "./selection.tsx";
export { moveToTrash } from "./trash.tsx";
export { useItems } from "./use-items.ts";
export { VisibilityBadge, VisibilityControl, VisibilityField, visibilityIn } from "./visibility.tsx";
