import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startModel } from "./model.js";
import { INSTRUCTIONS, PROMPT, installed, makeProject } from "./project.js";

const UPDATE = "mcp__orienteer__update_task";

/**
 * Runs one prompt, and gives what reached the model before each turn.
 *
 * @param {import("node:test").TestContext} t
 * @param {Awaited<ReturnType<typeof makeProject>>} project
 * @param {Record<string, import("./model.js").Turn>} turns
 */
async function converse(t, project, turns) {
  const model = await startModel(t, turns, { isCompaction: /<summary>/ });
  Object.assign(project.variables, {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "scripted",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
    // It is on by default, but only with Anthropic's own address.
    ENABLE_TOOL_SEARCH: "true",
  });
  const permissions = { defaultMode: "acceptEdits", allow: [UPDATE, "mcp__orienteer__remember", "EnterWorktree"] };
  const settings = { enabledMcpjsonServers: ["orienteer"], permissions };
  project.write(join(project.home, ".claude/settings.json"), JSON.stringify(settings));
  await project.run("node", join(installed, "@anthropic-ai/claude-code/cli-wrapper.cjs"), "--print", PROMPT);
  assert.deepEqual(Object.keys(model.before), Object.keys(turns));
  return model.before;
}

test("Claude Code: a prompt, files, a task, a subagent and a compaction", { timeout: 120_000 }, async (t) => {
  const project = await makeProject(t, "claude");
  const [damper, wheel] = ["damper", "wheel"].map((name) => join(project.root, `src/${name}.js`));
  const before = await converse(t, project, {
    update: { tool: UPDATE, input: { action: "note", task: "MAIN-1", text: "The damper sticks" } },
    read: { tool: "Read", input: { file_path: damper } },
    edit: { tool: "Edit", input: { file_path: damper, old_string: "1", new_string: "2" } },
    delegate: { tool: "Agent", input: { description: "Sweep", prompt: "Sweep", run_in_background: false } },
    subagentReads: { tool: "Read", input: { file_path: wheel } },
    subagentUpdates: { tool: UPDATE, input: { action: "note", task: "SUB-1", text: "Swept" } },
    subagentEnds: { text: "Done" },
    readAgain: { tool: "Read", input: { file_path: wheel } },
    overflow: { tool: "Read", input: { file_path: damper }, tokens: 990_000 },
    end: { text: "Done" },
  });

  assert.match(before.update.news, /MAIN-1[^]*Cool the kiln slowly/);
  assert.match(before.update.all, INSTRUCTIONS);
  const loaded = before.update.tools.filter((tool) => !tool.defer_loading).map((tool) => tool.name);
  assert.ok(loaded.includes("mcp__orienteer__brief") && !loaded.includes(UPDATE), `${loaded}`);
  assert.match(before.edit.news, /Never shut the damper/);
  assert.doesNotMatch(before.delegate.news, /Never shut the damper/);
  assert.match(before.subagentReads.news, /The agent that started you[^]*Task: MAIN-1[^]*The damper sticks/);
  assert.match(before.subagentUpdates.news, /Oil the wheel/);
  assert.match(before.overflow.news, /Oil the wheel/);
  assert.match(before.end.news, /task is MAIN-1[^]*The damper sticks[^]*Files edited for it: src\/damper.js/);
  assert.match(await project.log("SUB-1"), /Swept/);
  assert.equal(await project.status(), " M src/damper.js\n");
});

test("Claude Code: the tools follow a subagent and the session into worktrees", { timeout: 120_000 }, async (t) => {
  const project = await makeProject(t, "claude");
  const isolated = { description: "Sweep", prompt: "Sweep", run_in_background: false, isolation: "worktree" };
  const before = await converse(t, project, {
    delegate: { tool: "Agent", input: isolated },
    subagentStarts: { tool: UPDATE, input: { action: "start", key: "ISO-1", text: "Sweep apart", steps: ["Corners"] } },
    subagentEnds: { text: "Done" },
    enter: { tool: "EnterWorktree", input: { name: "try" } },
    start: { tool: UPDATE, input: { action: "start", key: "TRY-1", text: "Try a glaze" } },
    remember: { tool: "mcp__orienteer__remember", input: { title: "Test on a tile", text: "It is cheap." } },
    unallowed: { tool: "mcp__orienteer__read_task", input: {} },
    updateMain: { tool: UPDATE, input: { action: "note", task: "MAIN-1", text: "From afar", root: project.root } },
    end: { text: "Done" },
  });

  const worktree = join(project.root, ".claude/worktrees/try");
  assert.match(before.subagentEnds.news, /Wrote [^ ]*worktrees\/agent-\w+\/.aid\/context.json/);
  assert.match(before.start.news, /which has its own tasks[^]*MAIN-1/);
  assert.ok(before.remember.news.includes(`Wrote ${worktree}/.aid/context.json`), before.remember.news);
  assert.ok(before.unallowed.news.includes(`${worktree}/knowledge`), before.unallowed.news);
  assert.match(before.updateMain.news, /"is_error":true/, "the hook must grant no permission");
  const notes = [worktree, project.root].map((root) => existsSync(join(root, "knowledge/test-on-a-tile.md")));
  assert.deepEqual(notes, [true, false]);
  assert.doesNotMatch(project.read(".aid/context.json"), /TRY-1|ISO-1/);
  assert.match(await project.log("MAIN-1"), /From afar/);
  // Claude Code has removed the subagent's worktree, as git saw no change there.
  assert.match(await project.run("orienteer", "task", "switch", "ISO-1"), /Step: Corners/);
});
