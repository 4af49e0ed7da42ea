// Written by `glia setup opencode`, which replaces this file. `--remove` deletes it.
// It hands OpenCode's events to glia, and puts the answers before the model.
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = __COMMAND__;
const TOOLS = new Set(__TOOLS__);
const TIMEOUT_MS = __TIMEOUT_MS__;

/** Return glia's text for an event. After any failure it is empty. */
function ask(hook_event_name, directory, sessionID, more = {}) {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, windowsHide: true };
    const child = execFile(PROGRAM, ARGUMENTS, options, (_, printed) => resolve(printed));
    child.stdin.on("error", reject);
    child.stdin.end(JSON.stringify({ hook_event_name, directory, sessionID, ...more }));
  })
    .then((printed) => JSON.parse(printed).hookSpecificOutput?.additionalContext ?? "")
    .catch(() => "");
}

async function afterTool(directory, sessionID, tool, args) {
  return TOOLS.has(tool) ? ask("tool.execute.after", directory, sessionID, { tool, args }) : "";
}

/** The hooks for OpenCode 1. */
async function server({ directory }) {
  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const written = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = written.map((part) => part.text).join("\n");
      const text = parts.length && (await ask("chat.message", directory, sessionID, { prompt }));
      if (!text) return;
      const id = `${parts.at(-1).id}g`; // parts are sorted by their ids
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.after"({ sessionID, tool, args }, result) {
      const text = await afterTool(directory, sessionID, tool, args);
      if (text) result.output += `\n\n${text}`;
    },
    async event({ event: { type, properties } }) {
      if (type === "session.idle" || type === "session.compacted") {
        await ask(type, directory, properties.sessionID);
      }
    },
  };
}

/** The hooks for OpenCode 2. */
async function setup({ location, session, tool }) {
  if (!session || !tool) return; // OpenCode 1 may call this too, with less
  const { directory } = location;
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    const text = await ask("chat.message", directory, sessionID, { prompt: prompt.text });
    if (text) await session.synthetic({ sessionID, text, resume: false }).catch(() => {});
  });
  await tool.hook("execute.after", async (call) => {
    if (call.status !== "completed") return;
    const text = await afterTool(directory, call.sessionID, call.tool, call.input);
    if (!text) return;
    const { content = [] } = call.result;
    const before = typeof content === "string" ? [{ type: "text", text: content }] : content;
    call.result = { ...call.result, content: [...before, { type: "text", text }] };
  });
  await session.hook("compaction", async ({ sessionID }) => {
    await ask("session.compacted", directory, sessionID);
  });
  await session.hook("experimental.idle", async ({ sessionID }) => {
    await ask("session.idle", directory, sessionID);
  });
}

export default { id: "glia", server, setup };
