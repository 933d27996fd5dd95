import { Icon } from "../ui/Icon";
import type { ForecastView, Outcome } from "../wire/types";
import { OUTCOMES, read, t } from "../words";

const SCALE = 10n ** 12n;

/** Parses a fraction with BigInt, because exploding dice give numerators that overflow a float. */
function chanceOf(fraction: string): number {
  const [above = "0", below = "1"] = fraction.split("/");
  const scaled = (BigInt(above) * SCALE) / BigInt(below);
  return Number(scaled === 0n && above !== "0" ? 1n : scaled) / Number(SCALE);
}

/** Only what is impossible reads 0%, and only what is certain 100%. */
export function percent(chance: number): string {
  if (chance > 0 && chance < 0.001) return "<0.1%";
  if (chance < 1 && chance > 0.999) return ">99.9%";
  return `${Number((chance * 100).toFixed(1))}%`;
}

function chances({ outcomes }: ForecastView): [Outcome, number, string][] {
  const known = Object.keys(OUTCOMES) as Outcome[];
  return known.flatMap((outcome) =>
    outcomes?.[outcome] ? [[outcome, chanceOf(outcomes[outcome]), outcomes[outcome]]] : [],
  );
}

export function hasOdds(forecast: ForecastView): boolean {
  return chances(forecast).length > 0;
}

function winning(forecast: ForecastView): number {
  const wins = chances(forecast).filter(([outcome]) => outcome === "critical" || outcome === "success");
  const certain = wins.length === chances(forecast).length;
  return certain ? 1 : wins.reduce((sum, [, chance]) => sum + chance, 0);
}

function Bar({ forecast }: { forecast: ForecastView }) {
  return (
    <span class="odds-bar" aria-hidden="true">
      {chances(forecast).map(([outcome, chance]) => (
        <span key={outcome} class={outcome} style={{ flexGrow: String(chance * 100) }} />
      ))}
    </span>
  );
}

function Breakdown({ forecast, named }: { forecast: ForecastView; named: boolean }) {
  return (
    <span class="odds-list">
      {named && <b>{read(forecast.label)}</b>}
      {chances(forecast).map(([outcome, chance, exact]) => (
        <span key={outcome} class={outcome} title={exact.length < 40 ? exact : undefined}>
          <Icon name={outcome} />
          <span>{read(OUTCOMES[outcome])} </span>
          {percent(chance)}
        </span>
      ))}
      {forecast.risks?.map(({ key, label, chance }) => (
        <span key={key} class="risk">
          <Icon name="warning" />
          {read(label)} {percent(chanceOf(chance))}
        </span>
      ))}
    </span>
  );
}

export function Chance({ forecast }: { forecast: ForecastView }) {
  return (
    <span class="odds-chance">
      <small>{t("成功率", "succeeds")}</small> {percent(winning(forecast))}
    </span>
  );
}

/** The chance of each outcome. `bare` omits the label and the chance to succeed; `named` then still shows the label. */
export function Odds({
  forecast,
  bare = false,
  named = false,
}: {
  forecast: ForecastView;
  bare?: boolean;
  named?: boolean;
}) {
  if (!hasOdds(forecast)) return <span class="advice">{read(forecast.label)}</span>;
  return (
    <span class="odds">
      {!bare && <span>{read(forecast.label)}</span>}
      {!bare && <Chance forecast={forecast} />}
      <Bar forecast={forecast} />
      <Breakdown forecast={forecast} named={bare && named} />
    </span>
  );
}
