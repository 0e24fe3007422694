import LSystem from "lindenmayer";
import { given, timed } from "./harness.mjs";

const plant = () => new LSystem({ axiom: "X", productions: { X: "F-[[X]+X]+F[+FX]-X", F: "FF" } });

function monopodial() {
  const m = (symbol, ...params) => ({ symbol, params });
  const side = (symbol, l, w) => m(symbol, l * 0.6, w * 0.707);
  const ahead = (symbol, l, w) => m(symbol, l * 0.9, w * 0.707);
  return new LSystem({
    axiom: [m("A", 1, 10)],
    productions: {
      A: ({ params: [l, w] }) =>
        [m("!", w), m("F", l), m("["), m("&", 45), side("B", l, w), m("]"), m("/", 137.5), ahead("A", l, w)],
      B: ({ params: [l, w] }) =>
        [m("!", w), m("F", l), m("["), m("-", 45), m("$"), side("C", l, w), m("]"), ahead("C", l, w)],
      C: ({ params: [l, w] }) =>
        [m("!", w), m("F", l), m("["), m("+", 45), m("$"), side("B", l, w), m("]"), ahead("B", l, w)],
    },
  });
}

let modules;
function derive() {
  const system = { plant, monopodial }[given.system]();
  system.iterate(given.iterations);
  modules = system.axiom.length;
}

console.log(JSON.stringify({ ...timed(derive), modules }));
