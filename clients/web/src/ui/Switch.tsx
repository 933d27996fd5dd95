interface Props {
  label: string;
  on: boolean;
  /** Resolving to false means that the change was refused, and switches the checkbox back. */
  set: (on: boolean) => Promise<boolean> | undefined;
}

export function Switch({ label, on, set }: Props) {
  async function toggle(box: HTMLInputElement) {
    if ((await set(box.checked)) === false) box.checked = on;
  }
  return (
    <label class="switch">
      <input type="checkbox" checked={on} onChange={(event) => toggle(event.currentTarget)} />
      {label}
    </label>
  );
}
