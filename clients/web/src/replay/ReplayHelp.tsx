import { Dialog } from "../ui/Dialog";
import { openDialog } from "../ui/overlays";
import { OUTCOMES, read, t } from "../words";
import { SHORTCUTS } from "./shortcuts";
import { STROKES } from "./Timeline";

const marks = () => ({
  check: { ja: "判定", en: "Check" },
  ...OUTCOMES,
  roll: { ja: "成否のないロール", en: "Roll with no outcome" },
  session: { ja: "セッションの開始", en: "A session begins" },
  dispute: { ja: "異議・裁定", en: "Challenge or ruling" },
});

export function openReplayHelp(): void {
  openDialog((close) => <ReplayHelp close={close} />);
}

function ReplayHelp({ close }: { close: () => void }) {
  return (
    <Dialog title={t("リプレイの使い方", "How the replay works")} onClose={close} size="small">
      <p>
        {t(
          "ログの行を選ぶか、タイムラインを動かすと、その時点の判定とシートが表示されます。",
          "Choose a line of the log, or drag along the timeline, to see the checks and sheets as they were then.",
        )}
      </p>
      <ul class="timeline-key cloth" aria-label={t("タイムラインの印", "Marks on the timeline")}>
        {Object.entries(marks()).map(([shape, name]) => (
          <li key={shape}>
            <svg class="marks" viewBox="0 0 20 40" aria-hidden="true">
              <path class={`at-${shape}`} d={`M10 ${STROKES[shape as keyof typeof STROKES]}`} />
            </svg>
            {read(name)}
          </li>
        ))}
      </ul>
      <dl class="pairs">
        {SHORTCUTS.map(([keys, does]) => (
          <div key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{read(does)}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
