/** A ref for a field that appears because the user asked for it. */
export function focusOnMount(element: HTMLElement | null) {
  element?.focus();
}
