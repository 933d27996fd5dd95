import type { ComponentChildren } from "preact";
import { subjectOf } from "../live/loaded-log";
import { Written } from "../notes/Written";
import { UnverifiedMark } from "../old-logs/UnverifiedMark";
import { openPicture, ZoomablePicture } from "../pictures/Picture";
import type { RollMark } from "../trust/chain";
import { Avatar } from "../ui/Avatar";
import { Dice, Result } from "../ui/Dice";
import { Icon } from "../ui/Icon";
import { LinkedText } from "../ui/LinkedText";
import type { Change, Line, Seat, Text } from "../wire/types";
import { dateOf, read, t, timeOf } from "../words";
import { RollSeal } from "./RollSeal";
import { splitCaption, Working } from "./Working";

const TAGS: Record<Change["how"], Text> = {
  amended: { ja: "編集済み", en: "edited" },
  retracted: { ja: "取り消し済み", en: "retracted" },
  erased: { ja: "消去済み", en: "erased" },
  revealed: { ja: "公開", en: "revealed" },
  challenged: { ja: "異議あり", en: "challenged" },
  upheld: { ja: "有効と裁定", en: "upheld" },
  corrected: { ja: "訂正済み", en: "corrected" },
  rejudged: { ja: "判定し直し", en: "judged anew" },
  outdated: { ja: "裁定により変更", en: "no longer holds" },
  redone: { ja: "やり直し済み", en: "redone" },
  voided: { ja: "無効", en: "void" },
};

interface Props {
  /** Later edits and rulings are listed in its `changes`, under the line's own `seq`. */
  line: Line;
  seats: Record<string, Seat>;
  mark?: RollMark | "unchecked" | undefined;
  explain?: () => void;
  /** Shown beside a roll's result. */
  use?: ComponentChildren;
  /** The line's buttons. */
  children?: ComponentChildren;
}

/** Speech always has an avatar, and never a boxed slip, dice or a seal, so a player cannot type a fake roll. */
export function LineView({ line, seats, mark, explain, use, children }: Props) {
  const tags = tagsOf(line);
  const isTalk = line.kind === "talk" || line.kind === "narration" || line.kind === "handout";
  const shape = isTalk ? "speech" : line.kind === "roll" || line.dice?.length ? "slip" : "note";
  const text = line.text ? read(line.text) : "";
  const { caption, working } = shape === "slip" && !line.said ? splitCaption(text) : { caption: "", working: text };
  // Many entries have no line, so a column of their numbers would skip. This is only what rulings refer to.
  const number = <span class="line-seq">#{line.seq}</span>;
  return (
    <article
      class={`line ${shape} of-${line.kind} ${line.private ? "private" : ""} ${tags.map((tag) => `is-${tag}`).join(" ")}`}
      data-seq={line.seq}
    >
      <div class="line-margin">{isTalk ? <Speaker line={line} /> : shape === "note" && number}</div>
      <div class="line-main">
        {isTalk ? (
          <>
            <Head line={line} seats={seats} tags={tags} />
            {line.shown_note?.title && <p class="shown-title">{line.shown_note.title}</p>}
            {!tags.includes("retracted") && line.said && (
              <p class="said">
                <LinkedText text={line.said} />
              </p>
            )}
          </>
        ) : shape === "slip" ? (
          <>
            <div class="slip-head">
              <Head
                line={line}
                seats={seats}
                tags={tags}
                caption={
                  line.said ? (
                    <p class="said">{line.said}</p>
                  ) : (
                    caption && (
                      <p class="caption" title={caption}>
                        {caption}
                      </p>
                    )
                  )
                }
              >
                {number}
              </Head>
              {line.unverified ? <UnverifiedMark /> : mark && <RollSeal mark={mark} seats={seats} explain={explain} />}
            </div>
            <div class="dice-result">
              <Dice rows={line.dice} />
              {working && <Working line={line} text={working} />}
              {line.original && <Result of={line.original} original />}
              <Result of={line} />
              {use}
            </div>
          </>
        ) : (
          <>
            <p class="line-text">
              {text && <span class="stated">{text}</span>} <Tags line={line} tags={tags} />
            </p>
            {line.said && (
              <blockquote class="said">
                {line.speaker && <cite>{line.speaker} </cite>}
                {line.said}
              </blockquote>
            )}
          </>
        )}
        {line.shown_note && <Written at={line.shown_note.written_at} explain={explain} />}
        {line.picture && !tags.includes("retracted") && (
          <ZoomablePicture
            id={line.picture}
            size={typeof line.scene === "string" ? "small" : "medium"}
            label={line.scene ?? line.speaker}
          />
        )}
        {line.note && <p class="hint">{read(line.note)}</p>}
      </div>
      <div class="line-tools">{children}</div>
    </article>
  );
}

function Speaker({ line: { speaker = "", color, portrait } }: { line: Line }) {
  const avatar = <Avatar name={speaker} color={color} picture={portrait} />;
  if (!portrait) return avatar;
  const label = t(`${speaker}の立ち絵`, `Portrait of ${speaker}`);
  return (
    <button
      type="button"
      class="line-portrait"
      tabIndex={-1}
      aria-label={label}
      onClick={() => openPicture(portrait, speaker)}
    >
      {avatar}
    </button>
  );
}

/** The tags to show. "Challenged" and "upheld" appear only while they are the latest change. */
function tagsOf(line: Line): Change["how"][] {
  const hows = (line.changes ?? [])
    .filter(({ seq, how }) => seq === line.seq || how === "revealed")
    .map(({ how }) => how);
  const current = hows.filter((how, index) => (how !== "challenged" && how !== "upheld") || index === hows.length - 1);
  return [...new Set(current)];
}

interface HeadProps extends Pick<Props, "line" | "seats" | "children"> {
  tags: Change["how"][];
  caption?: ComponentChildren;
}

function Head({ line, seats, tags, caption, children }: HeadProps) {
  const seat = seats[line.by ?? ""];
  const revealedCopy = subjectOf(line) !== line.seq;
  const other = seat && seat.name !== line.speaker && seat.name;
  const seatName = other && revealedCopy ? t(`${other}が公開`, `revealed by ${other}`) : other;
  return (
    <div class="line-head">
      <b class="speaker">{line.speaker}</b>
      {caption}
      {line.kind === "narration" && <span class="tag">{t("ナレーション", "narration")}</span>}
      {line.kind === "handout" && (
        <span class="tag">{line.thread ? t("ハンドアウトの共有", "passed on") : t("ハンドアウト", "handout")}</span>
      )}
      <Tags line={line} tags={other && revealedCopy ? tags.filter((tag) => tag !== "revealed") : tags} />
      {seatName && <span class="seat-name">{seatName}</span>}
      {!line.undated && (
        <time dateTime={line.at} title={dateOf(line.at)}>
          {timeOf(line.at)}
        </time>
      )}
      {children}
    </div>
  );
}

function Tags({ line, tags }: { line: Line; tags: Change["how"][] }) {
  return (
    <>
      {line.private && !tags.includes("revealed") && (
        <span class="tag secret">
          <Icon name="lock" />
          {t(`${read(line.private)}のみ`, `only ${read(line.private)}`)}
        </span>
      )}
      {tags.map((tag) => (
        <span key={tag} class={`tag ${tag}`}>
          {read(TAGS[tag])}
        </span>
      ))}
    </>
  );
}
