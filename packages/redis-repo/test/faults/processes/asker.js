// Asks a worker's HTTP server how many handlers have started, again and again, until all have. It is a process of its
// own, with a bare socket, because a test's process is too busy to ask again at once.
import { connect } from 'node:net';
import { print } from './output.js';

const { port, total } = JSON.parse(process.argv[2]);
const socket = connect(port, '127.0.0.1');
const ask = () => socket.write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n');
const answers = new Set();

socket.on('data', (response) => {
  const started = Number(response.toString().split('\r\n\r\n')[1]);
  if (answers.size === 0) print({ type: 'ready' });
  answers.add(started);
  if (started < total) return ask();
  print({ type: 'answers', answers: [...answers] });
  socket.end();
});
ask();
