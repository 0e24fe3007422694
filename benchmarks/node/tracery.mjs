import tracery from "tracery-grammar";
import { given, timed } from "./harness.mjs";

function expand() {
  const grammar = tracery.createGrammar(given.rules);
  grammar.addModifiers(tracery.baseEngModifiers);
  // Each result starts afresh, as ours do. Otherwise Tracery keeps every node, and runs at half the rate.
  const result = () => (grammar.clearState(), grammar.flatten("#origin#"));
  return Array.from({ length: given.count }, result).join("\n");
}

console.log(JSON.stringify(timed(expand)));
