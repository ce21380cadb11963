"""The tools in an agent of the OpenAI Agents SDK: `python openai_agents.py`.

The model is a script and tracing is off, so the example needs no key and sends nothing.
"""

import asyncio
from pathlib import Path

from agents import Agent, FunctionTool, Runner, ToolCallOutputItem, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from orienteer import Definition, Toolbox


def function_tool(toolbox: Toolbox, definition: Definition) -> FunctionTool:
    """One of the toolbox's tools, as the SDK takes it."""

    async def invoke(_context: object, arguments: str) -> str:
        # A call blocks on files. A failure's text says how to correct it, so that goes back too.
        reply = await asyncio.to_thread(toolbox.call, definition.name, arguments)
        return reply.text

    return FunctionTool(
        name=definition.name,
        description=definition.description,
        params_json_schema=definition.input_schema,
        on_invoke_tool=invoke,
        # Strict mode would make every argument required.
        strict_json_schema=False,
    )


async def main() -> None:
    set_tracing_disabled(True)
    root = Path(__file__).resolve().parents[2] / "examples" / "pottery"
    toolbox = Toolbox(root, read_only=True, tokens=600)

    question = "How many times is a failed webhook retried?"
    model = ScriptedModel(
        [
            # A wrong argument first, to show a correction.
            [function_call("ask_vault", {"topic": question}, call_id="1")],
            [function_call("ask_vault", {"question": question}, call_id="2")],
            [assistant_message("Six times.")],
        ]
    )
    agent = Agent(
        name="Guide",
        model=model,
        instructions=toolbox.instructions(),
        tools=[function_tool(toolbox, definition) for definition in toolbox.definitions()],
    )
    result = await Runner.run(agent, question)

    for item in result.new_items:
        if isinstance(item, ToolCallOutputItem):
            print(f"The model read: {item.output}\n")
    print(result.final_output)


if __name__ == "__main__":
    asyncio.run(main())
