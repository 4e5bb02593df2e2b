import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { importFiles } from "../files/import";

/** Makes the whole page take dropped files. */
export function DropZone() {
  // Every element that a drag crosses sends its own enter and leave.
  const depth = useSignal(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragleave" | "dragover" | "drop", handle?: (files: FileList) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle?.(event.dataTransfer.files);
      };
      window.addEventListener(type, listener, { signal: listening.signal });
    };
    on("dragenter", () => depth.value++);
    on("dragleave", () => depth.value--);
    on("dragover");
    on("drop", (files) => {
      depth.value = 0;
      void importFiles([...files]);
    });
    return () => listening.abort();
  }, [depth]);
  return (
    <div class="dropzone" hidden={depth.value <= 0}>
      <strong>Drop to open</strong>
      Text, Markdown, examples, pairs, relations or a model
    </div>
  );
}
