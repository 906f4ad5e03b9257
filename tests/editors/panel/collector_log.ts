/** A log of `GODEBUG=gctrace=1` with a collection each second. The 7th is forced, and pauses longest. */
export function collectorLog(count: number): string {
  const lines = Array.from({ length: count }, (_, index) => {
    const number = index + 1;
    const [pause, forced] = number === 7 ? ["9", " (forced)"] : ["0.2", ""];
    const live = 10 + number;
    return (
      `gc ${number} @${number}.000s 3%: 0.1+40+${pause} ms clock, 0.4+1/30/50+0.8 ms cpu, ` +
      `${2 * live}->${2 * live + 1}->${live} MB, ${2 * live + 2} MB goal, 0 MB stacks, 0 MB globals, 4 P${forced}\n`
    );
  });
  return `listening\n${lines.join("")}`;
}
