// Reads exchanges on stdin. Each request must be the one that jira.js builds from the same
// parameters, and each answer must fit its schema. Prints the operations that were seen.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

process.env.AUDIT_SCHEMAS = 'true'; // makes a key that a schema does not know an error

const cloud = `${process.argv[2]}/node_modules/jira.js/dist/cloud`;
const load = (path) => import(pathToFileURL(`${cloud}/${path}`));
const schemas = await load('parameters/index.js');
const files = readdirSync(`${cloud}/api`).filter((name) => name.endsWith('.js'));
const api = Object.assign({}, ...(await Promise.all(files.map((name) => load(`api/${name}`)))));

const recorder = { sendRequest: (config) => config };
const given = (values) =>
  Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined));

async function operationFor({ method, path }, parameters) {
  for (const [name, call] of Object.entries(api)) {
    const config = await Promise.resolve().then(() => call(recorder, parameters)).catch(() => {});
    if (config?.url === path && config.method === method) return [name, config];
  }
  assert.fail(`jira.js has no ${method} ${path}`);
}

const seen = new Set();
for (const { request, answer } of JSON.parse(readFileSync(0, 'utf8'))) {
  const issueIdOrKey = request.path.match(/\/issue\/(\d+|\w+-\d+)/)?.[1];
  const id = request.path.match(/\/comment\/(\d+)/)?.[1];
  const parameters = { issueIdOrKey, ...(id && { id }), ...request.query, ...request.body };
  const [name, config] = await operationFor(request, parameters);
  assert.deepEqual(given(config.searchParams), request.query);
  assert.deepEqual(given(config.body), request.body ?? {});
  if (request.body) schemas[`${name[0].toUpperCase()}${name.slice(1)}Schema`].parse(parameters);
  config.schema?.parse(answer);
  seen.add(name);
}
console.log(JSON.stringify([...seen].sort()));
