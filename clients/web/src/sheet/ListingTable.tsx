import { useState } from "preact/hooks";
import { IconButton } from "../ui/Icon";
import { numberFrom } from "../ui/keys";
import type { Cell, Column, Listing, Row } from "../wire/view";
import { read, t, term } from "../words";
import { AddRow } from "./AddRow";
import type { PartProps } from "./editing";
import { InPlace } from "./InPlace";

interface Props extends PartProps {
  listing: Listing;
  rows: Record<string, Row>;
}

/** Skills, powers and the like. Where a table would not fit, the styles turn each row into a block. */
export function ListingTable({ listing, rows, layout, edit }: Props) {
  const [whole, setWhole] = useState(false);
  const names = Object.keys(rows);
  if (!names.length && !edit) return null;
  const title = read(listing.label);
  const columns = listing.columns.filter(
    ({ key, kind }) => edit || kind === "number" || names.some((row) => rows[row]?.[key]),
  );
  const broad = columns.length > 2;
  const set = (row: string, cells: Record<string, unknown> | null) =>
    edit?.("set_row", { listing: listing.key, row, cells });
  return (
    <section class="sheet-part">
      <h4>{title}</h4>
      {names.length > 0 && (
        <table class={`listing ${broad ? "broad" : ""} ${whole && edit ? "" : "brief"}`}>
          <thead class={columns.length ? "" : "unseen"}>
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
                <tr key={row}>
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
                          column={column}
                          cell={column.kind === "text" ? term(layout, String(cell)) : cell}
                          label={`${name}: ${read(column.label)}`}
                          save={edit && (async (value) => set(row, { [column.key]: value }))}
                        />
                      </td>
                    );
                  })}
                  {edit && (
                    <td class="removal">
                      <IconButton
                        icon="close"
                        label={t(`${name}を削除`, `Remove ${name}`)}
                        onClick={() => set(row, null)}
                      />
                    </td>
                  )}
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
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
      {edit && (
        <AddRow
          label={t(`${title}を追加`, `Add to ${title}`)}
          suggestions={Object.keys(listing.known ?? {})
            .filter((known) => !names.includes(known))
            .map((known) => term(layout, known))}
          add={async (row) => !!(await set(row, {}))}
        />
      )}
    </section>
  );
}

interface CellProps {
  column: Column;
  cell: Cell;
  label: string;
  save: ((value: Cell) => Promise<unknown>) | undefined;
}

function CellView({ column: { kind, options = [] }, cell, label, save }: CellProps) {
  if (kind === "flag") {
    if (!save) return <span class="in-place">{cell ? "✓" : ""}</span>;
    const toggle = (event: Event) => {
      // The box shows what the server holds, so it changes when the answer comes.
      event.preventDefault();
      save(!cell);
    };
    return <input type="checkbox" aria-label={label} checked={!!cell} onClick={toggle} />;
  }
  if (kind === "choice") {
    const chosen = options.findIndex(({ value }) => value === cell);
    if (!save) return <span class="in-place">{options[chosen] && read(options[chosen].label)}</span>;
    async function choose(select: HTMLSelectElement) {
      if (!(await save?.(options[select.selectedIndex]?.value ?? cell))) select.selectedIndex = chosen;
    }
    return (
      <select class="in-place" aria-label={label} value={chosen} onChange={(event) => choose(event.currentTarget)}>
        {options.map((option, place) => (
          <option key={place} value={place}>
            {read(option.label)}
          </option>
        ))}
      </select>
    );
  }
  return (
    <InPlace
      kind={kind}
      label={label}
      value={String(cell)}
      save={save && ((typed) => save(kind === "number" ? numberFrom(typed) : typed))}
    />
  );
}
