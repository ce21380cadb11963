//! Which files of a repo a scan reads, and as what.

use plaintext::kinds::{self, Language, Role};
use plaintext::walk::{self, Audience};
use plaintext::{FileError, ReadOptions, Source, Version, path};

use crate::registry::layout::{CATALOG_FILES, is_manifest, is_team_note};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Readme,
    Doc,
    /// A page that git does not track. Its words must reach no file that is committed.
    Draft,
    Manifest,
    Catalog,
    Proto,
    /// YAML or JSON, which may turn out to be an API definition or a deployment.
    Data,
    /// Settings, which may name the hosts of other repos.
    Config,
    Code(Language),
}

#[rustfmt::skip]
const BOILERPLATE: [&str; 12] = [
    "changelog", "changes", "history", "license", "licence", "notice", "copying", "contributing",
    "code_of_conduct", "security", "authors", "maintainers",
];

/// The files of one repo that a scan reads.
#[derive(Default)]
pub(crate) struct Listing {
    /// By their path in the workspace, shallowest first.
    pub(crate) files: Vec<(String, FileKind)>,
    /// Taken before any is read, so that an edit between the two shows the next time.
    pub(crate) versions: Vec<Option<Version>>,
}

impl Listing {
    /// The files below `folder`, less those of any of `repos` that lies inside it.
    pub(crate) fn of<'r>(
        source: &dyn Source,
        scope: &walk::Scope<'_>,
        folder: &str,
        repos: impl Iterator<Item = &'r str>,
        options: &ReadOptions,
    ) -> Result<Self, FileError> {
        let inner: Vec<_> =
            repos.filter(|dir| *dir != folder && path::is_within(dir, folder)).collect();
        let kind = |path: &str| kind(inside(folder, path));
        let is_own = |path: &str| {
            let is_note = folder.is_empty() && is_team_note(path);
            !is_note && !inner.iter().any(|dir| path::is_within(path, dir))
        };
        let paths = scope.list(folder, |path| kind(path).is_some() && is_own(path))?.files;
        let mut files: Vec<_> =
            paths.into_iter().filter_map(|path| kind(&path).map(|kind| (path, kind))).collect();
        // A component that is wholly new is about to be committed, with its README.
        let is_shared = |path: &str| scope.audience(path) == Audience::Shared;
        let is_new = !files.iter().any(|(path, _)| is_shared(path));
        for (path, kind) in &mut files {
            let is_draft = match kind {
                FileKind::Readme if is_new => scope.audience(path) == Audience::Private,
                FileKind::Readme | FileKind::Doc => !is_shared(path),
                _ => false,
            };
            *kind = if is_draft { FileKind::Draft } else { *kind };
        }
        files.sort_by_cached_key(|(path, _)| path.matches('/').count());
        Ok(Self::with_versions(source, files, options))
    }

    pub(crate) fn with_versions(
        source: &dyn Source,
        files: Vec<(String, FileKind)>,
        options: &ReadOptions,
    ) -> Self {
        let (paths, kinds): (Vec<_>, Vec<_>) = files.into_iter().unzip();
        let versions = options.versions(source, &paths);
        Self { files: paths.into_iter().zip(kinds).collect(), versions }
    }

    /// A value that differs whenever a file is added, removed or changed.
    pub(crate) fn digest(&self) -> [u8; 16] {
        let mut all = Vec::new();
        for ((path, kind), version) in self.files.iter().zip(&self.versions) {
            let end = u8::from(*kind == FileKind::Draft);
            all.extend(path.bytes().chain([end]).chain(version.map_or([0; 16], Version::to_bytes)));
        }
        Version::of(all).to_bytes()
    }
}

/// `path` relative to `folder`, if that holds it.
pub(crate) fn inside<'a>(folder: &str, path: &'a str) -> &'a str {
    path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')).unwrap_or(path)
}

/// Whether a scan would read the file at this path inside a repo.
pub(crate) fn is_read(path: &str) -> bool {
    kind(path).is_some()
}

fn kind(path: &str) -> Option<FileKind> {
    let written = path::file_name(path);
    let name = written.to_ascii_lowercase();
    let extension = kinds::extension(&name);
    let stem = name[..name.len() - extension.len()].strip_suffix('.').unwrap_or(&name);
    // Below these, `test` or `target` is a package or a route, and no reason to skip the folder.
    let roots = ["/java/", "/kotlin/", "/scala/", "app/api/", "pages/api/"];
    let layout = roots
        .iter()
        // Telling whether is far quicker than telling where.
        .filter(|root| path.contains(**root))
        .find_map(|root| path.split_once(root))
        .map_or(path::parent(path), |(above, _)| above);
    let folders = || layout.split('/');
    // A walk enters some such folders, since they may hold pages.
    if folders().any(|folder| folder.starts_with('.') || walk::may_be_foreign(folder)) {
        return None;
    }
    let is_prose = path::is_note(&name) || matches!(extension, "mdx" | "rst" | "adoc");
    if stem == "readme" && (is_prose || matches!(extension, "" | "txt")) {
        return Some(if path.contains('/') { FileKind::Doc } else { FileKind::Readme });
    }
    if is_prose {
        let is_nested_topic = path.contains('/') && matches!(stem, "security" | "history");
        return (is_nested_topic || !BOILERPLATE.contains(&stem)).then_some(FileKind::Doc);
    }
    if folders().any(|folder| !matches!(Role::of_folder(folder), Role::Product | Role::Docs))
        && !is_specification(layout, extension)
    {
        return None;
    }
    Some(match extension {
        _ if is_manifest(&name) => FileKind::Manifest,
        _ if CATALOG_FILES.contains(&&*name) => FileKind::Catalog,
        "proto" => FileKind::Proto,
        _ if is_config(&name, extension) => FileKind::Config,
        "yaml" | "yml" | "json" if !stem.ends_with("lock") => FileKind::Data,
        _ if is_test_or_generated(written) => return None,
        _ => FileKind::Code(Language::of_extension(extension)?),
    })
}

fn is_config(name: &str, extension: &str) -> bool {
    let first = || name.split(['.', '-', '_']).next().unwrap_or_default();
    match extension {
        "yaml" | "yml" | "json" | "toml" | "properties" | "ini" => {
            ["application", "bootstrap", "appsettings", "config", "settings", "default"]
                .contains(&first())
        }
        "conf" => true,
        // A real `.env` holds secrets, and differs from one machine to the next.
        "example" | "sample" | "template" => name.contains(".env") || name.contains(".conf"),
        _ => name == "dockerfile",
    }
}

/// A folder called `spec` holds Ruby's tests, and other people's API definitions.
fn is_specification(dir: &str, extension: &str) -> bool {
    path::file_name(dir) == "spec" && matches!(extension, "yaml" | "yml" | "json" | "proto")
}

fn is_test_or_generated(name: &str) -> bool {
    let is_stub = [".d", "Grpc"].iter().any(|ending| path::stem(name).ends_with(ending));
    is_stub || Role::of(name) != Role::Product || kinds::is_generated(name)
}
