import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { startModel } from "./model.js";
import { INSTRUCTIONS, PROMPT, installed, makeProject } from "./project.js";

const UPDATE = "mcp_orienteer_update_task";
const read = (/** @type {string} */ name) => ({ tool: "read_file", input: { file_path: `src/${name}.js` } });

test("Gemini CLI: a prompt, files, a refusal, a subagent and a compaction", { timeout: 120_000 }, async (t) => {
  const project = await makeProject(t, "gemini");
  const turns = {
    update: { tool: UPDATE, input: { action: "note", task: "MAIN-1", text: "The damper sticks" } },
    refused: { tool: UPDATE, input: { action: "next", task: "SUB-1" } },
    read: read("damper"),
    edit: { tool: "write_file", input: { file_path: "src/damper.js", content: "export const opening = 2;\n" } },
    delegate: { tool: "invoke_agent", input: { agent_name: "generalist", prompt: "Sweep" } },
    subagentReads: read("wheel"),
    subagentUpdates: { tool: UPDATE, input: { action: "note", task: "SUB-1", text: "Swept" } },
    subagentEnds: { tool: "complete_task", input: { result: { response: "Done" } } },
    readAgain: read("wheel"),
    pause: { text: "Done" },
    // It compacts only what came before the latest prompt.
    overflow: { ...read("damper"), tokens: 990_000 },
    compacted: read("damper"),
    end: { text: "Done" },
  };
  const summary = "<state_snapshot>Some work was done.</state_snapshot>";
  const { url, before } = await startModel(t, turns, { isCompaction: /state_snapshot/, summary });
  Object.assign(project.variables, { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted", GEMINI_CLI_NO_RELAUNCH: "1" });
  const settings = {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    model: { name: "gemini-2.5-pro" },
    privacy: { usageStatisticsEnabled: false },
    security: { auth: { selectedType: "gemini-api-key" } },
    telemetry: { enabled: false },
    tools: { allowed: [UPDATE, "invoke_agent", "write_file"] },
  };
  project.write(join(project.home, ".gemini/settings.json"), JSON.stringify(settings));
  project.write(join(project.home, ".gemini/trustedFolders.json"), JSON.stringify({ [project.root]: "TRUST_FOLDER" }));
  const gemini = join(installed, "@google/gemini-cli/bundle/gemini.js");
  await project.run("node", gemini, "--prompt", PROMPT);
  await project.run("node", gemini, "--resume", "latest", "--prompt", "Go on");

  assert.deepEqual(Object.keys(before), Object.keys(turns));
  assert.match(before.update.news, /MAIN-1[^]*Cool the kiln slowly/);
  assert.match(before.update.all, INSTRUCTIONS);
  assert.match(before.read.news, /no step is in progress/);
  assert.match(before.edit.news, /Never shut the damper/);
  assert.match(before.subagentReads.all, INSTRUCTIONS);
  assert.match(before.subagentUpdates.news, /Oil the wheel/);
  assert.match(before.pause.news, /Oil the wheel/);
  for (const uncompacted of [before.delegate, before.compacted]) {
    assert.doesNotMatch(uncompacted.news, /hook_context/);
  }
  assert.match(before.end.news, /task is MAIN-1[^]*Files edited for it: src\/damper.js[^]*Never shut the damper/);
  assert.match(await project.log("SUB-1"), /Swept/);
  assert.equal(await project.status(), " M src/damper.js\n");
});
