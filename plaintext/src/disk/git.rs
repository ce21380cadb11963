//! Finding git's index, and the ignore files that it keeps apart from a folder's `.gitignore` files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Disk, resolve_links};
use crate::git::{GitDirs, Tracked, as_glob, config};
use crate::path::slashed;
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
            .is_some_and(|value| config::is_true(&value.to_string_lossy()));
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
    repo: Option<&'a GitDirs>,
    /// The addresses of the remotes, once a first pass over the settings has found them all.
    remotes: Vec<String>,
    asks_for_remotes: bool,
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
        let top = &GitDirs::around(&self.root)?.top;
        let dir = Some(slashed(self.root.strip_prefix(top).ok()?)).filter(|dir| !dir.is_empty())?;
        Some((self.open_project(top).ok()?, dir))
    }

    pub(super) fn find_git_tracked(&self, dir: &str) -> Result<Tracked, FileError> {
        let folder = self.resolve(dir)?;
        let Some(repo) = GitDirs::around(&folder) else {
            return Ok(Tracked::default());
        };
        Ok(repo.tracked()?.within(&folder.strip_prefix(&repo.top).map(slashed).unwrap_or_default()))
    }

    pub(super) fn find_git_ignores(&self, dir: &str) -> GitIgnores {
        let folder = self.resolve(dir).unwrap_or_else(|_| self.root.join(dir));
        let (repo, nobody) = (GitDirs::around(&folder), GitUser::default());
        let user = self.git_user.as_deref().unwrap_or(&nobody);
        // A linked worktree shares the main repository's config and `info/`.
        let own_configs = Vec::from_iter(
            repo.iter().flat_map(|it| [it.common.join("config"), it.own.join("config.worktree")]),
        );
        let read_configs = |remotes| {
            let mut search = Search {
                disk: self,
                user,
                repo: repo.as_ref(),
                remotes,
                asks_for_remotes: false,
                excludes_file: user.ignore_file.clone(),
                includes: 0,
                found: GitIgnores::default(),
            };
            user.configs.iter().chain(&own_configs).for_each(|file| search.read_config(file));
            search
        };
        let mut search = read_configs(Vec::new());
        if search.asks_for_remotes {
            search = read_configs(search.remotes);
        }

        let top = repo.as_ref().map_or(&folder, |repo| &repo.top);
        let global = search.excludes_file.take().map(|file| top.join(file));
        for file in global.into_iter().chain(repo.as_ref().map(|it| it.common.join("info/exclude")))
        {
            search.add(&file, top, &folder);
        }
        let between = folder.ancestors().skip(1).take_while(|above| above.starts_with(top));
        for above in Vec::from_iter(between).into_iter().rev() {
            search.add(&above.join(".gitignore"), above, &folder);
        }
        search.found
    }
}

impl Search<'_> {
    fn read_config(&mut self, file: &Path) {
        let (Some(text), Some(dir)) = (self.read(file), file.parent()) else { return };
        for (key, value) in config::entries(text.as_str()) {
            let condition =
                key.strip_prefix("includeif.").and_then(|key| key.strip_suffix(".path"));
            let includes = key == "include.path" || condition.is_some_and(|it| self.holds(it, dir));
            match &*key {
                "core.excludesfile" => self.excludes_file = Some(self.expand(&value)),
                "core.ignorecase" => self.found.ignore_case = config::is_true(&value),
                _ if key.starts_with("remote.") && key.ends_with(".url") => {
                    self.remotes.push(value)
                }
                _ if includes && self.includes < MAX_INCLUDES => {
                    self.includes += 1;
                    self.read_config(&dir.join(self.expand(&value)));
                }
                _ => {}
            }
        }
    }

    /// Whether an `includeIf` condition in a file in `dir` holds.
    fn holds(&mut self, condition: &str, dir: &Path) -> bool {
        if let Some(pattern) = condition.strip_prefix("hasconfig:remote.*.url:") {
            self.asks_for_remotes = true;
            return self.remotes.iter().any(|url| matches(pattern, url, false));
        }
        let (Some(repo), Some((kind, pattern))) = (self.repo, condition.split_once(':')) else {
            return false;
        };
        let end = if pattern.ends_with('/') { "/**" } else { "" };
        let whole = |start: &str| format!("{}{end}", start.trim_end_matches('/'));
        match kind {
            "onbranch" => self.read(&repo.own.join("HEAD")).is_some_and(|head| {
                let branch = head.as_str().trim().strip_prefix("ref: refs/heads/");
                branch.is_some_and(|branch| matches(&whole(pattern), branch, false))
            }),
            "gitdir" | "gitdir/i" => {
                let beside = pattern.strip_prefix("./").map(|rest| dir.join(rest));
                let path = beside.unwrap_or_else(|| self.expand(pattern));
                // The repository's path has its symlinks resolved, so the pattern's must be too.
                let spellings = match path.has_root() {
                    true => [resolve_links(&path).unwrap_or_default(), path],
                    false => [Path::new("**").join(&path), path],
                };
                let git_dir = slashed(&repo.own);
                let fits = |it: &PathBuf| matches(&whole(&slashed(it)), &git_dir, kind != "gitdir");
                spellings.iter().any(fits)
            }
            _ => false,
        }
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

fn matches(pattern: &str, text: &str, ignores_case: bool) -> bool {
    let pattern = as_glob(pattern);
    let mut glob = globset::GlobBuilder::new(&pattern);
    let glob = glob.literal_separator(true).case_insensitive(ignores_case).build();
    glob.and_then(|glob| globset::GlobSet::new([glob])).is_ok_and(|set| set.is_match(text))
}
