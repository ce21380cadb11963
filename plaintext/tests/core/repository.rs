//! Against repositories that git itself made.
#![cfg(feature = "walk")]

use std::path::{Path, PathBuf};
use std::process::Command;

use orienteer_plaintext::git::GitDirs;
use orienteer_plaintext::walk::{Audience, Reason, Scope};
use orienteer_plaintext::{Disk, ReadOptions, Source};

use crate::walk::notes;

/// A repository `p` beside an empty home folder.
struct Repo {
    dir: tempfile::TempDir,
}

impl Repo {
    fn new(init_flags: &str) -> Self {
        let repo = Self { dir: tempfile::tempdir().unwrap() };
        std::fs::create_dir(repo.root()).unwrap();
        repo.git(&format!("init -q {init_flags}"));
        repo
    }

    fn root(&self) -> PathBuf {
        self.dir.path().canonicalize().unwrap().join("p")
    }

    fn git(&self, line: &str) -> String {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        git.env("HOME", self.dir.path()).env("GIT_CONFIG_NOSYSTEM", "1").current_dir(self.root());
        git.args("-c user.name=t -c user.email=t@example.com -c core.quotepath=off".split(' '));
        let output = git.args(line.split_whitespace()).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn touch(&self, paths: &str) {
        paths.split_whitespace().for_each(|path| self.write(path, path));
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -qm work");
    }

    fn disk(&self, dir: impl AsRef<Path>) -> Disk {
        Disk::open(self.root().join(dir)).unwrap().git_environment(|name| match name {
            "HOME" => Some(self.dir.path().into()),
            "GIT_CONFIG_NOSYSTEM" => Some("1".into()),
            _ => None,
        })
    }
}

fn scope(disk: &Disk) -> Scope<'_> {
    Scope::new(disk, &ReadOptions::new())
}

#[test]
fn every_form_of_index_gives_what_git_lists() {
    for (init, form) in [
        ("", "--index-version 2"),
        ("", "--index-version 4"),
        ("--object-format=sha256", "--index-version 2"),
        ("--object-format=sha256", "--index-version 4 --split-index"),
        ("", "--split-index"),
    ] {
        let repo = Repo::new(init);
        let mut all = Vec::from_iter((0..200).map(|n| format!("d{}/é{n}.md", n % 3)));
        all.push(format!("{}.md", "long".repeat(50)));
        repo.touch(&all.join(" "));
        repo.git("config splitIndex.maxPercentChange 100");
        repo.git("add -A");
        repo.git(&format!("update-index {form}"));
        repo.touch("d0.md new/a.md untracked.md");
        all.extend(["d0.md", "new/a.md", "untracked.md"].map(String::from));
        repo.git("add d0.md");
        repo.git("add -N new/a.md");
        repo.git("rm -rq --cached d1 d0/é3.md");
        repo.git("update-index --skip-worktree d2/é5.md");

        let (listed, disk) = (repo.git("ls-files"), repo.disk(""));
        let tracked = disk.git_tracked("").unwrap();
        for path in &all {
            assert_eq!(tracked.has(path), listed.lines().any(|it| it == path), "{form}: {path}");
        }
        assert_eq!(scope(&disk).not_checked_out(""), ["d2/é5.md"], "{form}");
        assert!(GitDirs::at(&repo.root()).unwrap().tracks(&repo.root().join("d0.md")));
        assert!(repo.disk("d2").git_tracked("").unwrap().has("é2.md"));
    }
}

#[test]
fn a_sparse_checkout_says_what_it_lacks() {
    for (flag, expected) in [("--no-sparse-index", "b/c/d.md"), ("--sparse-index", "b/c/")] {
        let repo = Repo::new("");
        repo.touch("a/a.md b/c/d.md");
        repo.commit();
        repo.git(&format!("sparse-checkout set {flag} a"));
        let disk = repo.disk("");
        assert_eq!(scope(&disk).not_checked_out("b/c"), [expected]);
        assert!(scope(&disk).not_checked_out("a").is_empty());
    }
}

#[test]
fn a_damaged_index_is_a_warning_and_shares_nothing() {
    let repo = Repo::new("");
    repo.touch("a.md b/c.md");
    repo.git("add -A");
    let (file, disk) = (repo.root().join(".git/index"), repo.disk(""));
    let whole = std::fs::read(&file).unwrap();
    for length in 0..whole.len() {
        std::fs::write(&file, &whole[..length]).unwrap();
        let scope = scope(&disk);
        assert_eq!(scope.audience("a.md"), Audience::Untracked, "{length}");
        assert_eq!(scope.into_warnings().len(), 1);
    }
}

#[test]
fn git_decides_who_has_a_file() {
    let repo = Repo::new("");
    repo.write(".gitignore", "knowledge/\n*.local.md\n");
    repo.touch("a.md kept.local.md knowledge/kept.md knowledge/wages.md mine.local.md");
    let disk = repo.disk("");
    assert_eq!(scope(&disk).audience("a.md"), Audience::Shared, "nothing is tracked yet");
    repo.git("add -f a.md kept.local.md knowledge/kept.md");
    repo.touch("scratch.md");
    for (path, expected) in [
        ("./a.md", Audience::Shared),
        ("kept.local.md", Audience::Shared),
        ("knowledge/kept.md", Audience::Shared),
        ("scratch.md", Audience::Untracked),
        ("not/yet.md", Audience::Untracked),
        ("knowledge/wages.md", Audience::Private),
        ("knowledge/not/yet.md", Audience::Private),
        ("mine.local.md", Audience::Private),
        (".git/config", Audience::Private),
        ("../a.md", Audience::Private),
    ] {
        assert_eq!(scope(&disk).audience(path), expected, "{path}");
    }
    assert_eq!(notes(&disk, "").0, ["a.md", "kept.local.md", "knowledge/kept.md", "scratch.md"]);
    assert_eq!(scope(&disk).why_left_out("knowledge/wages.md"), Some(Reason::Ignored));

    let by_name = scope(&disk).without_listing();
    assert_eq!(by_name.why_left_out("knowledge/wages.md"), Some(Reason::Ignored));
    assert_eq!(by_name.why_left_out("knowledge/kept.md"), None);

    let folder = disk.subfolder("knowledge").unwrap();
    assert_eq!(notes(&folder, "").0, ["kept.md", "wages.md"]);
    assert!(scope(&folder).audience("wages.md").is_private());
    #[cfg(unix)]
    for (link, target) in [("inside", "knowledge"), ("outside", "..")] {
        std::os::unix::fs::symlink(target, repo.root().join(link)).unwrap();
        assert!(scope(&disk).audience(&format!("{link}/wages.md")).is_private());
    }
}

#[test]
fn patterns_mean_what_they_mean_to_git() {
    let repo = Repo::new("");
    repo.write(".gitignore", "docs/{a,b}.md\nv[[:digit:]].md\n\\{c}.md\nd}.md\n[{]e.md\n{f.md\n");
    repo.touch("docs/a.md docs/{a,b}.md v1.md vd.md {c}.md c.md d}.md {e.md {f.md");
    let by_git = repo.git("ls-files --others --exclude-standard *.md");
    assert_eq!(notes(&repo.disk(""), ""), (by_git.lines().map(String::from).collect(), vec![]));
}

#[cfg(unix)]
#[test]
fn a_gitdir_condition_holds_through_a_symlink() {
    let repo = Repo::new("");
    std::os::unix::fs::symlink("p", repo.dir.path().join("work")).unwrap();
    repo.write("../.gitconfig", "[includeIf \"gitdir:~/work/\"]\npath = more");
    repo.write("../more", "[core]\nexcludesFile = ~/rules");
    repo.write("../rules", "mine.md");
    repo.touch("a.md mine.md");
    assert_eq!(notes(&repo.disk("../work"), "").0, ["a.md"]);
}

#[test]
fn worktrees_are_found_and_are_never_part_of_the_project() {
    let repo = Repo::new("");
    repo.write(".gitignore", "/ignored/");
    repo.touch("docs/a.md");
    repo.commit();
    for folder in ["trees/try", "ignored/fix", "../beside", "../beside/inner"] {
        repo.git(&format!("worktree add -q {folder}"));
    }
    let disk = repo.disk("");
    assert_eq!(notes(&disk, "").0, ["docs/a.md"]);
    assert_eq!(notes(&repo.disk("../beside"), "").0, ["docs/a.md"]);
    assert_eq!(scope(&disk).why_left_out("trees/try"), Some(Reason::Worktree));
    assert!(!scope(&disk).is_workspace());

    let linked = GitDirs::around(repo.root().join("trees/try/docs")).unwrap();
    assert!(linked.is_linked() && !GitDirs::around(repo.root()).unwrap().is_linked());
    assert_eq!((linked.main(), linked.worktrees().len()), (Some(repo.root()), 5));
    assert_eq!(linked.counterparts(&linked.top.join("docs"))[0], repo.root().join("docs"));
    repo.write("../stray/.git", &std::fs::read_to_string(linked.top.join(".git")).unwrap());
    assert!(!GitDirs::around(repo.root().join("../stray")).unwrap().is_linked());
}

#[test]
fn ignored_clones_count_only_in_a_workspace() {
    for (own, clones, counts) in [
        ("scripts/pull.py package.json", "kiln till", true),
        ("", "repos/kiln repos/till", true),
        (".repo-orchestrator/config.json", "kiln", true),
        ("", "kiln", false),
        (".repo-orchestrator/config.json package.json", "kiln", false),
        (".repo-orchestrator/config.json src/a.js", "kiln till", false),
        ("services/loans/package.json", "kiln till", false),
    ] {
        let repo = Repo::new("");
        repo.write(".gitignore", "/kiln/\n/till/\n/repos/\n");
        repo.touch(&format!("{own} repos/mine.md"));
        for clone in clones.split(' ') {
            repo.git(&format!("init -q {clone}"));
            repo.touch(&format!("{clone}/README.md"));
        }
        let expected = clones.split(' ').map(|clone| format!("{clone}/README.md"));
        let (expected, disk) = (Vec::from_iter(expected), repo.disk(""));
        assert_eq!(notes(&disk, "").0, if counts { &expected[..] } else { &[] }, "{own}");
        if !own.is_empty() {
            assert_eq!(scope(&disk).audience(&expected[0]).is_private(), !counts, "{own}");
        }
    }
}

#[test]
fn code_is_searched_wherever_git_tracks_it() {
    let repo = Repo::new("");
    repo.write(".gitignore", "dist/");
    repo.touch("go.mod .github/scripts/x.py src/vendor/a.c deps/b.c old/.ci/c.sh .aid/d.json");
    (0..40).for_each(|n| repo.touch(&format!("many/{n}/e.txt")));
    repo.commit();
    repo.touch("new.go src/vendor/untracked.c .venv/f.py dist/g.js");
    let disk = repo.disk("");
    let list = |threads| {
        let options = ReadOptions::new().exclude(["old/"]).threads(threads);
        Scope::for_code(&disk, &options).list("", |_| true).unwrap()
    };
    let listing = list(1);
    assert_eq!(listing, list(4));
    let found = listing.files.iter().filter(|file| !file.starts_with("many/"));
    assert_eq!(
        Vec::from_iter(found.map(|file| (&**file, listing.set_apart(file)))),
        [
            (".github/scripts/x.py", Some(Reason::Hidden)),
            (".gitignore", None),
            ("deps/b.c", Some(Reason::Vendored)),
            ("go.mod", None),
            ("new.go", None),
            ("src/vendor/a.c", Some(Reason::Vendored)),
        ]
    );
}
