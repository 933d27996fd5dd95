// “Why this result?”: the server's explanation of a roll or a spend, beside this browser's own check of it.

import { Odds } from "../actions/Odds";
import { hasChange } from "../live/loaded-log";
import type { LiveTable } from "../live/table";
import { CHALLENGE, openChallenge } from "../log/disputes";
import { LineView } from "../log/LineView";
import { ServerRecording } from "../recording/server-recording";
import { replayLink } from "../replay/Sessions";
import type { RollMark } from "../trust/chain";
import { type Finding, finding, type Level } from "../trust/findings";
import { Dialog } from "../ui/Dialog";
import { FactList } from "../ui/Facts";
import { Icon } from "../ui/Icon";
import { Loaded } from "../ui/Loaded";
import { openDialog } from "../ui/overlays";
import { useFetched } from "../ui/requests";
import { Seal } from "../ui/Seal";
import type { Explanation, Fact, Line, RatedFinding, Text } from "../wire/types";
import { read, t } from "../words";
import { openStatistics } from "./Statistics";

interface Audit {
  explanation: Explanation;
  /** The line that this browser checked. The line in the server's explanation may differ. */
  line: Line;
  mark: RollMark | undefined;
  faults: Finding[];
}

/** These sections start folded, because they are long and seldom explain a result. */
const FOLDED = ["sheet", "rules"];

export function openWhy(table: LiveTable, seq: number): void {
  openDialog((close) => <Why table={table} seq={seq} close={close} />);
}

async function audit(table: LiveTable, asked: number): Promise<Audit> {
  const explanation = await table.api.json<Explanation>(`/why/${asked}`);
  const recording = new ServerRecording(table);
  const { seq } = explanation;
  const { lines } = await recording.chunk(seq - 1, seq);
  // Include faults found when the roll was made, so that the server cannot hide them with a clean answer now.
  const faults = table.trust.faults.peek().filter((fault) => fault.seq === seq);
  const mark = recording.verifier.markOf(seq);
  const failed = faults.length > 0 || !!mark?.failed || !!table.log.peek().marks.get(seq)?.failed;
  return { explanation, line: lines[0] ?? explanation.line, mark: mark && { ...mark, failed }, faults };
}

function Why({ table, seq, close }: { table: LiveTable; seq: number; close: () => void }) {
  const disputes = Object.values(table.view.value.cards).filter((card) => card.about);
  const answer = useFetched(() => audit(table, seq), [disputes.length]);
  return (
    <Dialog
      title={
        answer.value?.line.shown_note
          ? t("いつ書かれた？", "When was this written?")
          : t("なぜこの結果？", "Why this result?")
      }
      onClose={close}
    >
      <Loaded answer={answer}>
        {(audited) => (
          <>
            <Sections table={table} {...audited} />
            <footer class="dialog-foot">
              <a class="button" {...replayLink(table, audited.explanation.seq)}>
                <Icon name="play" />
                {t("リプレイ", "See in the replay")}
              </a>
              <Challenge table={table} {...audited} />
            </footer>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function Sections({ table, explanation, line, mark, faults }: Audit & { table: LiveTable }) {
  const { seats } = table.view.value;
  const { sections, odds, thread, proof } = explanation;
  return (
    <>
      <div class="why-subject">
        <h3>{read(explanation.title)}</h3>
        <LineView line={line} seats={seats} mark={mark} />
      </div>
      <Findings explanation={explanation} mark={mark} faults={faults} />
      {sections
        .filter(({ key }) => !FOLDED.includes(key))
        .map(({ key, title, facts }) => (
          <section key={key} class="audit-section">
            <h3>{read(title)}</h3>
            {key === "odds" && odds && <Odds forecast={{ ...odds, label: title }} bare />}
            <FactTable facts={facts} />
            {key === "odds" && (
              <button type="button" class="button small" onClick={() => openStatistics(table, undefined, line.by)}>
                <Icon name="chart" />
                {t("出目の偏りを調べる", "Are the dice running badly?")}
              </button>
            )}
          </section>
        ))}
      <div class="disclosures">
        {sections
          .filter(({ key }) => FOLDED.includes(key))
          .map(({ key, title, facts }) => (
            <details key={key}>
              <summary>{read(title)}</summary>
              <FactTable facts={facts} />
            </details>
          ))}
        {thread.length > 1 && (
          <details>
            <summary>{t("この判定の経過", "All that happened in this check")}</summary>
            {thread.map((each) => (
              <LineView key={each.seq} line={each} seats={seats} />
            ))}
          </details>
        )}
        <details hidden={!proof.length}>
          <summary>{t("照合コードと計算の過程", "Hashes and arithmetic")}</summary>
          <FactTable facts={proof} kind="hashes" />
        </details>
      </div>
    </>
  );
}

const LOOKS = {
  sound: { seal: "checked", icon: "check", item: "holds" },
  weaker: { seal: "partial", icon: "warning", item: "doubtful" },
  broken: { seal: "broken", icon: "close", item: "fails" },
} as const;

function verdictWords(level: Level): string {
  if (level === "broken") return t("検証で問題が見つかりました", "The audit finds something wrong");
  if (level === "weaker") return t("問題はありませんが、立会いは不完全です", "Nothing wrong, but not fully witnessed");
  return t("検証の結果、問題はありません", "The audit finds nothing wrong");
}

function Findings({ explanation, mark, faults }: Omit<Audit, "line">) {
  const own = { ja: "このブラウザで計算し直しても同じ出目になる", en: "This browser works out the same dice" };
  const findings: (Partial<RatedFinding> & { text: Text; level: Level })[] = faults.map(({ text }) => ({
    text,
    level: "broken",
  }));
  if (mark && mark.dice !== "sealed" && !faults.length)
    findings.push({ text: own, level: mark.failed ? "broken" : "sound" });
  if (mark?.stale) findings.push({ text: finding(explanation.seq, "share_reused").text, level: "weaker" });
  findings.push(...explanation.findings);
  if (!findings.length) return null;
  const worst =
    (["broken", "weaker"] as const).find((worse) => findings.some(({ level }) => level === worse)) ?? "sound";
  return (
    <details class={`why-verdict ${worst}`} open={worst !== "sound"}>
      <summary>
        <Seal kind={LOOKS[worst].seal} />
        <b>{verdictWords(worst)}</b>
        <Icon name="down" />
      </summary>
      <ul class="findings-list">
        {findings.map(({ text, level, reason }, index) => (
          <li key={index} class={LOOKS[level].item}>
            <Icon name={LOOKS[level].icon} />
            <span>
              {level === "broken" && index >= faults.length && t("不成立：", "Not so: ")}
              {read(reason ?? text)}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function FactTable({ facts, kind = "" }: { facts: Fact[]; kind?: string }) {
  return <FactList facts={facts} class={`pairs ${kind}`} />;
}

function Challenge({ table, explanation: { seq }, line, mark }: Audit & { table: LiveTable }) {
  const { cards } = table.view.value;
  const isVoid = hasChange(line, "voided", seq);
  if (!table.plays || line.shown_note || line.private || mark?.dice === "sealed" || isVoid) return null;
  if (Object.values(cards).some(({ about }) => about === seq)) {
    return (
      <p class="hint why-pending">
        {t("異議あり。GMの裁定を待っています。", "Challenged, and waiting for the GM's ruling.")}
      </p>
    );
  }
  return (
    <button type="button" class="button primary" onClick={() => openChallenge(table, line, seq)}>
      <Icon name="flag" />
      {read(CHALLENGE)}
    </button>
  );
}
