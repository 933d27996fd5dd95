import type { LiveTable } from "../live/table";
import { reload } from "../ui/on-demand";
import { t } from "../words";

/** A page that was left open may not understand a newer server. Only its user reloads it, as they may be reading. */
export function UpgradeBanner({ table }: { table: LiveTable }) {
  if (!table.isOutdated.value) return null;
  return (
    <div class="seat-banner paper" role="status">
      <p>{t("サーバーが更新されました。再読み込みしてください。", "The server was updated. Please reload.")}</p>
      <button type="button" class="button small primary" onClick={reload}>
        {t("再読み込み", "Reload")}
      </button>
    </div>
  );
}
