import { SheetTools } from "../archive";
import { Actions } from "../cards/Actions";
import type { LiveTable } from "../live/table";
import { SheetView } from "./SheetView";

export function LiveSheet({ table, id }: { table: LiveTable; id: string }) {
  const { characters, seats } = table.view.value;
  const shown = characters[id];
  if (!shown) return null;
  const edit = (type: string, fields: object) => table.act({ type, character: id, ...fields }, shown.character.name);
  return (
    <SheetView
      key={id}
      shown={shown}
      layout={table.game.layout}
      seats={seats}
      isGm={table.isGm}
      edit={shown.editable && table.plays ? edit : undefined}
      endEffect={table.plays ? (effect) => table.act({ type: "end_effect", effect }) : undefined}
      tools={<SheetTools table={table} character={id} />}
    >
      {!!shown.actions?.length && (
        <div class="row sheet-actions">
          <Actions table={table} actions={shown.actions} terms={shown.character} small />
        </div>
      )}
    </SheetView>
  );
}
