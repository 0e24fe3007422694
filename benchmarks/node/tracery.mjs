import tracery from "tracery-grammar";
import { given, timed } from "./harness.mjs";

function expand() {
  const grammar = tracery.createGrammar(given.rules);
  grammar.addModifiers(tracery.baseEngModifiers);
  return Array.from({ length: given.count }, () => grammar.flatten("#origin#")).join("\n");
}

console.log(JSON.stringify(timed(expand)));
