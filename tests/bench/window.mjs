// The window beside the MCP Inspector's web UI.
import { openDesktop } from './desk.mjs';
import { timeInspectorLaunch } from './inspector.mjs';
import { US, printComparison, printHead, sample } from './report.mjs';

export async function measureWindow(bench) {
  printHead(`The window: medians of ${bench.runs} runs`, 'work', US, 'Inspector', 'ratio', 'goal');
  const desktop = await openDesktop(bench.program('mcpdesk'));
  const medians = await sample(bench, {
    [US]: () => desktop.timeLaunch(bench.endpoint(50), 50),
    Inspector: () => timeInspectorLaunch(bench.endpoint(50), 50),
  });
  await desktop.close();
  printComparison('launch to 50 tools on screen', medians('ms'), ['Inspector'], 'ms', '15x');
  printComparison('memory then (PSS, all processes)', medians('mib'), ['Inspector'], 'MiB', '10x');
}
