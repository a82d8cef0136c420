// Starts `phonodsl lsp`. Highlighting needs no code, and works without it.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start(watcher) {
  const command = vscode.workspace.getConfiguration("phonodsl").get("path");
  // Windows looks for a program in the current folder first, so that must not be the workspace.
  const server = { command, args: ["lsp"], options: { cwd: __dirname } };
  client = new LanguageClient("phonodsl", "phonodsl", server, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "phon" })),
    synchronize: { fileEvents: watcher },
  });
  try {
    await client.start();
  } catch {
    const message = `Could not run "${command} lsp". Set phonodsl.path to the program's full path.`;
    if (await vscode.window.showErrorMessage(message, "Open Settings")) {
      vscode.commands.executeCommand("workbench.action.openSettings", "phonodsl.path");
    }
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  // Included grammars and feature tables can change outside the editor, as in Excel.
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{phon,txt,tsv,csv,xlsx}");
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("phonodsl.path")) return;
    await stop();
    start(watcher);
  });
  context.subscriptions.push(watcher, restart);
  start(watcher);
};

exports.deactivate = stop;
