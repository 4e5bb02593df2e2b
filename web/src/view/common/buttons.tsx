import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { importFiles, type Kind } from "../../files/import";

export function Remove({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" class="icon" aria-label={label} title={label} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d="M4 4l8 8M12 4l-8 8" />
      </svg>
    </button>
  );
}

export function Import({ kind, label, children }: { kind: Kind; label?: string; children: ComponentChildren }) {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    void importFiles([...(currentTarget.files ?? [])], kind);
    // Otherwise choosing the same file again would do nothing.
    currentTarget.value = "";
  };
  return (
    <>
      <button type="button" aria-label={label} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input ref={input} type="file" multiple hidden onChange={take} />
    </>
  );
}
