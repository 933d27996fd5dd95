// Reads logs as JSON from standard input, and prints what the page's checker finds in each.
import { readFileSync } from "node:fs";
import { Chain } from "../src/trust/chain";

function findingsIn({ table, anchor, entries, lines }) {
  const found = [];
  const chain = new Chain(table, ({ seq, code }) => found.push([seq, code]), anchor);
  const lineAt = new Map(lines.map((line) => [line.seq, line]));
  for (const entry of entries) chain.feed(entry, lineAt.get(entry.seq));
  chain.finish();
  return found;
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(findingsIn)));
