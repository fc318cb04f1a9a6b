// A stdio server that is only a pipe to the socket named in its argument.
import { connect } from 'node:net';

process.stdin.pipe(connect(process.argv[2])).pipe(process.stdout);
