// A job's options, made from the same declarations as the command's.

import type { Signal } from "@preact/signals";
import { useQuery } from "../api";
import { Menu } from "./Controls";
import { Check, SkipUnknown } from "./Messages";

type Value = string | number | boolean;
export type Values = Record<string, Value>;
export type Setting = {
  name: string;
  type: "bool" | "int" | "float" | "str";
  default: Value | null;
  help: string;
  choices: string[];
  /** Another setting, and those of its values under which this one applies. */
  needs: string[];
};

function applies({ needs: [other, ...allowed] }: Setting, declared: Setting[], values: Values) {
  const needed = declared.find(({ name }) => name === other);
  return !needed || allowed.includes(String(values[needed.name] ?? needed.default));
}

/** The values that apply and differ from their defaults. */
export function given(declared: Setting[], values: Values): Values {
  const kept = declared.filter((each) => applies(each, declared, values));
  const entries = Object.entries(values).filter(([name, value]) =>
    kept.some((each) => each.name === name && value !== each.default && value !== ""),
  );
  return Object.fromEntries(entries);
}

export function useSettings(job: string): Setting[] {
  return useQuery<Record<string, Setting[]>>("settings", {}).answer?.[job] ?? [];
}

type Props = { declared: Setting[]; values: Signal<Values>; title?: string };

export function SettingsForm({ declared, values, title = "Options" }: Props) {
  const changed = Object.keys(given(declared, values.value)).length;
  const field = (setting: Setting) => {
    const label = setting.name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
    const value = values.value[setting.name] ?? setting.default ?? "";
    const set = (now: Value) => (values.value = { ...values.value, [setting.name]: now });
    if (setting.name === "unknown") return <SkipUnknown />;
    if (setting.type === "bool")
      return (
        <Check checked={Boolean(value)} onChange={set}>
          {label}
        </Check>
      );
    if (setting.choices.length) {
      const none = setting.default === null ? "automatic" : undefined;
      return (
        <Menu
          label={label}
          value={String(value)}
          none={none}
          options={setting.choices}
          onChange={set}
        />
      );
    }
    const isText = setting.type === "str";
    return (
      <label class="menu">
        <span>{label}</span>
        <input
          type="text"
          inputMode={isText ? "text" : "decimal"}
          placeholder="automatic"
          value={String(value)}
          onChange={({ currentTarget: { value } }) =>
            set(isText || !value || Number.isNaN(Number(value)) ? value : Number(value))
          }
        />
      </label>
    );
  };
  return (
    <details class="settings">
      <summary>
        {title}
        {changed > 0 && ` (${changed} changed)`}
      </summary>
      {declared
        .filter((setting) => applies(setting, declared, values.value))
        .map((setting) => (
          <div key={setting.name}>
            {field(setting)}
            {setting.name !== "unknown" && <p class="hint">{setting.help}</p>}
          </div>
        ))}
    </details>
  );
}
