import type { ComponentChildren } from "preact";
import { IconButton } from "../ui/Icon";
import { FieldGroup } from "../ui/Notice";
import type { Character, Resource } from "../wire/types";
import { read, t, term } from "../words";
import { AddRow } from "./AddRow";
import { fullness, type PartProps, type Placement, succeeds } from "./editing";
import { InPlace, type Save } from "./InPlace";
import { useRemovals } from "./useRemovals";

export function Meter({ resource }: { resource: Resource }) {
  if (!resource.max) return null;
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: fullness(resource) }} />
    </span>
  );
}

/** The numbers that go up and down in play: the game's points, and resources such as HP. */
export function Resources({ character, layout, edit }: PartProps & { character: Character }) {
  const resources = character.sheet.resources ?? {};
  const put =
    edit &&
    ((label: string, resource: Resource | null, place?: Placement) =>
      edit("set_resource", { label, resource, ...place }));
  const removals = useRemovals("resources", resources, put, (label) => term(layout, label));

  return (
    <section class="sheet-part">
      <FieldGroup>
        <div class="gauges">
          {layout.points && (
            <div class="gauge points">
              <span class="gauge-label">{read(layout.points)}</span>
              <span class="in-place number">{character.points ?? 0}</span>
            </div>
          )}
          {Object.entries(resources).map(([label, resource]) => (
            <Gauge key={label} label={label} resource={resource} layout={layout} edit={edit}>
              {removals.button(label)}
            </Gauge>
          ))}
        </div>
      </FieldGroup>
      {removals.notices}
      {edit && (
        <AddRow
          name="resource"
          present={Object.keys(resources).flatMap((label) => [label, term(layout, label)])}
          label={t("リソースを追加（HP、弾数など）", "Add a resource (HP, ammo…)")}
          add={(label) => edit("edit_resource", { label })}
        />
      )}
    </section>
  );
}

interface GaugeProps extends PartProps {
  label: string;
  resource: Resource;
  /** The button that removes it. */
  children: ComponentChildren;
}

function Gauge({ label, resource, layout, edit, children }: GaugeProps) {
  const name = term(layout, label);
  const set = (field: keyof Resource): Save | undefined =>
    edit && ((now) => edit("edit_resource", { label, [field]: now }));
  const step = (amount: number) => () => succeeds(edit?.("change_resource", { label, amount }));
  return (
    <div class="gauge resource">
      <span class="gauge-label">{name}</span>
      <span class="gauge-value">
        {edit && <IconButton icon="minus" label={t(`${name}を1減らす`, `Lower ${name} by 1`)} onClick={step(-1)} />}
        <InPlace name={`value.${label}`} kind="number" label={name} value={resource.value ?? 0} save={set("value")} />
        {(edit || resource.max != null) && (
          <span class="gauge-max">
            /
            <InPlace
              name={`max.${label}`}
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
      {edit && !layout.resources?.[label] && <span class="removal">{children}</span>}
    </div>
  );
}
