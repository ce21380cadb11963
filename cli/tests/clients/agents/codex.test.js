import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { startModel } from "./model.js";
import { INSTRUCTIONS, PROMPT, installed, makeProject } from "./project.js";

const codex = join(installed, "@openai/codex/bin/codex.js");
const update = { tool: "update_task", namespace: "mcp__orienteer" };
const AGENTS = "multi_agent_v1";

/**
 * What `/hooks` writes to the user's settings when they approve the project's hooks.
 *
 * @param {Awaited<ReturnType<typeof makeProject>>} project
 */
async function approvals({ root, variables }) {
  const server = spawn("node", [codex, "app-server"], { cwd: root, env: variables, stdio: ["pipe", "pipe", "ignore"] });
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [root] } },
  ];
  server.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  const closed = once(server, "close");
  let text = "";
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.stdin.end();
    for (const { key, currentHash } of result.data[0].hooks) {
      text += `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
    }
  }
  await closed;
  return text;
}

test("Codex: a prompt, files, the variable's task, a subagent and a compaction", { timeout: 120_000 }, async (t) => {
  const project = await makeProject(t, "codex");
  const patch = "*** Update File: src/wheel.js\n@@\n-export const speed = 1;\n+export const speed = 2;";
  /** @type {(news: string) => object} */
  const spawned = (news) => ({ targets: [news.match(/agent_id\W+([\w-]+)/)?.[1]] });
  const turns = {
    update: { ...update, input: { action: "note", text: "The broom is broken" } },
    read: { tool: "exec_command", input: { cmd: "sed -n 1,5p src/damper.js" } },
    edit: { tool: "apply_patch", input: `*** Begin Patch\n${patch}\n*** End Patch\n` },
    delegate: { tool: "spawn_agent", namespace: AGENTS, input: { message: "Stoke the fire" } },
    wait: { after: /nickname/, tool: "wait_agent", namespace: AGENTS, input: spawned },
    subagentUpdates: { after: /Stoke/, ...update, input: { action: "note", task: "MAIN-1", text: "Stoked" } },
    subagentEnds: { text: "Done" },
    overflow: { tool: "exec_command", input: { cmd: "true" }, tokens: 990_000 },
    end: { text: "Done" },
  };
  const { url, before } = await startModel(t, turns, { isCompaction: /CONTEXT CHECKPOINT COMPACTION/ });
  const settings = `
    model = "gpt-5.5"
    model_provider = "scripted"
    sandbox_mode = "workspace-write"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    features.plugins = false
    model_providers.scripted = { name = "scripted", base_url = "${url}/v1" }
    projects.${JSON.stringify(project.root)}.trust_level = "trusted"
  `;
  const file = join(project.home, ".codex/config.toml");
  project.write(file, settings);
  project.write(file, settings + (await approvals(project)));
  project.variables.ORIENTEER_TASK = "SUB-1";
  await project.run("node", codex, "exec", PROMPT);

  assert.deepEqual(Object.keys(before).sort(), Object.keys(turns).sort());
  assert.match(before.update.news, /task is SUB-1[^]*Cool the kiln slowly/);
  assert.match(before.update.all, INSTRUCTIONS);
  assert.match(before.edit.news, /Never shut the damper/);
  assert.match(before.delegate.news, /Oil the wheel/);
  assert.match(before.subagentUpdates.news, /The agent that started you[^]*Task: SUB-1/);
  assert.match(before.end.news, /task is SUB-1[^]*The broom is broken[^]*Files edited for it: src\/wheel.js/);
  assert.match(await project.log("SUB-1"), /The broom is broken/);
  assert.match(await project.log("MAIN-1"), /Fire the vases\n.*Stoked\n$/);
  assert.equal(await project.status(), " M src/wheel.js\n");
});
