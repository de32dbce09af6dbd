import { isBuiltin, SourceMap } from "node:module";
import { resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

/** Leaves Node's modules to workerd, also where a package names one without `node:` or takes it with `require`. */
const nodeModules: Plugin = {
  name: "node-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?[a-z_/0-9]+$/ }, ({ path, kind }) => {
      if (!isBuiltin(path)) return undefined;
      const name = `node:${path.replace(/^node:/, "")}`;
      return kind === "require-call" ? { path: name, namespace: "required" } : { path: name, external: true };
    });
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `import builtIn from "${path}"; module.exports = builtIn;`,
    }));
  },
};

export const OPTIONS = {
  bundle: true,
  write: false,
  format: "esm",
  target: "es2024",
  conditions: ["workerd", "worker", "browser"],
  external: ["cloudflare:*"],
  plugins: [nodeModules],
  logLevel: "silent",
} satisfies BuildOptions;

/** A Worker as one script, and the files that went into it. */
export async function bundle(entry: string): Promise<{ script: string; sources: string[] }> {
  const { outputFiles, metafile } = await build({ ...OPTIONS, entryPoints: [entry], metafile: true });
  return {
    script: outputFiles[0]?.text as string,
    sources: Object.keys(metafile.inputs).map((path) => resolve(path)),
  };
}

/** Where places in the bundle's stack trace are in the source. The map is made only now, since few starts need one. */
export async function sourcePlaces(entry: string, stack: string): Promise<string[]> {
  const { outputFiles } = await build({
    ...OPTIONS,
    entryPoints: [entry],
    sourcemap: "external",
    outdir: ".",
  });
  const map = new SourceMap(
    JSON.parse(outputFiles.find(({ path }) => path.endsWith(".map"))?.text as string),
  );
  return [...stack.matchAll(/\.js:(\d+):(\d+)/g)].flatMap(([, line, column]) => {
    const origin = map.findOrigin(Number(line), Number(column));
    return "fileName" in origin ? `${origin.fileName}:${origin.lineNumber}` : [];
  });
}
