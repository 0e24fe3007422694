// Expands each grammar's origin with the reference Tracery, always taking the first alternative.
const tracery = require("tracery-grammar");

tracery.setRng(() => 0);
const texts = JSON.parse(require("fs").readFileSync(0, "utf8")).map((rules) => {
  const grammar = tracery.createGrammar(rules);
  grammar.addModifiers(tracery.baseEngModifiers);
  return grammar.flatten("#origin#");
});
console.log(JSON.stringify(texts));
