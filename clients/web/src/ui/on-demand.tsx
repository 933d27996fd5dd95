// Whatever a first roll does not need is fetched with `import()` when it is first used.
import type { FunctionComponent } from "preact";
import { Refusal, request } from "../wire/api";
import type { Text } from "../wire/types";
import { read, t } from "../words";
import { Dialog } from "./Dialog";
import { Loaded } from "./Loaded";
import { openDialog, toast } from "./overlays";
import { Problem } from "./Problem";
import { useFetched } from "./requests";

const NOT_LOADED: Text = {
  ja: "この画面を読み込めませんでした。通信が切れたか、サーバーが更新されたようです。",
  en: "This part of the page could not be loaded. The connection may be down, or the server was updated.",
};
const NOTICEABLE_MS = 400;

let latest: Promise<unknown> | undefined;

/** Runs `use` once the module has arrived, unless the user has asked for another meanwhile, as by pressing twice. */
export function whenLoaded<Module>(loading: Promise<Module>, use: (module: Module) => void): void {
  latest = loading;
  const notice = setTimeout(() => toast(t("読み込み中…", "Loading…")), NOTICEABLE_MS);
  loading
    .finally(() => clearTimeout(notice))
    .then(
      (module) => latest === loading && use(module),
      () => latest === loading && openDialog((close) => <NotLoaded close={close} />),
    );
}

/** A component that is fetched when it is first drawn. Call this once, at the top of a module. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>): FunctionComponent<Props> {
  let loaded: FunctionComponent<Props> | undefined;
  async function fetchOnce() {
    loaded ??= await load().catch(() => Promise.reject(new Refusal("not_loaded", NOT_LOADED)));
    return loaded;
  }
  return (props) => {
    const { problem } = useFetched(fetchOnce);
    return <Loaded answer={{ value: loaded, problem, refetch: reload }}>{(Shown) => <Shown {...props} />}</Loaded>;
  };
}

function NotLoaded({ close }: { close: () => void }) {
  return (
    <Dialog title={t("読み込めません", "Could not load")} onClose={close} size="small">
      <Problem text={NOT_LOADED}>
        <button type="button" class="button small" onClick={reload}>
          {t("もう一度試す", "Try again")}
        </button>
      </Problem>
    </Dialog>
  );
}

/**
 * A browser remembers a failed `import()`, and an upgraded server has only the new modules, so the whole page is loaded
 * again. The server is asked first, because reloading without it would leave only the browser's error page.
 */
export function reload(): void {
  request("/healthz", {}).then(
    () => location.reload(),
    (refusal: Refusal) => toast(read(refusal.text), "problem"),
  );
}
