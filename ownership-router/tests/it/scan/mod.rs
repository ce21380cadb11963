//! Building the registry from repos.

mod credentials;
mod current;
mod descriptors;
mod discovery;
mod edits;
mod git;
mod links;
mod reuse;
mod routes;
mod scope;
mod workspace;

use ownership_router::{Memory, Options, Repo, Scan};

use crate::support::now;

fn files(files: &[(&str, &str)]) -> Memory {
    files.iter().fold(Memory::new(), |all, (path, text)| all.with(*path, *text))
}

/// Scans, and holds that a later scan would change nothing.
#[track_caller]
fn scan(files: &Memory) -> Scan {
    let scan = Scan::run(files, &Options::new(), now()).unwrap();
    let again = Scan::plan(files, &Options::new(), jiff::Timestamp::MAX).unwrap();
    assert_eq!(again.changes().paths().collect::<Vec<_>>(), [""; 0], "{again}");
    scan
}

#[track_caller]
fn repo<'a>(scan: &'a Scan, name: &str) -> &'a Repo {
    &scan.repos().iter().find(|scanned| scanned.repo.name == name).unwrap().repo
}

/// The entry of a workspace's only repo, which has these files and no faults.
#[track_caller]
fn only_repo(inside: &[(&str, &str)]) -> Repo {
    let files = inside
        .iter()
        .fold(Memory::new(), |all, (path, text)| all.with(format!("kiln/{path}"), *text));
    let scan = scan(&files);
    assert_eq!(scan.warnings(), []);
    repo(&scan, "kiln").clone()
}

#[track_caller]
fn check_endpoints(inside: &[(&str, &str)], expected: &str) {
    assert_eq!(only_repo(inside).endpoints.join(", "), expected);
}

/// Each warning's code and path.
fn warned(scan: &Scan) -> Vec<(&str, &str)> {
    scan.warnings().iter().map(|warning| (warning.code, &*warning.path)).collect()
}

#[track_caller]
fn text(files: &Memory, path: &str) -> String {
    String::from_utf8(files.get(path).unwrap().to_vec()).unwrap()
}
