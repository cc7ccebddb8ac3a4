// The fields of a package.json that say how each entry point is loaded. A check holds every package to them.

/** `files` maps each subpath, such as `./testing`, to its ES module under `./dist`. */
export function entryFieldsOf(files) {
  const copyOf = (file) => file.replace('./dist/', './cjs/');
  const typesOf = (file) => copyOf(file).replace(/\.js$/, '.d.ts');
  const entries = Object.entries(files);
  // Node takes `module-sync` and bundlers take `module`, for `require` and `import` alike. Jest takes `require`.
  const conditionsOf = (file) => ({ 'module-sync': file, module: file, require: copyOf(file), default: file });
  const subpaths = entries.filter(([path]) => path !== '.').map(([path, file]) => [path.slice(2), [typesOf(file)]]);
  return {
    exports: Object.fromEntries(entries.map(([path, file]) => [path, conditionsOf(file)])),
    // TypeScript reads these two instead of `exports` under `"module": "commonjs"`.
    types: typesOf(files['.']),
    ...(subpaths.length > 0 && { typesVersions: { '*': Object.fromEntries(subpaths) } }),
  };
}
