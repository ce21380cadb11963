// A scripted model on loopback, which speaks the APIs of Anthropic, OpenAI and Google.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * @typedef {object} Turn What the model answers: a tool call, or else a text.
 * @property {string} [tool]
 * @property {string} [namespace] The group of the tool, in OpenAI's API.
 * @property {object | string | ((news: string) => object)} [input]
 * @property {RegExp} [after] What the news must match, where two agents run at once.
 * @property {string} [text]
 * @property {number} [tokens] How long the conversation is said to be. A client compacts a long one.
 *
 * @typedef {object} Request What reached the model.
 * @property {string} all The whole request, as JSON.
 * @property {string} news Its messages after the model's last, as JSON.
 * @property {any[]} tools
 *
 * @typedef {object} Api
 * @property {(body: any) => any[]} messages
 * @property {(message: any) => boolean} isModels
 * @property {(turn: Turn, id: string) => any[]} events
 */

/** @type {Api} */
const anthropic = {
  messages: (body) => body.messages,
  isModels: (message) => message.role === "assistant",
  events: ({ tool, input, text, tokens = 10 }, id) => {
    const usage = { input_tokens: tokens, output_tokens: 1 };
    const [content_block, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

/** @type {Api} */
const openai = {
  messages: (body) => body.input,
  isModels: (item) => item.role === "assistant" || /_call$/.test(item.type),
  events: ({ tool: name, namespace, input, text, tokens = 10 }, id) => {
    const item = !name
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text }] }
      : typeof input === "string"
        ? { type: "custom_tool_call", call_id: id, name, input }
        : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) };
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

/** @type {Api} */
const google = {
  messages: (body) => body.contents,
  isModels: (content) => content.role === "model",
  events: ({ tool, input, text, tokens = 10 }) => {
    const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 };
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
  },
};

/**
 * Serves `turns` in order, to the conversation and its subagents alike. A request for a summary,
 * which `isCompaction` recognises, gets one and uses up no turn.
 *
 * @param {import("node:test").TestContext} t
 * @param {Record<string, Turn>} turns
 * @param {{isCompaction: RegExp, summary?: string}} options
 */
export async function startModel(t, turns, { isCompaction, summary = "Some work was done." }) {
  const script = Object.entries(turns);
  /** The request that each turn answered. @type {Record<string, Request>} */
  const before = {};
  let count = 0;
  const server = createServer(async (request, response) => {
    const path = request.url ?? "";
    const api = /\/messages(\?|$)/.test(path)
      ? anthropic
      : path.endsWith("/responses")
        ? openai
        : /generateContent/i.test(path) && google;
    if (!api || request.method !== "POST") return response.writeHead(404).end();

    /** @type {any} */
    const body = await json(request);
    const messages = api.messages(body);
    const news = JSON.stringify(messages.slice(messages.findLastIndex(api.isModels) + 1));
    const isTurn = !isCompaction.test(news) && body.tools?.length;
    const next = isTurn ? script.findIndex(([, turn]) => turn.after?.test(news) ?? true) : -1;
    /** @type {Turn} */
    let turn = { text: summary };
    if (next >= 0) {
      const [[name, scripted]] = script.splice(next, 1);
      before[name] = { all: JSON.stringify(body), news, tools: body.tools };
      turn = { ...scripted, input: typeof scripted.input === "function" ? scripted.input(news) : scripted.input };
    }

    const events = api.events(turn, `scripted${++count}`);
    if (path.includes(":generateContent")) {
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(events[0]));
    }
    const lines = events.map((it) => `${it.type ? `event: ${it.type}\n` : ""}data: ${JSON.stringify(it)}\n\n`);
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(lines.join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, before };
}
