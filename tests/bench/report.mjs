// Takes medians, and prints them as Markdown tables.
export const US = 'MCP Desk';

export function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

// Runs the contenders by turns, so that a change in the machine's load falls on all alike. Each gives an object of
// figures, and its first run is not counted. With `peerRuns`, a slow peer runs only that often, and every run counts.
// The function returned gives each contender's median of one figure, or what `summary` makes of its runs.
export async function sample({ runs, withPeers }, contenders, peerRuns) {
  const samples = Object.entries(contenders)
    .filter(([name]) => name === US || withPeers)
    .map(([name, run]) => ({ name, run, figures: [], slow: name !== US && peerRuns > 0 }));
  for (let round = 0; round <= runs; round++) {
    for (const { run, figures, slow } of samples) {
      if (slow && (round === 0 || round > peerRuns)) continue;
      const measured = await run();
      if (round > 0) figures.push(measured);
    }
  }
  return (key, summary = median) => Object.fromEntries(samples.map(({ name, figures }) => [name, summary(figures.map((f) => f[key]))]));
}

export function shown(figure, unit) {
  if (figure === undefined) return '';
  const digits = figure < 100 ? 1 : 0;
  return `${figure.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`;
}

export const printCells = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function printHead(title, ...columns) {
  console.log(`\n${title}\n`);
  printCells(...columns);
  console.log(`|${'---|'.repeat(columns.length)}`);
}

// A row of work, our figure, each of `peers`, the ratio to the better peer, and the goal.
export function printComparison(work, figures, peers, unit, goal) {
  const best = Math.min(...peers.map((name) => figures[name] ?? Infinity));
  const ratio = best === Infinity ? '' : `${(best / figures[US]).toFixed(1)}x`;
  printCells(work, ...[US, ...peers].map((name) => shown(figures[name], unit)), ratio, goal);
}
