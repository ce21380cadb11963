// A small git repository and a home folder of its own, for one run of a client.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { env, execPath } from "node:process";
import { URL, fileURLToPath } from "node:url";
import { promisify } from "node:util";

const target = resolve(fileURLToPath(new URL("../../../..", import.meta.url)), env.CARGO_TARGET_DIR ?? "target");

/** Where `run` has installed the clients. */
export const installed = join(target, "clients/node_modules");

/** A prompt that the note "Cool the kiln slowly" fits. */
export const PROMPT = "Why does the glaze crack when the kiln cools?";

/** A word of the lines that `setup` adds to the instruction file. */
export const INSTRUCTIONS = /orienteer code impact/;

/**
 * A project that is set up for `client` and committed. Its current task is MAIN-1, and SUB-1 is open
 * beside it. It has a note about `src/damper.js`, one about `src/wheel.js` and one that fits `PROMPT`.
 *
 * @param {import("node:test").TestContext} t
 * @param {string} client
 */
export async function makeProject(t, client) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "orienteer-")));
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 10 }));
  const [root, home] = [join(folder, "project"), join(folder, "home")];
  const PATH = [join(target, "debug"), dirname(execPath), "/usr/bin", "/bin"].join(delimiter);
  /** All of a program's environment. @type {Record<string, string>} */
  const variables = { HOME: home, PATH, DO_NOT_TRACK: "1" };

  /** @type {(path: string, text: string) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(resolve(root, path)), { recursive: true });
    writeFileSync(resolve(root, path), text);
  };
  /** @type {(program: string, ...args: string[]) => Promise<string>} */
  const run = async (program, ...args) => {
    const running = promisify(execFile)(program, args, { cwd: root, env: variables, signal: t.signal });
    running.child.stdin?.end();
    return (await running).stdout;
  };

  write(join(home, ".gitconfig"), "[user]\nname = test\nemail = test@example.org\n");
  write("src/damper.js", "export const opening = 1;\n");
  write("src/wheel.js", "export const speed = 1;\n");
  await run("git", "init", "--initial-branch=main");
  const add = ["notes", "add", "--title"];
  await run("orienteer", ...add, "Cool the kiln slowly", "--tag", "kiln", "--tag", "glaze", "Or the glaze cracks.");
  await run("orienteer", ...add, "Never shut the damper", "--path", "src/damper.js", "It smokes.");
  await run("orienteer", ...add, "Oil the wheel", "--path", "src/wheel.js", "It squeaks.");
  await run("orienteer", "setup", client);
  await run("git", "add", ".");
  await run("git", "commit", "--message=Start");
  await run("orienteer", "task", "start", "MAIN-1", "Fire the vases");
  await run("orienteer", "task", "start", "SUB-1", "Sweep the floor", "--parallel");

  return {
    root,
    home,
    variables,
    run,
    write,
    read: (/** @type {string} */ path) => readFileSync(resolve(root, path), "utf8"),
    log: (/** @type {string} */ key) => run("orienteer", "task", "show", "log", "--task", key),
    status: () => run("git", "status", "--porcelain", "--untracked-files=all"),
  };
}
