import { signal } from "@preact/signals";
import { render } from "preact";
import { startEditing } from "./editor/workspace";
import { Banner } from "./parts/Banner";
import { DataMenu, GrammarMenu, moveByArrows } from "./parts/Controls";
import { refreshFiles, SCREENS, screen } from "./project";
import { Compare } from "./screens/Compare";
import { Data } from "./screens/Data";
import { Learn } from "./screens/Learn";
import { Project, takeFiles } from "./screens/Project";
import { Share } from "./screens/Share";
import { Write } from "./screens/Write";

const FILE_CHECK_MS = 1500;

const dragging = signal(false);

function Workbench() {
  const Screen = { Project, Data, Write, Learn, Compare, Share }[screen.value];
  return (
    <>
      <header class="top">
        <span class="brand">phonodsl</span>
        <nav aria-label="Screens" onKeyDown={moveByArrows}>
          {SCREENS.map((name) => (
            <button
              key={name}
              type="button"
              aria-current={name === screen.value ? "page" : undefined}
              onClick={() => (screen.value = name)}
            >
              {name}
            </button>
          ))}
        </nav>
        <GrammarMenu />
        <DataMenu of="words" label="Words" />
      </header>
      <Banner />
      <Screen />
      {dragging.value && <div class="dropping">Drop to add to the project</div>}
    </>
  );
}

/** Files can be dropped anywhere. This comes before the editor, which would paste in their text. */
function acceptDrops(): void {
  for (const kind of ["dragover", "dragleave", "drop"] as const) {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      dragging.value = kind === "dragover";
      if (kind === "drop") takeFiles([...event.dataTransfer.files]);
    };
    addEventListener(kind, listener, { capture: true });
  }
}

async function watchFiles(): Promise<void> {
  if (!document.hidden) await refreshFiles();
  setTimeout(watchFiles, FILE_CHECK_MS);
}

startEditing();
acceptDrops();
watchFiles();
render(<Workbench />, document.body);
