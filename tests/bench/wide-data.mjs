// Made-up words and records that are uneven as real ones are, and the same on every run.
const SYLLABLES = ['ka', 'lo', 'mi', 'ren', 'tor', 'vel', 'sha', 'qui', 'den', 'bar', 'os', 'ul', 'fen', 'gri', 'pa', 'zu'];
const PLACES = ['Århus', 'Évora', 'Київ', '札幌', 'Valparaíso', 'Perth', 'İzmir'];

function scramble(seed) {
  const mixed = Math.imul(seed ^ (seed >>> 15), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 13), 0x85ebca6b) >>> 4;
}

export const word = (seed) => [0, 4, 8].slice(0, 2 + (seed % 2)).map((shift) => SYLLABLES[(scramble(seed + 1) >>> shift) % 16]).join('');
export const sentence = (seed, words) => `${Array.from({ length: words }, (_, index) => word(seed * 31 + index)).join(' ')}.`;

export const record = (index) => ({
  id: `ord_${scramble(index + 1).toString(36)}${index}`,
  customer: `${word(index)} ${word(index + 99)}`,
  place: PLACES[scramble(index) % PLACES.length],
  total: (scramble(index + 5) % 10_000_000) / 100,
  placed: new Date(Date.UTC(2024, 0, 1) + scramble(index + 9) * 100).toISOString(),
  ...(index % 7 ? { labels: [word(index + 1), word(index + 2)] } : {}),
  remark: index % 3 ? sentence(index, 1 + (index % 9)) : null,
});
