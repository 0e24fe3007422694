// A call as a command for a POSIX shell.

import { addressOf } from "./api.js";
import { storedKey } from "./key.js";

/** The body goes in a here-document, since an argument may hold only 128 KB. JSON is one line, so it cannot end that. */
export function curlCommand(call, output) {
  const words = ["curl", "--fail-with-body", quoted(addressOf(call))];
  if (storedKey()) words.push("-H", '"Authorization: Bearer $BOCAGE_API_KEY"');
  words.push("-o", quoted(output));
  if (call.file) words.push("--data-binary", quoted(`@./${call.file.name}`));
  if (!call.json) return words.join(" ");
  words.push("-H", quoted("Content-Type: application/json"), "--data-binary", "@-");
  return `${words.join(" ")} <<'JSON'\n${JSON.stringify(call.json)}\nJSON\n`;
}

function quoted(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
