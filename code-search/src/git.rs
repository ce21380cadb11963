//! What to ask git, in a way that starts no other program and fetches nothing.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;
use std::{fmt, io};

type Run = dyn Fn(&mut Command) -> io::Result<Output> + Send + Sync;

/// The host's leave to run git. This crate prepares each command, and starts none itself.
///
/// ```
/// let git = code_search::Git::new(std::process::Command::output);
/// let options = code_search::Options::new().git(git);
/// ```
#[derive(Clone)]
pub struct Git(Arc<Run>);

/// Settings by which a repository could have git start a program or change what it prints.
const SETTINGS: [&str; 5] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "log.showSignature=false",
    "log.showRoot=true",
];
/// Inside a git hook, these would point every call at the same repository.
const INHERITED: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_DIFF_OPTS"];

impl Git {
    /// `run` runs a command to its end.
    pub fn new(run: impl Fn(&mut Command) -> io::Result<Output> + Send + Sync + 'static) -> Self {
        Self(Arc::new(run))
    }

    /// What git prints in `folder`, or why it failed.
    #[doc(hidden)]
    pub fn output(&self, folder: &Path, args: &[&str]) -> Result<Vec<u8>, String> {
        self.run(command(folder).args(args))
    }

    /// The same for a command that reads the working tree, on which git would run filters.
    pub(crate) fn output_unfiltered(
        &self,
        folder: &Path,
        args: &[&str],
    ) -> Result<Vec<u8>, String> {
        let names = self.output(folder, &["config", "-z", "--name-only", "--list"])?;
        let names =
            String::from_utf8(names).map_err(|_| "its settings are not UTF-8".to_owned())?;
        let (mut command, mut count) = (command(folder), 0);
        // Unlike `-c`, the environment takes a name that holds `=`. An empty value is none, or false.
        for name in names.split('\0').filter(|name| name.starts_with("filter.")) {
            command.env(format!("GIT_CONFIG_KEY_{count}"), name);
            command.env(format!("GIT_CONFIG_VALUE_{count}"), "");
            count += 1;
        }
        if count > 0 {
            command.env("GIT_CONFIG_COUNT", count.to_string());
        }
        self.run(command.args(args))
    }

    fn run(&self, command: &mut Command) -> Result<Vec<u8>, String> {
        let output = (self.0)(command).map_err(|cause| format!("git cannot be run ({cause})"))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let message = String::from_utf8_lossy(&output.stderr);
        // The later lines give the remedy.
        let words = Vec::from_iter(message.trim_start_matches("fatal: ").split_whitespace());
        Err(if words.is_empty() { "git failed".to_owned() } else { words.join(" ") })
    }
}

fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).arg("--no-pager").stdin(Stdio::null());
    command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    INHERITED.iter().for_each(|name| _ = command.env_remove(name));
    // A partial clone would fetch what it lacks. Before git 2.45, only the want of a protocol stops it.
    command.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none")]);
    command.env("GIT_OPTIONAL_LOCKS", "0");
    command
}

impl fmt::Debug for Git {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Git").finish_non_exhaustive()
    }
}
