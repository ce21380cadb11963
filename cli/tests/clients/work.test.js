// The official TypeScript clients drive the real binary through one whole piece of work.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { env } from "node:process";
import { test } from "node:test";
import { URL, fileURLToPath } from "node:url";

import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Transport2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";

const repository = fileURLToPath(new URL("../../..", import.meta.url));
const command = resolve(repository, env.CARGO_TARGET_DIR ?? "target", "debug/orienteer");

const modes = [
  { name: "sdk 1", Client: Client1, Transport: Transport1 },
  { name: "client 2", Client: Client2, Transport: Transport2, era: "legacy" },
  {
    name: "client 2, negotiating the version",
    Client: Client2,
    Transport: Transport2,
    options: { versionNegotiation: { mode: "auto" } },
    era: "modern",
  },
];

for (const { name, Client, Transport, options, era } of modes) {
  test(name, { timeout: 60_000 }, async (t) => {
    const home = mkdtempSync(join(tmpdir(), "orienteer-"));
    const cwd = join(home, "pottery");
    cpSync(join(repository, "examples/pottery"), cwd, { recursive: true });
    const client = new Client({ name: "test", version: "1" }, options);
    t.after(async () => {
      await client.close();
      rmSync(home, { recursive: true });
    });
    await client.connect(new Transport({ command, args: ["mcp"], cwd, env: { HOME: home } }));
    assert.equal(client.getProtocolEra?.(), era);

    const call = async (tool, args) => {
      const result = await client.callTool({ name: tool, arguments: args });
      assert.ok(!result.isError, result.content[0].text);
      return result.content[0].text;
    };
    const read = (path) => readFileSync(join(cwd, path), "utf8");

    assert.equal((await client.listTools()).tools.length, 12);
    assert.match(await call("brief", { text: "retry failed payment webhooks" }), /SHOP-124/);

    const [, path] = (await call("find_notes", { query: "billing AND retry" })).match(/^1\. (\S+)/m);
    assert.match(await call("load_notes", { paths: [path], tokens: "900" }), /backoff/);
    assert.match(await call("route", { question: "who handles POST /login?" }), /auth/);

    const note = "wiki/questions/signature-check.md";
    const source = "wiki/architecture/payment-webhooks.md";
    assert.ok((await call("ask_vault", { note })).includes(source));
    await call("write_answer", { note, answer: "Parsing changes the signed bytes.", sources: [source] });
    assert.match(read(note), /status: answered[^]*Parsing changes the signed bytes/);

    await call("update_task", { action: "note", text: "Answered the signature question" });
    assert.match(await call("read_task", { view: "log" }), /Answered the signature question/);
    assert.match(read(".aid/context.json"), /Answered the signature question/);

    const refused = await client.callTool({ name: "find_notes", arguments: {} });
    assert.ok(refused.isError);
  });
}
