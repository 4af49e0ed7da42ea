// Reads [{key, path, name, lines}] on stdin, and prints what the codegraph index of the current
// folder knows of each of those definitions. NODE_PATH must lead to the package.

const fs = require("node:fs");
const { CodeGraph } = require("@colbymchenry/codegraph");

const graph = CodeGraph.openSync(process.cwd());

// Its heuristic edges stand for dynamic dispatch, which no referee counts as a call.
const isCall = (edge) =>
  ["calls", "instantiates"].includes(edge.kind) && edge.line && edge.provenance !== "heuristic";

const answers = {};
for (const { key, path, name, lines } of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const nodes = graph
    .getNodesInFile(path)
    .filter((node) => node.name === name)
    .filter((node) => lines.some((line) => node.startLine <= line && line <= node.endLine));
  if (!nodes.length) continue;
  const edges = nodes.flatMap((node) => graph.getIncomingEdges(node.id)).filter(isCall);
  const calls = edges.map((edge) => {
    const caller = graph.getNode(edge.source);
    return { path: caller.filePath, line: edge.line, last: caller.endLine };
  });
  answers[key] = { symbol: nodes[0].qualifiedName, calls };
}
graph.close();
console.log(JSON.stringify(answers));
