// Buttons, tabs and menus.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { dataNames, grammarName, namesOf, type Role } from "../project";
import { listing } from "../storage";

type ButtonProps = {
  onClick: () => unknown;
  kind?: "primary" | "quiet" | "link";
  disabled?: boolean;
  label?: string;
  children: ComponentChildren;
};

export function Button({ onClick, kind, disabled, label, children }: ButtonProps) {
  return (
    <button type="button" class={kind} disabled={disabled} aria-label={label} onClick={onClick}>
      {children}
    </button>
  );
}

/** A group of many buttons is one stop for Tab, and the arrow keys move within it. */
export function moveByArrows(event: KeyboardEvent): void {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  const at = buttons.indexOf(document.activeElement as HTMLButtonElement);
  if (!step || at < 0) return;
  event.preventDefault();
  buttons.at((at + step) % buttons.length)?.focus();
}

type TabsProps<T extends string> = { label: string; chosen: Signal<T>; tabs: Record<T, string> };

export function Tabs<T extends string>({ label, chosen, tabs }: TabsProps<T>) {
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={moveByArrows}>
      {(Object.keys(tabs) as T[]).map((tab) => (
        <button
          key={tab}
          type="button"
          role="tab"
          aria-selected={tab === chosen.value}
          onClick={() => (chosen.value = tab)}
        >
          {tabs[tab]}
        </button>
      ))}
    </div>
  );
}

type MenuProps = {
  label: string;
  value: string;
  options: string[];
  onChange: (value: string) => void;
  /** What the empty value is called, if it is offered. */
  none?: string;
  shipped?: string[];
};

export function Menu({ label, value, options, onChange, none, shipped = [] }: MenuProps) {
  const listed = (names: string[]) =>
    names.map((name) => (
      <option key={name} value={name}>
        {name.replace(/\.phon$/, "")}
      </option>
    ));
  const isMissing = value && !options.includes(value) && !shipped.includes(value);
  return (
    <label class="menu">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(e) => onChange(e.currentTarget.value)}>
        {none && <option value="">{none}</option>}
        {isMissing && <option value={value}>{value} (missing)</option>}
        {listed(options)}
        {shipped.length > 0 && <optgroup label="Comes with phonodsl">{listed(shipped)}</optgroup>}
      </select>
    </label>
  );
}

export function GrammarMenu() {
  return (
    <Menu
      label="Grammar"
      none="none"
      value={grammarName.value}
      options={namesOf("grammar")}
      onChange={(name) => (grammarName.value = name)}
    />
  );
}

export function DataMenu({ of, label }: { of: Role; label: string }) {
  return (
    <Menu
      label={label}
      none="none"
      value={dataNames[of].value}
      options={namesOf("table")}
      shipped={listing.value.shipped.filter(({ kind }) => kind === of).map(({ name }) => name)}
      onChange={(name) => (dataNames[of].value = name)}
    />
  );
}
