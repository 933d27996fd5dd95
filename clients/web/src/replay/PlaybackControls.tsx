import { Icon, IconButton } from "../ui/Icon";
import { dateOf, t, timeOf } from "../words";
import { spoken } from "./labels";
import { type Player, SPEEDS, speed } from "./playback";
import { Timeline } from "./Timeline";

export function Transport({ player }: { player: Player }) {
  const [playing, line] = [player.playing.value, player.moment.value?.line];
  const paused = (move: () => unknown) => () => {
    player.pause();
    move();
  };
  return (
    <section class="transport cloth" aria-label={t("再生の操作", "Playback")}>
      <Timeline player={player} />
      <p class="transport-place">
        <span>
          <b>#{player.position.value}</b>
          <span> / {player.span.value.last}</span>
        </span>
        {line && (
          <time dateTime={line.at}>
            <span>{dateOf(line.at)} </span>
            {timeOf(line.at)}
          </time>
        )}
      </p>
      <div class="transport-buttons">
        <IconButton icon="rewind" label={t("前の判定へ", "Previous check")} onClick={paused(() => player.skip(-1))} />
        <IconButton icon="back" label={t("1行戻る", "Step back")} onClick={paused(() => player.step(-1))} />
        <button
          type="button"
          class="transport-play"
          aria-label={playing ? t("一時停止", "Pause") : t("再生", "Play")}
          onClick={() => player.toggle()}
        >
          <Icon name={playing ? "pause" : "play"} />
        </button>
        <IconButton icon="next" label={t("1行進む", "Step forward")} onClick={paused(() => player.step(1))} />
        <IconButton icon="forward" label={t("次の判定へ", "Next check")} onClick={paused(() => player.skip(1))} />
      </div>
      <select
        class="transport-speed"
        aria-label={t("再生速度", "Speed")}
        value={speed.value}
        onChange={(event) => (speed.value = Number(event.currentTarget.value))}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      <p class="unseen" aria-live="polite">
        {line && spoken(line)}
      </p>
    </section>
  );
}
