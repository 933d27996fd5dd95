import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { FieldGroup } from "../ui/Notice";
import { optionsOf } from "../ui/options";
import type { Problem } from "../wire/derived";
import type { Cell, Column, Listing } from "../wire/types";
import { read, t, term } from "../words";
import { AddRow } from "./AddRow";
import { type PartProps, type Placement, succeeds } from "./editing";
import { InPlace } from "./InPlace";
import { useRemovals } from "./useRemovals";

interface Props extends PartProps {
  listing: Listing;
  rows: Record<string, Record<string, Cell>>;
}

/** Skills, powers and the like. Where a table would not fit, the styles turn each row into a block. */
export function ListingTable({ listing, rows, layout, edit }: Props) {
  const [whole, setWhole] = useState(false);
  const names = Object.keys(rows);
  const set =
    edit &&
    ((row: string, cells: Record<string, unknown> | null, place?: Placement) =>
      edit("set_row", { listing: listing.key, row, cells, ...place }));
  const removals = useRemovals(`list.${listing.key}`, rows, set, (row) => term(layout, row));
  if (!names.length && !edit) return null;
  const title = read(listing.label);
  const columns = listing.columns.filter(
    ({ key, kind }) => edit || kind === "number" || names.some((row) => rows[row]?.[key]),
  );
  const broad = columns.length > 2;
  const underRow = (notices: ComponentChildren) => (
    <tr class="row-notices">
      <td colSpan={columns.length + 2}>{notices}</td>
    </tr>
  );
  return (
    <section class="sheet-part">
      <h4>{title}</h4>
      {names.length > 0 && (
        <table class={`listing ${broad ? "broad" : ""} ${whole && edit ? "" : "brief"}`}>
          <thead class={columns.length ? "" : "sr-only"}>
            <tr>
              <th scope="col">{t("名前", "Name")}</th>
              {columns.map((column) => (
                <th key={column.key} scope="col" class={column.kind}>
                  {read(column.label)}
                </th>
              ))}
              {edit && <td />}
            </tr>
          </thead>
          <tbody>
            {names.map((row) => {
              const name = term(layout, row);
              return (
                <FieldGroup key={row} wrap={underRow}>
                  <tr>
                    <th scope="row">{name}</th>
                    {columns.map((column) => {
                      const cell = rows[row]?.[column.key] ?? column.default;
                      return (
                        <td
                          key={column.key}
                          class={`${column.kind} ${cell ? "" : "blank"}`}
                          data-label={read(column.label)}
                        >
                          <CellView
                            name={`cell.${listing.key}.${column.key}.${row}`}
                            column={column}
                            cell={column.kind === "text" ? term(layout, String(cell)) : cell}
                            label={`${name}: ${read(column.label)}`}
                            save={set && ((value) => set(row, { [column.key]: value }))}
                          />
                        </td>
                      );
                    })}
                    {edit && <td class="removal">{removals.button(row)}</td>}
                  </tr>
                </FieldGroup>
              );
            })}
          </tbody>
        </table>
      )}
      {removals.notices}
      {edit && broad && names.length > 0 && (
        <button
          type="button"
          class="button small quiet listing-more"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
        >
          {whole ? t("空欄の項目を隠す", "Hide empty fields") : t("空欄の項目も表示", "Show empty fields")}
        </button>
      )}
      {set && (
        <AddRow
          name={`list.${listing.key}`}
          label={t(`${title}を追加`, `Add to ${title}`)}
          present={names.flatMap((row) => [row, term(layout, row)])}
          suggestions={Object.keys(listing.known ?? {})
            .filter((known) => !names.includes(known))
            .map((known) => term(layout, known))}
          add={(row) => set(row, {})}
        />
      )}
    </section>
  );
}

interface CellProps {
  name: string;
  column: Column;
  cell: Cell;
  label: string;
  save: ((value: Cell | null) => Promise<Problem | null>) | undefined;
}

function CellView({ name, column: { kind, options = [] }, cell, label, save }: CellProps) {
  // A checkbox or select shows its latest pick while that is in flight, so the next pick starts from it.
  const [picked, setPicked] = useState<Cell | null>(null);
  const onTheirWay = useRef(0);
  async function pick(value: Cell) {
    setPicked(value);
    onTheirWay.current++;
    await succeeds(save?.(value));
    if (--onTheirWay.current === 0) setPicked(null);
  }

  const shown = picked ?? cell;
  if (kind === "flag") {
    if (!save) return <span class="in-place">{cell ? "✓" : ""}</span>;
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={!!shown}
        onChange={(event) => pick(event.currentTarget.checked)}
      />
    );
  }
  if (kind === "choice") {
    const chosen = options.findIndex(({ value }) => value === shown);
    if (!save) return <span class="in-place">{options[chosen] && read(options[chosen].label)}</span>;
    return (
      <select
        class="in-place"
        aria-label={label}
        value={chosen}
        onChange={(event) => pick(options[event.currentTarget.selectedIndex]?.value ?? cell)}
      >
        {optionsOf(options, (option, index) => [index, read(option.label)])}
      </select>
    );
  }
  return <InPlace name={name} kind={kind} label={label} value={String(cell)} save={save} />;
}
