// node ask_typescript.cjs FOLDER
//
// Prints the definitions in a TypeScript repository, and what the compiler's checker resolves each
// call to. NODE_PATH must lead to the `typescript` package.

const path = require("node:path");
const ts = require("typescript");

const root = path.resolve(process.argv[2]);
const relative = (file) => path.relative(root, file).replaceAll(path.sep, "/");
const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts"], ["**/node_modules"]);
const ours = new Set(files);

/** The options of a tsconfig.json, or lenient ones for files that have none. */
function compilerOptions(config) {
  if (!config) {
    const lenient = { target: "esnext", module: "preserve", jsx: "preserve", strict: true };
    return ts.convertCompilerOptionsFromJson(lenient, root).options;
  }
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  return ts.getParsedCommandLineOfConfigFile(config, {}, host).options;
}

/** An expression without its parentheses, `!`, `as` and `satisfies`. */
function bare(node) {
  const wrappers = [
    ts.isParenthesizedExpression,
    ts.isNonNullExpression,
    ts.isAssertionExpression,
    ts.isSatisfiesExpression,
  ];
  return wrappers.some((is) => is(node)) ? bare(node.expression) : node;
}

const isFunction = (node) => ts.isArrowFunction(node) || ts.isFunctionExpression(node);

/** The kind of definition that a variable or property is, by its value, or undefined. */
function kindOfValue(node, checker) {
  const value = bare(node.initializer);
  if (isFunction(value)) return ts.isVariableDeclaration(node) ? "function" : "method";
  if (ts.isClassExpression(value)) return "class";
  // As in `const save = debounce(() => {})`, but not `const sizes = files.map(() => {})`.
  if (ts.isCallExpression(value) && value.arguments.map(bare).some(isFunction)) {
    const type = checker.getTypeAtLocation(node.name);
    if (type.getCallSignatures().length || type.getConstructSignatures().length) return "wrapped";
  }
}

/** The kind of definition that a node is, or undefined. */
function kindOf(node, checker) {
  if (ts.isClassDeclaration(node)) return "class";
  if (ts.isFunctionDeclaration(node)) return "function";
  if (ts.isExportAssignment(node) && isFunction(bare(node.expression))) return "function";
  if (!node.name || ts.isComputedPropertyName(node.name)) return undefined;
  if (ts.isMethodDeclaration(node)) return "method";
  if (ts.isMethodSignature(node) || ts.isPropertySignature(node)) {
    const owner = ts.isTypeLiteralNode(node.parent) ? node.parent.parent : node.parent;
    if (!ts.isInterfaceDeclaration(owner) && !ts.isTypeAliasDeclaration(owner)) return undefined;
    if (ts.isMethodSignature(node)) return "interface method";
    return node.type && ts.isFunctionTypeNode(node.type) ? "interface property" : undefined;
  }
  const holders = [ts.isVariableDeclaration, ts.isPropertyDeclaration, ts.isPropertyAssignment];
  if (holders.some((is) => is(node)) && node.initializer && node.name.text) {
    return kindOfValue(node, checker);
  }
}

/** The names of a definition and of those around it, joined by dots. */
function symbolOf(definition, checker) {
  const scopes = [
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isModuleDeclaration,
    ts.isAccessor,
  ];
  const names = [];
  for (let node = definition; node; node = node.parent) {
    if (ts.isConstructorDeclaration(node)) names.unshift("constructor");
    else if (kindOf(node, checker) || scopes.some((is) => is(node))) {
      names.unshift(node.name ? (node.name.text ?? node.name.getText()) : "default");
    }
  }
  return names.join(".");
}

function place(node) {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  return { path: relative(file.fileName), line: line + 1 };
}

/** The identifier that ends `c` or `a.b.c`, or undefined. */
function lastName(expression) {
  const node = bare(expression);
  if (ts.isPropertyAccessExpression(node)) return node.name;
  return ts.isIdentifier(node) ? node : undefined;
}

function resolve(name, checker) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const inside = declarations.filter((node) => ours.has(node.getSourceFile().fileName));
  const targets = inside
    // A function or class that is a value is defined by what holds it.
    .map((node) => (isFunction(node) || ts.isClassExpression(node) ? node.parent : node))
    .filter((node) => kindOf(node, checker))
    .map((node) => `${place(node).path}:${symbolOf(node, checker)}`);
  if (targets.length) return { resolves: "repository", targets: [...new Set(targets)].sort() };
  if (inside.length) return { resolves: "variable" };
  return { resolves: declarations.length ? "outside" : "unresolved" };
}

/** The call that a node is, or undefined. */
function callOf(node, checker) {
  // Whether these three are calls is a matter of taste, so they count neither way.
  const undecided = (at, name) => name && { ...place(at), name: name.text, resolves: "unresolved" };
  if (ts.isDecorator(node)) return undecided(node, lastName(node.expression));
  if (ts.isJsxOpeningLikeElement(node)) return undecided(node, lastName(node.tagName));
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword) {
    const clauses = ts.findAncestor(node, ts.isClassLike)?.heritageClauses;
    return undecided(node, clauses && lastName(clauses[0].types[0].expression));
  }
  if (!ts.isCallOrNewExpression(node) && !ts.isTaggedTemplateExpression(node)) return undefined;
  const name = lastName(node.tag ?? node.expression);
  return name && { ...place(name), name: name.text, ...resolve(name, checker) };
}

const byConfig = new Map();
for (const file of files) {
  const nearest = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const config = nearest && !relative(nearest).startsWith("..") ? nearest : undefined;
  if (!byConfig.has(config)) byConfig.set(config, []);
  byConfig.get(config).push(file);
}

const definitions = [];
const calls = [];
for (const [config, group] of byConfig) {
  const program = ts.createProgram(group, compilerOptions(config));
  const checker = program.getTypeChecker();
  const visit = (node) => {
    const kind = kindOf(node, checker);
    const symbol = kind && symbolOf(node, checker);
    if (kind) definitions.push({ ...place(node.name ?? node), symbol, kind });
    const call = callOf(node, checker);
    if (call) calls.push(call);
    ts.forEachChild(node, visit);
  };
  for (const file of group) visit(program.getSourceFile(file));
}
const referee = `TypeScript ${ts.version}`;
console.log(JSON.stringify({ referee, files: files.map(relative), definitions, calls }));
