import { IconButton } from "../ui/Icon";
import { numberFrom } from "../ui/keys";
import type { Character, Resource } from "../wire/view";
import { read, t, term } from "../words";
import { AddRow } from "./AddRow";
import { fullness, type PartProps } from "./editing";
import { InPlace } from "./InPlace";

export function Meter({ resource }: { resource: Resource }) {
  if (!resource.max) return null;
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: fullness(resource) }} />
    </span>
  );
}

/** What goes up and down in play: the game's points and free resources. */
export function Resources({ character, layout, edit }: PartProps & { character: Character }) {
  const resources = character.sheet.resources ?? {};

  return (
    <section class="sheet-part">
      <div class="gauges">
        {layout.points && (
          <div class="gauge points">
            <span class="gauge-label">{read(layout.points)}</span>
            <span class="in-place number">{character.points ?? 0}</span>
          </div>
        )}
        {Object.entries(resources).map(([label, resource]) => (
          <Gauge key={label} label={label} resource={resource} layout={layout} edit={edit} />
        ))}
      </div>
      {edit && (
        <AddRow
          label={t("リソースを追加（HP、弾数など）", "Add a resource (HP, ammo…)")}
          add={async (label) => Object.hasOwn(resources, label) || edit("set_resource", { label, resource: {} })}
        />
      )}
    </section>
  );
}

function Gauge({ label, resource, layout, edit }: PartProps & { label: string; resource: Resource }) {
  const name = term(layout, label);
  const set = (field: keyof Resource) =>
    edit &&
    ((typed: string) =>
      edit("set_resource", { label, resource: { ...resource, [field]: typed.trim() ? numberFrom(typed) : null } }));
  const step = (amount: number) => () => edit?.("change_resource", { label, amount });
  return (
    <div class="gauge resource">
      <span class="gauge-label">{name}</span>
      <span class="gauge-value">
        {edit && <IconButton icon="minus" label={t(`${name}を1減らす`, `Lower ${name} by 1`)} onClick={step(-1)} />}
        <InPlace kind="number" label={name} value={resource.value ?? 0} save={set("value")} />
        {(edit || resource.max != null) && (
          <span class="gauge-max">
            /
            <InPlace
              kind="number"
              label={t(`${name}の最大値`, `Most ${name}`)}
              placeholder="–"
              value={resource.max ?? ""}
              save={set("max")}
            />
          </span>
        )}
        {edit && <IconButton icon="plus" label={t(`${name}を1増やす`, `Raise ${name} by 1`)} onClick={step(1)} />}
      </span>
      <Meter resource={resource} />
      {edit && !layout.resources?.[label] && (
        <span class="removal">
          <IconButton
            icon="close"
            label={t(`${name}を削除`, `Remove ${name}`)}
            onClick={() => edit("set_resource", { label, resource: null })}
          />
        </span>
      )}
    </div>
  );
}
