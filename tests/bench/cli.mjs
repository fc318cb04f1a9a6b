// The command line beside the MCP Inspector's and mcporter.
import { calling, listing, timer } from './commands.mjs';
import { US, printComparison, printHead, sample } from './report.mjs';

const PEERS = ['Inspector', 'mcporter'];
const MANY_TOOLS = 5000;
const BIG_BYTES = 10_000_000;

export async function measureCommands(bench) {
  const program = bench.program('mcpdesk-cli');
  const few = bench.endpoint(50);
  printHead(`The command line: medians of ${bench.runs} runs`, 'work', US, ...PEERS, 'ratio to the better peer', 'goal');
  for (const [work, goal, commands, isRight] of [
    ['one call, whole process', '20x', calling(program, few, 'echo', { message: 'echoed' }), (out) => out.includes('echoed')],
    ['list 5,000 tools as JSON', '10x', listing(program, bench.endpoint(MANY_TOOLS)), (out) => out.includes(`_${MANY_TOOLS - 1}"`)],
    // A peer may print only one of the result's two copies of the rows.
    ['a 10 MB result as JSON', '4x', calling(program, few, 'big', { bytes: BIG_BYTES }), (out) => out.length > BIG_BYTES / 3],
  ]) {
    if (!bench.wants(work)) continue;
    const timers = Object.entries(commands).map(([name, command]) => [name, timer(command, isRight)]);
    printComparison(work, (await sample(bench, Object.fromEntries(timers)))('ms'), PEERS, 'ms', goal);
  }
}
