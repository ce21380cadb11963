//! The components of a monorepo, told by the names of its files and folders.

use std::collections::BTreeSet;

use plaintext::{Entry, Source, path};

use crate::registry::{globs, layout};

/// Folders that hold components and are none themselves.
#[rustfmt::skip]
const CONTAINERS: [&str; 18] = [
    "src", "source", "services", "microservices", "packages", "apps", "applications", "libs",
    "libraries", "crates", "modules", "components", "plugins", "projects", "extensions", "workers",
    "functions", "cmd",
];
/// What has a manifest in one of these is a test's input, a copy or a build's output.
#[rustfmt::skip]
const NOT_OURS: [&str; 11] = [
    "fixtures", "__fixtures__", "__tests__", "testdata", "vendor", "third_party", "third-party",
    "dist", "target", "venv", "site-packages",
];
/// These are components only if the workspace lists them.
#[rustfmt::skip]
const NOT_PRODUCTS: [&str; 12] = [
    "test", "tests", "e2e", "example", "examples", "sample", "samples", "bench", "benches",
    "benchmarks", "main", "resources",
];
/// At the top of a monorepo, these serve all of its components.
#[rustfmt::skip]
const SUPPORTING: [&str; 33] = [
    "doc", "docs", "documentation", "script", "scripts", "tools", "hack", "bin", "build", "ci",
    "config", "configs", "deploy", "deployment", "deployments", "docker", "k8s", "kubernetes",
    "helm", "charts", "assets", "img", "images", "patches", "gradle", "licenses", "proto", "protos",
    "pb", "knowledge", "memory", "specs", "wiki",
];
/// The manifests that a scan does not read, in lower case.
const OTHER_MANIFESTS: [&str; 5] =
    ["setup.py", "deno.json", "pubspec.yaml", "package.swift", "build.sbt"];
/// The manifests of the workspace tools that take patterns.
const MEMBER_FILES: [&str; 3] = ["package.json", "Cargo.toml", "pyproject.toml"];
/// At the root, these build one product. In lower case.
const BUILD_FILES: [&str; 3] = ["cmakelists.txt", "meson.build", "configure.ac"];
/// Where one product keeps its code.
const SOURCE_FOLDERS: [&str; 7] = ["src", "source", "lib", "include", "pkg", "internal", "cmd"];
/// What marks a component besides a manifest.
const OTHER_MARKS: [&str; 4] = ["project.json", "catalog-info.yaml", "dockerfile", "containerfile"];

pub(super) struct Search<'a> {
    pub(super) source: &'a dyn Source,
    /// Whether a folder is registered, which saves looking into it.
    pub(super) is_known: &'a dyn Fn(&str) -> bool,
}

impl Search<'_> {
    /// The components, or `None` if the folders at the top are the repos.
    ///
    /// `members` are the patterns of the project's workspace files, where `!` leaves out. `top` are
    /// the folders at the top.
    pub(super) fn components(&self, members: &[String], top: &[String]) -> Option<Vec<String>> {
        let included = members.iter().filter(|pattern| !pattern.starts_with('!'));
        let mut found: BTreeSet<_> = included.flat_map(|pattern| self.members(pattern)).collect();
        // A project that lists its members has left the other folders out, unless its root is one.
        let is_listed = !found.is_empty() && !found.remove("");
        for container in top.iter().filter(|dir| is_named(dir, &CONTAINERS)) {
            if !found.contains(container) {
                found.extend(self.in_container(container));
            }
        }
        if found.is_empty() {
            return None;
        }
        for dir in top {
            let below = format!("{dir}/");
            let holds_some =
                found.range(below.clone()..).next().is_some_and(|f| f.starts_with(&below));
            let is_code = !is_listed || is_named(dir, &["src", "lib", "app"]);
            if !holds_some
                && if is_aside(dir) {
                    self.is_clone(dir)
                } else {
                    is_code || self.is_component(dir)
                }
            {
                found.insert(dir.clone());
            }
        }
        let left_out: Vec<_> =
            members.iter().filter_map(|pattern| pattern.strip_prefix('!')).collect();
        let is_named_outright = |dir: &String| members.contains(dir);
        found.retain(|dir| {
            is_named_outright(dir) || !left_out.iter().any(|out| globs::matches_path(out, dir))
        });
        Some(found.into_iter().collect())
    }

    /// The repos that one `discovery.root` with a wildcard at its end matches. A match that only
    /// holds repos stands for those.
    pub(super) fn matched(&self, pattern: &str) -> Vec<String> {
        if pattern.ends_with("**") {
            let is_ours = |dir: &str| !dir.split('/').any(|name| NOT_OURS.contains(&name));
            let enters = |dir: &str| is_ours(dir) && !self.has_manifest(dir);
            let mut found = globs::folders(self.source, pattern, &enters);
            found.retain(|dir| !dir.is_empty() && is_ours(dir) && self.has_manifest(dir));
            return found;
        }
        let has_readme = |dir: &str| {
            self.entries(dir)
                .iter()
                .any(|entry| path::stem(&entry.name).eq_ignore_ascii_case("readme"))
        };
        let repos_in = |dir: String| {
            let children = if self.is_component(&dir) { Vec::new() } else { self.children(&dir) };
            let is_repo = |child: &String| {
                self.is_component(child) || (has_readme(child) && !has_readme(&dir))
            };
            if children.iter().any(is_repo) { children } else { vec![dir] }
        };
        globs::folders(self.source, pattern, &|_| true).into_iter().flat_map(repos_in).collect()
    }

    /// Whether the project is one product, if `top` are its folders and it has no components.
    ///
    /// A manifest at the root makes it so, unless that is the tooling around several packages. So
    /// does keeping all its code in folders such as `src`.
    pub(super) fn is_one_product(&self, top: &[String]) -> bool {
        let products = || top.iter().filter(|dir| !is_aside(dir));
        let has_root_manifest = self.entries("").iter().any(|entry| {
            let name = entry.name.to_ascii_lowercase();
            entry.is_file() && (is_package_file(&name) || BUILD_FILES.contains(&&*name))
        });
        let is_source = |dir: &String| is_named(dir, &SOURCE_FOLDERS) && !self.has_manifest(dir);
        let is_package = |dir: &&String| {
            self.is_component(dir) || self.entries(dir).iter().any(|entry| entry.name == "main.go")
        };
        match has_root_manifest {
            true => products().filter(is_package).count() < 2,
            false => products().next().is_some() && products().all(is_source),
        }
    }

    pub(super) fn is_clone(&self, dir: &str) -> bool {
        self.entries(dir).iter().any(|entry| entry.name == ".git")
    }

    /// The folders that the workspace's own tool would list for `pattern`, whatever they are called.
    fn members(&self, pattern: &str) -> Vec<String> {
        let mut found = globs::folders(self.source, pattern, &|_| true);
        // At any depth, a Dockerfile or a list of requirements is more likely a member's part.
        let is_member = |dir: &str| match pattern.contains("**") {
            true => self.entries(dir).iter().any(|entry| MEMBER_FILES.contains(&&*entry.name)),
            false => self.has_manifest(dir),
        };
        // A Gradle project needs no file of its own, so a member that is named only has to exist.
        found.retain(|dir| match globs::is_pattern(pattern) {
            true => !dir.is_empty() && is_member(dir),
            false => (self.is_known)(dir) || !self.entries(dir).is_empty(),
        });
        found
    }

    /// The children of `container` that have a manifest, and those of its groups, as `packages/@shop/*`.
    fn in_container(&self, container: &str) -> Vec<String> {
        let is_candidate =
            |dir: &String| !is_named(dir, &NOT_OURS) && !is_named(dir, &NOT_PRODUCTS);
        let candidates = |dir: &str| self.children(dir).into_iter().filter(is_candidate);
        let children: Vec<_> = candidates(container).collect();
        let mut found = Vec::new();
        for child in &children {
            match self.is_component(child) {
                true => found.push(child.clone()),
                false => found.extend(candidates(child).filter(|dir| self.has_manifest(dir))),
            }
        }
        // One stray Dockerfile among a program's source folders does not make a monorepo.
        let is_container =
            found.len() > 1 || (children.len() <= 2 && !self.has_manifest(container));
        if is_container && !self.is_clone(container) { found } else { Vec::new() }
    }

    /// .NET keeps a service's manifest in its `src`, beside its `tests`.
    fn is_component(&self, dir: &str) -> bool {
        self.has_manifest(dir) || self.has_manifest(&path::join(dir, "src"))
    }

    /// Whether `dir` has a manifest, a Dockerfile or `.git`.
    fn has_manifest(&self, dir: &str) -> bool {
        let is_mark = |entry: &Entry| {
            let name = entry.name.to_ascii_lowercase();
            let is_manifest = is_package_file(&name)
                || OTHER_MARKS.contains(&&*name)
                || name.starts_with("dockerfile.")
                || name.ends_with(".dockerfile");
            name == ".git" || (is_manifest && entry.is_file())
        };
        (self.is_known)(dir) || self.entries(dir).iter().any(is_mark)
    }

    fn children(&self, dir: &str) -> Vec<String> {
        let entries = self.entries(dir).into_iter().filter(globs::is_plain_folder);
        entries.map(|entry| path::join(dir, &entry.name)).collect()
    }

    fn entries(&self, dir: &str) -> Vec<Entry> {
        self.source.list(dir).unwrap_or_default()
    }
}

/// Whether a name, in lower case, is that of a package's manifest in any language.
fn is_package_file(name: &str) -> bool {
    layout::is_manifest(name)
        || OTHER_MANIFESTS.contains(&name)
        || [".fsproj", ".gemspec"].iter().any(|end| name.ends_with(end))
}

fn is_aside(dir: &str) -> bool {
    [&NOT_OURS[..], &NOT_PRODUCTS, &SUPPORTING].iter().any(|names| is_named(dir, names))
}

fn is_named(dir: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(path::file_name(dir)))
}
