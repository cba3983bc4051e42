/** For each kind of item, a call that makes one with this title. The access test fails for a kind that has none. */
export const MAKERS = {
  artifact: (title) => ["create_artifact", { title, content: "what it says" }],
  card_board: (title) => ["create_card_board", { title }],
  collection: (name) => ["create_collection", { name }],
  feature_request: (title) => ["create_feature_request", { title }],
  file: (filename) => ["create_file", { filename, content_text: "what it says" }],
  inbound_message: (subject) => ["save_message", { subject, text: "what it says", source: "manual" }],
  knowledge_page: (title) => ["update_knowledge_page", { collection: "Notes", title, text: "what is known" }],
  // The guard refuses this name without looking it up, so no preview is fetched.
  link: (title) => ["save_link", { title, url: "https://wiki.internal/" }],
  memory: (content) => ["remember", { content }],
  skill: (name) => ["create_skill", { name, instructions: "what to do" }],
  table: (name) => ["create_table", { name, columns: [{ name: "note" }] }],
  term: (term) => ["create_term", { term, definition: "what it means" }],
  todo: (title) => ["create_todo", { title }],
  whiteboard: (title) => ["create_whiteboard", { title }],
  widget: (title) => ["create_widget", { title, type: "stat", source: "todos" }],
};
