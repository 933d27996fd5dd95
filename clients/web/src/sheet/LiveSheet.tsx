import { useMemo } from "preact/hooks";
import { SheetTools } from "../archive";
import { Actions } from "../cards/Actions";
import type { LiveTable } from "../live/table";
import { TypedScope, typedAt } from "../ui/typed";
import { SheetView } from "./SheetView";

export function LiveSheet({ table, id }: { table: LiveTable; id: string }) {
  const { characters, seats } = table.view.value;
  const shown = characters[id];
  const scope = useMemo(() => ({ typed: typedAt(table), prefix: `sheet.${id}.` }), [table, id]);
  if (!shown) return null;
  const edit = (type: string, fields: object) => table.send({ type, character: id, ...fields }, shown.character.name);
  return (
    <TypedScope.Provider key={id} value={scope}>
      <SheetView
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
    </TypedScope.Provider>
  );
}
