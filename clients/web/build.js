// Builds the page into the server's package. The output is committed, so it must depend on the sources alone.
import { build } from "esbuild";

const shared = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  charset: "utf8",
  target: ["chrome111", "firefox115", "safari16.4"],
  legalComments: "eof",
  logLevel: "warning",
};

await build({
  ...shared,
  entryPoints: { page: "src/main.tsx", index: "src/index.html", icon: "src/icon.svg" },
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: "../../server/takuroku_server/page",
});

// The HTML export carries this script and its styles inside itself.
await build({
  ...shared,
  entryPoints: { offline: "src/offline/main.tsx" },
  outdir: "../../projections/takuroku_projections/exports",
});
