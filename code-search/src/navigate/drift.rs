//! How far some files have moved on since a time.

use jiff::Timestamp;

use crate::snapshot::Snapshot;

/// As many paths as a command line takes on every system.
const MOST_FILES: usize = 100;

/// What the commits since some time did to some files.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drift {
    /// How many of them changed one of the files.
    pub commits: usize,
    /// The share of the files' lines that they replaced, added or removed, if git can tell.
    pub share: Option<f32>,
}

pub(crate) fn drift(snapshot: &Snapshot, wanted: impl Fn(&str) -> bool, time: Timestamp) -> Drift {
    let Snapshot { files, history, .. } = snapshot;
    let docs = Vec::from_iter((0..files.len() as u32).filter(|&doc| wanted(files.path(doc))));
    let has_one = |commit| history.docs(commit).iter().any(|doc| docs.binary_search(doc).is_ok());
    let commits =
        Vec::from_iter((0..history.len()).filter(|&it| history.time(it) > time && has_one(it)));
    let share = commits.last().filter(|_| docs.len() <= MOST_FILES).and_then(|&oldest| {
        let (git, root) = snapshot.options.git.as_ref().zip(snapshot.source.location())?;
        let before = history.describe(oldest).id + "^";
        let command = "--literal-pathspecs diff-tree -r --numstat --no-renames --no-textconv";
        let args = command.split(' ').chain([&*before, "HEAD", "--"]);
        let output =
            git.output(root, &Vec::from_iter(args.chain(docs.iter().map(|doc| files.path(*doc)))));
        let (mut added, mut removed) = (0, 0);
        for line in String::from_utf8_lossy(&output.ok()?).lines() {
            let mut counts = line.split('\t').map(|count| count.parse::<usize>().unwrap_or(0));
            (added, removed) = (added + counts.next()?, removed + counts.next()?);
        }
        let now: usize =
            docs.iter().filter_map(|doc| snapshot.code(*doc)).map(|code| code.len()).sum();
        Some(
            added.max(removed) as f32
                / now.max((now + removed).saturating_sub(added)).max(1) as f32,
        )
    });
    Drift { commits: commits.len(), share }
}
