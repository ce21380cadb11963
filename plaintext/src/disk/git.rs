//! Finding the ignore files that git keeps apart from a folder's own `.gitignore` files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Disk, git_config, slashed};
use crate::{FileError, GitIgnores, IgnoreFile, Limits, Text, Warning};

/// How many `include.path` lines are followed in all, since they may form a loop.
const MAX_INCLUDES: usize = 64;

/// Where one user's git settings are.
#[derive(Debug, Default)]
pub(super) struct GitUser {
    home: Option<PathBuf>,
    /// Weakest first.
    configs: Vec<PathBuf>,
    /// The ignore file that holds unless `core.excludesFile` names another.
    ignore_file: Option<PathBuf>,
}

impl GitUser {
    pub(super) fn new(variable: impl Fn(&'static str) -> Option<OsString>) -> Self {
        let path = |name| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = path("HOME").or_else(|| path("USERPROFILE"));
        let in_home = |name| Some(home.as_ref()?.join(name));
        let xdg = path("XDG_CONFIG_HOME").or_else(|| in_home(".config"));
        let in_xdg = |name| Some(xdg.as_ref()?.join(name));
        let no_system = variable("GIT_CONFIG_NOSYSTEM")
            .is_some_and(|value| git_config::is_true(&value.to_string_lossy()));
        let system = path("GIT_CONFIG_SYSTEM").or(Some("/etc/gitconfig".into()));
        let global = match variable("GIT_CONFIG_GLOBAL") {
            Some(file) => [Some(file.into()), None],
            None => [in_xdg("git/config"), in_home(".gitconfig")],
        };
        let configs = [system.filter(|_| !no_system)].into_iter().chain(global).flatten().collect();
        Self { configs, ignore_file: in_xdg("git/ignore"), home }
    }
}

/// One search, with what it has found so far.
struct Search<'a> {
    disk: &'a Disk,
    user: &'a GitUser,
    git_dir: Option<PathBuf>,
    excludes_file: Option<PathBuf>,
    includes: usize,
    found: GitIgnores,
}

impl Disk {
    /// The root of the git repository that this folder lies below, and the path from there, if
    /// [`git_environment`](Self::git_environment) has allowed a look outside.
    #[doc(hidden)]
    pub fn git_root(&self) -> Option<(Self, String)> {
        self.git_user.as_ref()?;
        let top = self.root.ancestors().find(|above| above.join(".git").exists())?;
        let dir = Some(slashed(self.root.strip_prefix(top).ok()?)).filter(|dir| !dir.is_empty())?;
        Some((self.open_project(top).ok()?, dir))
    }

    pub(super) fn find_git_ignores(&self, dir: &str) -> GitIgnores {
        let (folder, nobody) = (self.root.join(dir), GitUser::default());
        let user = self.git_user.as_deref().unwrap_or(&nobody);
        let mut search = Search {
            disk: self,
            user,
            git_dir: None,
            excludes_file: user.ignore_file.clone(),
            includes: 0,
            found: GitIgnores::default(),
        };
        let mut granted = folder.ancestors().take_while(|above| self.may_read(above));
        let repo = granted.find(|above| above.join(".git").exists());
        search.git_dir = repo.map(|repo| search.follow(repo, ".git", "gitdir:", ".git"));
        // A linked worktree shares the main repository's config and `info/`.
        let common = search.git_dir.clone().map(|own| search.follow(&own, "commondir", "", ""));
        let own_configs = [
            common.as_ref().map(|common| common.join("config")),
            search.git_dir.as_ref().map(|own| own.join("config.worktree")),
        ];
        for config in user.configs.iter().chain(own_configs.iter().flatten()) {
            search.read_config(config);
        }

        let top = repo.unwrap_or(&folder);
        let global = search.excludes_file.take().map(|file| top.join(file));
        for file in global.into_iter().chain(common.map(|common| common.join("info/exclude"))) {
            search.add(&file, top, &folder);
        }
        let between = folder.ancestors().skip(1).take_while(|above| above.starts_with(top));
        for above in Vec::from_iter(between).into_iter().rev() {
            search.add(&above.join(".gitignore"), above, &folder);
        }
        search.found
    }

    fn may_read(&self, resolved: &Path) -> bool {
        self.git_user.is_some() || resolved.starts_with(&self.root)
    }
}

impl Search<'_> {
    /// Where the file `name` in `dir` points after `label`; without such a file, `fallback` in `dir`.
    fn follow(&mut self, dir: &Path, name: &str, label: &str, fallback: &str) -> PathBuf {
        let text = self.read(&dir.join(name));
        let target = text.as_ref().and_then(|text| text.as_str().strip_prefix(label));
        dir.join(target.map_or(fallback, str::trim))
    }

    fn read_config(&mut self, file: &Path) {
        let (Some(text), Some(dir)) = (self.read(file), file.parent()) else { return };
        for (key, value) in git_config::entries(text.as_str()) {
            let condition =
                key.strip_prefix("includeif.").and_then(|key| key.strip_suffix(".path"));
            let includes = key == "include.path" || condition.is_some_and(|it| self.holds(it, dir));
            match &*key {
                "core.excludesfile" => self.excludes_file = Some(self.expand(&value)),
                "core.ignorecase" => self.found.ignore_case = git_config::is_true(&value),
                _ if includes && self.includes < MAX_INCLUDES => {
                    self.includes += 1;
                    self.read_config(&dir.join(self.expand(&value)));
                }
                _ => {}
            }
        }
    }

    /// Whether an `includeIf` condition in a file in `dir` holds. Only `gitdir` is known.
    fn holds(&self, condition: &str, dir: &Path) -> bool {
        let Some((kind @ ("gitdir" | "gitdir/i"), pattern)) = condition.split_once(':') else {
            return false;
        };
        let path =
            pattern.strip_prefix("./").map_or_else(|| self.expand(pattern), |it| dir.join(it));
        let start = if path.has_root() { "" } else { "**/" };
        let end = if pattern.ends_with('/') { "/**" } else { "" };
        let glob = format!("{start}{}{end}", slashed(&path).trim_end_matches('/'));
        let glob = globset::GlobBuilder::new(&glob)
            .literal_separator(true)
            .case_insensitive(kind == "gitdir/i")
            .build();
        let git_dir = self.git_dir.as_ref().and_then(|dir| dir.canonicalize().ok());
        glob.is_ok_and(|glob| git_dir.is_some_and(|dir| glob.compile_matcher().is_match(dir)))
    }

    fn expand(&self, path: &str) -> PathBuf {
        match (path.strip_prefix("~/"), &self.user.home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => path.into(),
        }
    }

    /// Adds `file`, whose patterns are relative to `anchor`, to the rules of `folder`.
    fn add(&mut self, file: &Path, anchor: &Path, folder: &Path) {
        let lead = folder.strip_prefix(anchor).map(slashed).unwrap_or_default();
        let text = self.read(file);
        self.found.files.extend(text.map(|text| IgnoreFile { text, lead }));
    }

    fn read(&mut self, file: &Path) -> Option<Text> {
        // Anything but a regular file counts as empty: `/dev/null` is how people switch one off.
        let size = file.metadata().ok().filter(|metadata| metadata.is_file())?.len();
        if self.disk.git_user.is_none() && !self.disk.may_read(&file.canonicalize().ok()?) {
            return None;
        }
        let path = slashed(file.strip_prefix(&self.disk.root).unwrap_or(file));
        let limit = Limits::default().note_bytes;
        let bytes = match size > limit {
            true => Err(FileError::TooLarge { path: path.clone(), limit }),
            false => std::fs::read(file).map_err(|cause| FileError::io(&path, cause)),
        };
        let text = bytes.and_then(|bytes| Text::decode(&path, bytes, &mut Vec::new()));
        text.map_err(|error| self.found.warnings.push(Warning::skipped(&path, &error))).ok()
    }
}
