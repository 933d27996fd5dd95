import { useMemo } from "preact/hooks";
import { Actions } from "../actions/Actions";
import type { LiveTable } from "../live/table";
import { PortraitsButton } from "../pictures/openers";
import { IconButton } from "../ui/Icon";
import { whenLoaded } from "../ui/on-demand";
import { InputScope, unsentInputOf } from "../ui/unsent-input";
import type { CharacterView, Seat } from "../wire/types";
import { t } from "../words";
import { SheetView } from "./SheetView";
import { useLiveTexts } from "./useTexts";

export function LiveSheet({ table, id }: { table: LiveTable; id: string }) {
  const { characters, seats } = table.view.value;
  const shown = characters[id];
  return shown ? <Sheet table={table} shown={shown} seats={seats} /> : null;
}

/** It does not read `table.view`, so that a change to another character does not draw it again. */
function Sheet({ table, shown, seats }: { table: LiveTable; shown: CharacterView; seats: Record<string, Seat> }) {
  const { id } = shown.character;
  const scope = useMemo(() => ({ typed: unsentInputOf(table), prefix: `sheet.${id}.` }), [table, id]);
  const texts = useLiveTexts(table, shown);
  const edit = (type: string, fields: object) => table.send({ type, character: id, ...fields }, shown.character.name);
  return (
    <InputScope.Provider key={id} value={scope}>
      <SheetView
        shown={shown}
        texts={texts}
        layout={table.game.layout}
        seats={seats}
        isGm={table.isGm}
        edit={shown.editable && table.plays ? edit : undefined}
        endEffect={table.plays ? (effect) => table.act({ type: "end_effect", effect }) : undefined}
        tools={<SheetTools table={table} character={id} />}
      >
        {shown.actions && (
          <div class="row sheet-actions">
            <Actions table={table} actions={Object.values(shown.actions)} terms={shown.character} small />
          </div>
        )}
      </SheetView>
    </InputScope.Provider>
  );
}

function SheetTools({ table, character }: { table: LiveTable; character: string }) {
  return (
    <>
      {table.plays && table.view.value.characters[character]?.editable && (
        <PortraitsButton table={table} character={character} />
      )}
      <IconButton
        icon="clock"
        label={t("数値の履歴", "History of its numbers")}
        onClick={() => whenLoaded(import("../audit/History"), ({ openHistory }) => openHistory(table, character))}
      />
      <IconButton
        icon="download"
        label={t("キャラクターを書き出す", "Copy or save this character")}
        onClick={() =>
          whenLoaded(import("../files/CharacterExport"), ({ openCharacterExport }) =>
            openCharacterExport(table, character),
          )
        }
      />
    </>
  );
}
