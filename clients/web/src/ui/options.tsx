/** The `<option>`s of a `<select>`. `describe` gives each item's value and label. */
export function optionsOf<T>(items: T[], describe: (item: T, index: number) => [string | number, string]) {
  return items.map(describe).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}
