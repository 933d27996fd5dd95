import type { ComponentChildren } from "preact";
import type { Texts } from "../live/character-texts";
import { portraitOf } from "../pictures/usual-portrait";
import { Avatar } from "../ui/Avatar";
import { Facts } from "../ui/Facts";
import { Icon, IconButton } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { FieldGroup } from "../ui/Notice";
import type { Fetched } from "../ui/requests";
import type { Character, CharacterView, EffectView, Seat } from "../wire/types";
import { read, t } from "../words";
import { AddRow, ALREADY_THERE } from "./AddRow";
import { type PartProps, type Placement, succeeds } from "./editing";
import { InPlace, type Save } from "./InPlace";
import { ListingTable } from "./ListingTable";
import { Resources } from "./Resources";
import { useRemovals } from "./useRemovals";

interface Props extends PartProps {
  shown: CharacterView;
  texts: Fetched<Texts>;
  seats: Record<string, Seat>;
  isGm?: boolean;
  endEffect?: (effect: number) => void;
  /** Shown beside the name. */
  tools?: ComponentChildren;
  /** The character's actions, shown under the name. */
  children?: ComponentChildren;
}

/** Any game's sheet, drawn from its layout. */
export function SheetView({ shown, texts, layout, seats, edit, isGm = false, endEffect, tools, children }: Props) {
  const { character, facts, effects } = shown;
  const initiative = t("イニシアティブ", "Initiative");
  const describe = (field: string): Save | undefined =>
    edit && ((text, seen) => edit("describe_character", { [field]: text, ...(seen && { [`seen_${field}`]: seen }) }));
  return (
    <article class="sheet paper" aria-label={t(`${character.name}のシート`, `${character.name}'s sheet`)}>
      <FieldGroup>
        <div class="sheet-head">
          <span class="sheet-color">
            <Avatar name={character.name} color={character.color} picture={portraitOf(character)} />
            {edit && (
              <input
                type="color"
                aria-label={t("色", "Colour")}
                value={character.color ?? "#888888"}
                onChange={(event) => succeeds(describe("color")?.(event.currentTarget.value))}
              />
            )}
          </span>
          <div class="sheet-name">
            <h3>
              <InPlace
                name="name"
                label={t("キャラクター名", "Character's name")}
                value={character.name}
                save={describe("name")}
              />
            </h3>
            <p>
              {seats[character.owner ?? ""]?.name ?? "NPC"}
              {character.hidden && (
                <span class="tag secret">
                  <Icon name="lock" />
                  {t("シートは非公開", "hidden sheet")}
                </span>
              )}
              <span class="sheet-initiative">
                {initiative}
                <InPlace
                  kind="number"
                  name="initiative"
                  fractions
                  label={initiative}
                  value={character.initiative ?? 0}
                  save={edit && ((initiative) => edit("set_initiative", { initiative }))}
                />
              </span>
            </p>
          </div>
          {tools}
        </div>
      </FieldGroup>
      {children}
      <Effects effects={effects} end={endEffect} />
      <Resources character={character} layout={layout} edit={edit} />
      <Numbers character={character} layout={layout} edit={edit} isGm={isGm} />
      {!!facts?.length && (
        <section class="sheet-part">
          <Facts facts={facts} />
        </section>
      )}
      {layout.lists?.map((listing) => (
        <ListingTable
          key={listing.key}
          listing={listing}
          rows={character.sheet.lists?.[listing.key] ?? {}}
          layout={layout}
          edit={listing.earned && character.in_play && !isGm ? undefined : edit}
        />
      ))}
      <Params params={character.sheet.params ?? {}} edit={edit} />
      <Loaded answer={texts}>
        {({ memo, palette }) => (
          <>
            <Notes name="memo" title={t("キャラクターメモ", "Character notes")} text={memo} save={describe("memo")} />
            <Notes
              name="palette"
              title={t("チャットパレット", "Chat palette")}
              text={palette}
              save={describe("palette")}
            >
              {t(
                "1行に1つ。//名前=値 で変数を定義し、{名前} で使えます。",
                "One line each. //name=value defines a variable, and {name} uses it.",
              )}
            </Notes>
          </>
        )}
      </Loaded>
    </article>
  );
}

export function Effects({
  effects,
  end,
}: {
  effects: EffectView[] | undefined;
  end?: ((effect: number) => void) | undefined;
}) {
  if (!effects?.length) return null;
  return (
    <ul class="effects">
      {effects.map(({ id, label, rounds_left: left, until, may_end }) => (
        <li key={id}>
          {read(label)}
          {left != null && <small>{t(`残り${left}R`, left === 1 ? "1 round" : `${left} rounds`)}</small>}
          {until && <small>{until}</small>}
          {end && may_end && (
            <IconButton icon="close" label={t(`${label.ja}を終了`, `End ${label.en}`)} onClick={() => end(id)} />
          )}
        </li>
      ))}
    </ul>
  );
}

/** How many numbers stand in a row on a wide sheet and on a narrow one. */
function columnsFor(count: number) {
  return { "--count": String(count > 8 ? 6 : count), "--narrow": String(count % 4 ? Math.min(count, 3) : 4) };
}

function Numbers({
  character,
  layout: { numbers = [] },
  edit,
  isGm,
}: PartProps & { character: Character; isGm: boolean }) {
  const groups = [...new Set(numbers.map(({ group }) => read(group)))];
  return (
    <div class="number-groups">
      {groups.map((group) => {
        const members = numbers.filter((number) => read(number.group) === group);
        return (
          <section key={group} class="sheet-part" style={columnsFor(members.length)}>
            <h4>{group}</h4>
            <FieldGroup>
              <dl class="numbers">
                {members.map(({ key, label, gm_only, earned, default: usual }) => (
                  <div key={key}>
                    <dt>{read(label)}</dt>
                    <dd>
                      <InPlace
                        kind="number"
                        name={`number.${key}`}
                        label={read(label)}
                        value={character.sheet.numbers?.[key] ?? usual}
                        save={
                          edit && (isGm || !(gm_only || (earned && character.in_play)))
                            ? (value) => edit("set_number", { key, value })
                            : undefined
                        }
                      />
                    </dd>
                  </div>
                ))}
              </dl>
            </FieldGroup>
          </section>
        );
      })}
    </div>
  );
}

function Params({ params, edit }: Pick<PartProps, "edit"> & { params: Record<string, string> }) {
  const put =
    edit && ((label: string, value: string | null, place?: Placement) => edit("set_param", { label, value, ...place }));
  const removals = useRemovals("params", params, put);
  if (!edit && !Object.keys(params).length) return null;
  return (
    <section class="sheet-part">
      <h4>{t("パラメータ", "Other values")}</h4>
      <FieldGroup>
        <dl class="params">
          {Object.entries(params).map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                <InPlace
                  name={`param.${label}`}
                  label={label}
                  value={value}
                  placeholder="–"
                  save={put && ((typed) => put(label, String(typed)))}
                />
                {edit && <span class="removal">{removals.button(label)}</span>}
              </dd>
            </div>
          ))}
        </dl>
      </FieldGroup>
      {removals.notices}
      {put && (
        <AddRow
          name="param"
          present={Object.keys(params)}
          label={t("パラメータを追加（装備、所持金など）", "Add a value (gear, money…)")}
          add={async (label) => (Object.hasOwn(params, label) ? ALREADY_THERE : put(label, ""))}
        />
      )}
    </section>
  );
}

interface NotesProps {
  name: string;
  title: string;
  text: string | undefined;
  save: Save | undefined;
  children?: ComponentChildren;
}

function Notes({ name, title, text = "", save, children }: NotesProps) {
  if (!text && !save) return null;
  return (
    <section class="sheet-part">
      <h4>{title}</h4>
      <FieldGroup>
        <InPlace name={name} kind="long" label={title} value={text} save={save} />
      </FieldGroup>
      {save && children && <p class="hint">{children}</p>}
    </section>
  );
}
