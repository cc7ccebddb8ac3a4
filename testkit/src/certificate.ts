import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOST } from './ports.js';
import { tempDir } from './reaper.js';

/** A self-signed certificate, which is its own CA, and its key: as PEM text and as files. */
interface Certificate {
  cert: string;
  key: string;
  certFile: string;
  keyFile: string;
}

let generated: Certificate | undefined;

/** The certificate of every TLS server and proxy this process starts, valid for 127.0.0.1 and localhost. */
export function certificate(): Certificate {
  generated ??= generate('localhost', `IP:${HOST},DNS:localhost`);
  return generated;
}

/** A new certificate for one name and no address. */
export function certificateFor(name: string): Certificate {
  return generate(name, `DNS:${name}`);
}

function generate(name: string, altNames: string): Certificate {
  const folder = tempDir();
  const certFile = join(folder, 'cert.pem');
  const keyFile = join(folder, 'key.pem');
  const request = [
    `req -x509 -nodes -days 30 -subj /CN=${name}`,
    '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -pkeyopt ec_param_enc:named_curve',
    `-addext subjectAltName=${altNames}`,
  ].flatMap((words) => words.split(' '));
  execFileSync('openssl', [...request, '-out', certFile, '-keyout', keyFile], { stdio: 'pipe' });
  return { cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8'), certFile, keyFile };
}
