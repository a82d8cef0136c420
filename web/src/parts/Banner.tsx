// Trouble with saving, which the user must see on every screen.

import { useState } from "preact/hooks";
import { messageOf, online } from "../api";
import type { GrammarFile } from "../editor/grammar-file";
import { openGrammar } from "../editor/workspace";
import { addFile, download, grammarName, stampOf } from "../project";
import { Button } from "./Controls";

export function Banner() {
  const file = openGrammar.value;
  const status = file?.status.value ?? "saved";
  if (online.value && file && status === "conflict") return <Conflict file={file} />;
  if (online.value && status !== "failed") return null;
  return (
    <div class="banner" role="alert">
      {online.value ? (
        <p>{file?.fault.value} Your typing is kept in this browser.</p>
      ) : (
        <p>
          The workbench has stopped. Your typing is kept in this browser: run{" "}
          <code>phonodsl workbench</code> in the same folder, and carry on in the page that opens.
        </p>
      )}
      {online.value && <Button onClick={() => file?.save()}>Try again</Button>}
      {file && status !== "saved" && (
        <Button onClick={() => download(file.name, file.text.value)}>Download my text</Button>
      )}
    </div>
  );
}

function Conflict({ file }: { file: GrammarFile }) {
  const [fault, setFault] = useState("");
  const trying = (action: () => Promise<void>) => () =>
    action().catch((error) => setFault(messageOf(error)));
  const keepBoth = async () => {
    const name = await addFile(file.name, new Blob([file.text.value]));
    if (name === file.name) return file.takeTheirs();
    file.abandon();
    grammarName.value = name;
  };
  const exists = stampOf(file.name) !== undefined;
  return (
    <div class="banner" role="alert">
      <p>
        {file.name} has been {exists ? "changed" : "moved or deleted"} outside the workbench, so
        your typing is not saved. {fault}
      </p>
      <Button kind="primary" onClick={trying(keepBoth)}>
        {exists ? "Keep both" : "Save it again"}
      </Button>
      {exists && <Button onClick={trying(() => file.takeTheirs())}>Use the file's text</Button>}
      {exists && <Button onClick={trying(() => file.keepMine())}>Replace it with mine</Button>}
    </div>
  );
}
