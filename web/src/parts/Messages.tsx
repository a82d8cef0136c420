// What phonodsl has to say, shown beside what it is about.

import type { ComponentChildren } from "preact";
import type { Answer } from "../api";
import { skipUnknown } from "../project";

const SKIP_UNKNOWN = "Leave out words with unknown segments";

/** phonodsl's messages put notation between backticks. */
export function Prose({ text }: { text: string }) {
  const parts = text.split(/`([^`\n]+)`/);
  return <>{parts.map((part, n) => (n % 2 ? <code key={n}>{part}</code> : part))}</>;
}

export function Fault({ text }: { text?: string }) {
  if (!text) return null;
  const quotesLine = /^\s+\d+ \| /m.test(text);
  return (
    <div class="message error" role="alert">
      {quotesLine ? <pre>{text}</pre> : <Prose text={text} />}
      {text.includes(SKIP_UNKNOWN) && <SkipUnknown />}
    </div>
  );
}

export function Remarks({ of }: { of?: Answer }) {
  const shown = (kind: string, texts: string[] = []) =>
    texts.map((text) => (
      <div key={text} class={`message ${kind}`}>
        <Prose text={text} />
      </div>
    ));
  return (
    <>
      {shown("warning", of?.warnings)}
      {shown("note", of?.notes)}
    </>
  );
}

export function SkipUnknown() {
  return (
    <Check checked={skipUnknown.value} onChange={(on) => (skipUnknown.value = on)}>
      {SKIP_UNKNOWN}
    </Check>
  );
}

type CheckProps = {
  checked: boolean;
  onChange: (on: boolean) => void;
  children: ComponentChildren;
};

export function Check({ checked, onChange, children }: CheckProps) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={(e) => onChange(e.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

/** What stands where there is nothing to show yet: what belongs there, and how to get it. */
export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
