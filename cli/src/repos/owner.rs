//! `orienteer repos owner`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ownership_router::Owners;

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Args {
    /// A file or folder; it need not exist
    path: Option<PathBuf>,
    /// Take one path a line from FILE (- is standard input), as `git diff --name-only` prints them
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let owners =
        Owners::load(project.disk.clone(), &project.settings.router_options(Some(&project.disk)))?;
    let Some(batch) = args.batch else {
        let found = owners.of(&relative(&args.path.unwrap_or_default(), project)?)?;
        out.show(&found, found.warnings())?;
        // A repo is an answer too, unless a line leaves the path unowned on purpose.
        let has_only_a_repo = found.repo.is_some() && found.decided_by.is_empty();
        return Ok(Outcome::done_if(!found.owners.is_empty() || has_only_a_repo));
    };
    let mut warnings = Vec::new();
    let input = project::read_input(&batch, &mut warnings)?;
    out.warn(&warnings);
    // A path outside the project is handed on as it is, and gets its own line with a warning.
    let lines = input.as_str().lines().map(|line| unquote(line.trim()));
    let paths = lines.map(|path| match path.is_empty() {
        true => path,
        false => relative(Path::new(&path), project).unwrap_or(path),
    });
    for found in owners.of_each(paths)? {
        out.show(&found, found.warnings())?;
    }
    Ok(Outcome::Done)
}

/// Keeps a final slash, which says that a path that does not exist is a folder.
fn relative(argument: &Path, project: &Project) -> Result<String> {
    let is_folder = argument.to_string_lossy().ends_with(std::path::is_separator);
    let path = project.relative(argument)?;
    Ok(if path.is_empty() { ".".to_owned() } else { path } + if is_folder { "/" } else { "" })
}

/// Undoes the quoting that git gives a path with unusual characters, as in `"caf\303\251.md"`.
fn unquote(line: &str) -> String {
    let Some(quoted) = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')) else {
        return line.to_owned();
    };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, after) = match rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', b't', after @ ..] => (b'\t', after),
            [b'\\', b'n', after @ ..] => (b'\n', after),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}
