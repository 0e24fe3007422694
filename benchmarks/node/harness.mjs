// What the Node peers share. Each reads JSON from its input, and prints JSON.
import { readFileSync } from "node:fs";

export const given = JSON.parse(readFileSync(0, "utf8"));

/** Seconds on the clock and of CPU: the best of several runs, after one to warm up. */
export function timed(work, repeats = 5) {
  work();
  const best = { wall: Infinity, cpu: Infinity };
  for (let run = 0; run < repeats; run++) {
    const [clock, usage] = [performance.now(), process.cpuUsage()];
    work();
    const { user, system } = process.cpuUsage(usage);
    best.wall = Math.min(best.wall, (performance.now() - clock) / 1e3);
    best.cpu = Math.min(best.cpu, (user + system) / 1e6);
  }
  return best;
}
