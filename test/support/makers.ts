/** For each kind of item, a call that makes one with this title. The access test fails for a kind that has none. */
export const MAKERS = {
  collection: (name) => ["create_collection", { name }],
  file: (filename) => ["create_file", { filename, content_text: "what it says" }],
  memory: (content) => ["remember", { content }],
  term: (term) => ["create_term", { term, definition: "what it means" }],
};
