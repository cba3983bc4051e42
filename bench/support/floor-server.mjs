// The least that a durable message server can do: bare node:http, one insert per request, shared commits.
import { createServer } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";

const database = new DatabaseSync(join(process.argv[2], "floor.sqlite3"));
database.exec("pragma journal_mode = wal; pragma synchronous = full");
database.exec("create table messages (seq integer primary key, recipient text, text text)");
const insert = database.prepare("insert into messages (recipient, text) values (?, ?)");

let batch = [];

function commit() {
  const writes = batch;
  batch = [];
  database.exec("begin immediate");
  const seqs = writes.map(({ message }) => insert.run(message.to, message.text).lastInsertRowid);
  database.exec("commit");
  for (const [index, { response }] of writes.entries()) {
    response.setHeader("content-type", "application/json").end(JSON.stringify({ seq: seqs[index] }));
  }
}

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    if (batch.push({ message: JSON.parse(Buffer.concat(chunks)), response }) === 1) setImmediate(commit);
  });
});
server.listen(0, "127.0.0.1", () => console.log(`listening on http://127.0.0.1:${server.address().port}`));
