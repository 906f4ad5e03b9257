// All that the extension knows of any language. The manifest's `activationEvents` name the same ones.

export const languages = ["c", "cpp", "cuda-cpp"];

/** The files that may hold tests, and lines that allocate. */
export const sourceDocuments = languages.map((language) => ({ scheme: "file", language }));

/** The daemon gets the text of these. Of any other file it hears only that it was saved. */
export const sharedDocuments = [...sourceDocuments, { scheme: "file", pattern: "**/heaplight.toml" }];

export const likelyTestFiles = "**/{*[Tt]est*,[Tt]est*/**/*}.{cpp,cc,cxx}";
export const buildFolders = "**/{_deps,CMakeFiles,node_modules}/**";
