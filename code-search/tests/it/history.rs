use std::fs;

use code_search::{Change, CodeIndex, Commit, Memory, Options};

use crate::support::{Repo, paths};

const REPORT: &str = "Overdue fines are doubled on holidays";
const FIX: &str = "Stop doubling overdue fines on Sundays";

fn with_a_fix() -> Repo {
    let repo = Repo::new();
    repo.commit(FIX, &[("services/loans/src/calc.js", "export const f = (a) => a;\n")]);
    repo.commit("Tidy the query parser", &[("services/search/src/query.js", "let q;\n")]);
    repo
}

fn subjects(index: &CodeIndex, text: &str) -> Vec<String> {
    index.search(text).unwrap().commits.into_iter().map(|commit| commit.subject).collect()
}

#[test]
fn a_like_commit_gives_its_file_through_renames() {
    let repo = with_a_fix();
    assert_eq!(paths(&repo.index().search(REPORT).unwrap()), ["services/loans/src/calc.js"]);
    repo.git("mv services/loans/src/calc.js services/loans/sum.js");
    repo.commit("Move", &[]);
    let index = repo.index();
    assert_eq!(paths(&index.search(REPORT).unwrap()), ["services/loans/sum.js"]);
    assert_eq!(subjects(&index, REPORT), [FIX]);
    assert_eq!(subjects(&index, "The query takes long for overdue loans"), [""; 0]);
    assert_eq!(
        paths(&repo.load("services/loans", &repo.cached()).search(REPORT).unwrap()),
        ["sum.js"]
    );
}

#[test]
fn only_the_ancestors_of_head_count() {
    let repo = with_a_fix();
    let index = repo.index();
    repo.git("checkout -q --orphan anew");
    assert_eq!(subjects(&index.refresh().unwrap(), REPORT), [""; 0]);
    repo.commit("Begin again", &[]);
    assert_eq!(subjects(&repo.index(), REPORT), [""; 0]);
    repo.git("checkout -q main");
    assert_eq!(subjects(&repo.index(), REPORT), [FIX]);
}

#[test]
fn a_shallow_or_partial_clone_is_searched_and_nothing_is_fetched() {
    let repo = with_a_fix();
    repo.git("config uploadpack.allowFilter true");
    let url = format!("file://{}", repo.path("").display());
    for (flag, expected) in [("--depth=1", 0), ("--filter=blob:none", 1), ("--filter=tree:0", 0)] {
        let clone = format!("../clone{}", flag.replace(':', ""));
        repo.git_with(&["clone", "-q", flag, &url, &clone]);
        let packs = || fs::read_dir(repo.path(&clone).join(".git/objects/pack")).unwrap().count();
        let (before, index) = (packs(), repo.load(&clone, &repo.cached()));
        assert_eq!(paths(&index.search("renewLoan").unwrap())[0], "services/loans/src/renew.js");
        assert_eq!((subjects(&index, REPORT).len(), packs()), (expected, before), "{flag}");
    }
    repo.git("-C ../clone--depth=1 fetch -q --unshallow");
    assert_eq!(subjects(&repo.load("../clone--depth=1", &repo.cached()), REPORT), [FIX]);
}

#[cfg(unix)]
#[test]
fn no_program_that_a_repository_names_is_started() {
    use std::os::unix::fs::PermissionsExt;

    let repo = with_a_fix();
    repo.commit("Mark", &[(".gitattributes", "*.js filter=a=b diff=odd\n")]);
    let (program, trace) = (repo.path("../program"), repo.path("../started"));
    fs::write(&program, format!("#!/bin/sh\ntouch '{}'\ncat\n", trace.display())).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let settings = "core.fsmonitor core.pager diff.external diff.odd.textconv diff.odd.command \
        filter.a=b.clean gpg.program";
    settings
        .split(' ')
        .for_each(|name| repo.git_with(&["config", name, program.to_str().unwrap()]));
    repo.git("config filter.a=b.required true");
    repo.write("services/search/src/query.js", "let r;\n");
    let impact = repo.index().impact(&Change::Uncommitted, 5).unwrap();
    assert_eq!(
        (&impact.changed[..], trace.exists()),
        (&["services/search/src/query.js".to_owned()][..], false)
    );
    repo.git("-c core.fsmonitor=false diff --no-ext-diff --no-textconv");
    assert!(trace.exists(), "plain git does start it");
}

#[test]
fn each_clone_of_a_workspace_brings_its_history() {
    let repo = with_a_fix();
    repo.git("clone -q . ../workspace/library");
    let found = repo.load("../workspace", &repo.cached()).search(REPORT).unwrap();
    assert_eq!(paths(&found), ["library/services/loans/src/calc.js"]);
}

#[test]
fn a_host_can_hand_in_commits() {
    let time: jiff::Timestamp = "2026-03-02T09:00:00Z".parse().unwrap();
    let commits = [
        Commit::new("r2", time, "Move", [""; 0]).renamed("a.py", "b.py"),
        Commit::new("r1", time, FIX, ["a.py"]),
    ];
    let index =
        CodeIndex::load(Memory::new().with("b.py", "x = 1"), &Options::new().commits(commits))
            .unwrap();
    assert_eq!(
        index.search(REPORT).unwrap().commits[0].to_string(),
        format!("r1 2026-03-02 {FIX}")
    );
    let since = |time| index.drift(|path| path == "b.py", time).commits;
    assert_eq!((since(jiff::Timestamp::UNIX_EPOCH), since(time)), (1, 0));
}
