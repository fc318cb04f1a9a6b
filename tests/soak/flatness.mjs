// Judges whether a process has stopped growing.

// How far the median may rise between the first and the last third of the samples.
export const ALLOWED = { memoryKiB: 1024, descriptors: 0, threads: 0 };
const FEWEST_SAMPLES = 9;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

// Yields { early, late, flat } for each measure.
export function judge(samples) {
  if (samples.length < FEWEST_SAMPLES) throw new Error(`Only ${samples.length} samples were taken with full buffers; run it for longer.`);
  const third = Math.floor(samples.length / 3);
  return Object.fromEntries(Object.entries(ALLOWED).map(([measure, allowed]) => {
    const [early, late] = [samples.slice(0, third), samples.slice(-third)].map((part) => median(part.map((sample) => sample[measure])));
    return [measure, { early, late, flat: late - early <= allowed }];
  }));
}
