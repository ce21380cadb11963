//! Which files count as a repo's source, told by their paths.

use std::sync::LazyLock;

use foldhash::HashMap;
use plaintext::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Code,
    /// Build files, settings, API definitions and message catalogues.
    Config,
    Document,
}

const CODE: &str = "astro bash c cc cjs clj cljs cpp cs cshtml css cu cxx dart elm erb erl ex exs \
    fs g g4 go groovy h haml hh hpp hs htm html java jl js jsp jsx kt less lua m mjs ml mm \
    mts nim php pl pm ps1 py pyx r rake razor rb rs sass scala scss sh sol sql svelte swift \
    ts tsx vb vue wgsl y zig";
const CONFIG: &str = "bazel bzl cfg cmake conf csproj fsproj gemspec gradle graphql hcl ini json kts mk mod \
    nix properties props proto resx sbt tf thrift toml tpl vbproj xml yaml yml";
const CONFIG_NAMES: [&str; 8] = [
    "build",
    "cmakelists.txt",
    "dockerfile",
    "gemfile",
    "jenkinsfile",
    "makefile",
    "rakefile",
    "requirements.txt",
];
const DOCUMENTS: &str = "adoc markdown md mdx rdoc rst";
/// How the names of files that tools write end, before the extension.
const GENERATED: [&str; 9] =
    ["-lock", ".lock", ".min", ".generated", ".pb", ".pb.gw", "_pb", "_pb2", "_pb2_grpc"];

static BY_EXTENSION: LazyLock<HashMap<&str, FileKind>> = LazyLock::new(|| {
    [(CODE, FileKind::Code), (CONFIG, FileKind::Config), (DOCUMENTS, FileKind::Document)]
        .into_iter()
        .flat_map(|(list, kind)| list.split(' ').map(move |extension| (extension, kind)))
        .collect()
});

/// What kind of file `path` is, if it is one to search.
pub(crate) fn of(path: &str) -> Option<FileKind> {
    let name = path::file_name(path).to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    // Hidden files are a machine's own.
    if name.starts_with('.') || GENERATED.iter().any(|end| stem.ends_with(end)) {
        return None;
    }
    match BY_EXTENSION.get(extension) {
        Some(FileKind::Code) => Some(FileKind::Code),
        _ if CONFIG_NAMES.contains(&&*name) || stem == "dockerfile" => Some(FileKind::Config),
        Some(FileKind::Document) if stem == "changelog" => None,
        kind => kind.copied(),
    }
}

pub(crate) fn is_code(path: &str) -> bool {
    of(path) == Some(FileKind::Code)
}

/// Whether a path inside a repo is a test's or an example's.
pub(crate) fn is_test(path: &str) -> bool {
    const FOLDERS: [&str; 12] = [
        "test",
        "tests",
        "__tests__",
        "spec",
        "testdata",
        "e2e",
        "fixtures",
        "__fixtures__",
        "mocks",
        "__mocks__",
        "examples",
        "benches",
    ];
    const ENDINGS: [&str; 6] = ["_test", ".test", "_spec", ".spec", "Test", "Tests"];
    let stem = path::stem(path);
    path::parent(path)
        .split('/')
        .any(|folder| FOLDERS.contains(&folder) || folder.ends_with("Tests"))
        || stem.starts_with("test_")
        || ENDINGS.iter().any(|ending| stem.ends_with(ending))
}
