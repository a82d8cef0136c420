import { useState } from "preact/hooks";

/** A word as the user's terminal needs it. Windows has only double quotes. */
function quoted(word: string): string {
  if (/^[\p{L}\p{N}\p{M}_./:=+-]+$/u.test(word)) return word;
  if (navigator.userAgent.includes("Windows")) return `"${word.replaceAll('"', '\\"')}"`;
  return /[$`"\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

/** The command that repeats a result, in a terminal in the project's folder. */
export function Command({ words }: { words?: string[] }) {
  const [copied, setCopied] = useState("");
  if (!words) return null;
  const parts = ["phonodsl", ...words].map(quoted);
  const text = parts.join(" ");
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <div class="command" title="To repeat this, run it in a terminal, in the project's folder.">
      <code>{parts.flatMap((part, n) => [n ? " " : "", <span key={n}>{part}</span>])}</code>
      <button type="button" class="quiet" aria-label="Copy the command" onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
