#![cfg(feature = "walk")]

use orienteer_plaintext::walk::Scope;
use orienteer_plaintext::{Disk, ReadOptions, Source, path};

use crate::walk::notes;
use crate::{Twins, twins};

/// The folder `dir` of the twins as a root, for a user whose home is their folder `home`.
fn granted(twins: &Twins, dir: &str) -> Disk {
    let home = twins.dir.path().join("home");
    let disk = Disk::open(twins.dir.path().join(dir)).unwrap();
    disk.git_environment(|name| match name {
        "HOME" => Some(home.clone().into()),
        "GIT_CONFIG_NOSYSTEM" => Some("1".into()),
        _ => None,
    })
}

#[test]
fn each_repository_has_its_own_rules() {
    let twins = twins(&[
        (".git/info/exclude", "outer.md\nkept.md\n"),
        (".gitignore", "!kept.md\ndraft.md\n"),
        ("kept.md", ""),
        ("a/outer.md", ""),
        ("a/inner.md", ""),
        ("pay/.git/info/exclude", "/inner.md\n"),
        ("pay/inner.md", ""),
        ("pay/outer.md", ""),
        ("pay/docs/draft.md", ""),
    ]);
    for source in [&twins.disk as &dyn Source, &twins.memory] {
        assert_eq!(
            notes(source, "").0,
            ["a/inner.md", "kept.md", "pay/docs/draft.md", "pay/outer.md"]
        );
        assert_eq!(notes(source, "a").0, ["a/inner.md"]);
        assert_eq!(notes(source, "pay/docs").0, ["pay/docs/draft.md"]);
    }
}

#[test]
fn worktrees_and_submodules_follow_their_git_file() {
    let twins = twins(&[
        ("main/.git/info/exclude", "shared.md\n"),
        ("main/.git/worktrees/w/commondir", "../..\n"),
        ("main/.git/modules/sub/info/exclude", "own.md\n"),
        ("main/sub/.git", "gitdir: ../.git/modules/sub\n"),
        ("main/sub/own.md", ""),
        ("main/sub/shared.md", ""),
        ("w/.git", "gitdir: ../main/.git/worktrees/w\r\n"),
        ("w/own.md", ""),
        ("w/shared.md", ""),
    ]);
    let open = |dir| Disk::open(twins.dir.path().join(dir)).unwrap();
    assert_eq!(notes(&open("main"), "").0, ["sub/shared.md"]);
    assert_eq!(notes(&open("main/sub"), "").0, ["shared.md"]);
    assert_eq!(notes(&open("w"), "").0, ["own.md"]);
}

#[test]
fn rules_above_the_root_hold_unless_they_hide_all_of_it() {
    let twins = twins(&[
        (".git/info/exclude", "/a/b/one.md\n"),
        (".gitignore", "two.md\n/three.md\n"),
        ("a/.gitignore", "b/four.md\nprivate/*\n"),
        ("a/b/one.md", ""),
        ("a/b/two.md", ""),
        ("a/b/three.md", ""),
        ("a/b/four.md", ""),
        ("a/private/note.md", ""),
        ("a/private/two.md", ""),
    ]);
    for (dir, expected) in [("a/b", ["three.md"]), ("a/private", ["note.md"])] {
        assert_eq!(notes(&Disk::open(twins.dir.path().join(dir)).unwrap(), "").0, expected);
        assert_eq!(notes(&twins.disk.subfolder(dir).unwrap(), "").0, expected);
    }
}

#[test]
fn the_users_ignore_file_is_found_as_git_finds_it() {
    let include =
        "[includeIf \"gitdir:p/\"]\npath = more\n[includeIf \"gitdir:~/q/\"]\npath = less";
    let by_remote = "[includeIf \"hasconfig:remote.*.url:git@example.com:kiln/**\"]\npath = more";
    for (user, repo, ignored) in [
        ("", "", "default.md"),
        ("[other]\nexcludesFile = ~/my rules", "", "default.md"),
        ("[Core]\r\n\tExcludesFile = \"~/my rules\" # mine\r\n", "", "mine.md"),
        ("[include] path = more", "", "mine.md"),
        (include, "", "mine.md"),
        ("[include]\npath = .gitconfig\n[core]\nexcludesfile = ~/my rules", "", "mine.md"),
        ("[core]\nexcludesfile = ~/my rules", "[core]\nexcludesfile = .rules", "repo.md"),
        ("[core]\nexcludesfile = .upper", "[core]\nignorecase", "repo.md"),
        ("[core]\nexcludesfile =", "", ""),
        (by_remote, "[remote \"origin\"]\nurl = git@example.com:kiln/pots.git", "mine.md"),
        (by_remote, "[remote \"origin\"]\nurl = git@example.com:yard/pots.git", "default.md"),
        ("[includeIf \"onbranch:fix/\"]\npath = more", "", "mine.md"),
        ("[includeIf \"onbranch:main\"]\npath = more", "", "default.md"),
    ] {
        let twins = twins(&[
            ("home/.gitconfig", user),
            ("home/more", "[core]\nexcludesfile = ~/my rules"),
            ("home/less", "[core]\nexcludesfile = /dev/null"),
            ("home/.config/git/ignore", "default.md"),
            ("home/my rules", "mine.md"),
            ("p/.git/config", repo),
            ("p/.git/HEAD", "ref: refs/heads/fix/glaze\n"),
            ("p/.rules", "repo.md"),
            ("p/.upper", "REPO.md"),
            ("p/default.md", ""),
            ("p/mine.md", ""),
            ("p/repo.md", ""),
        ]);
        let mut expected = vec!["default.md", "mine.md", "repo.md"];
        expected.retain(|name| *name != ignored);
        let (found, warned) = notes(&granted(&twins, "p"), "");
        assert_eq!(found, expected, "{user}");
        assert!(warned.is_empty(), "{warned:?}");
    }
}

#[test]
fn state_and_clones_are_read_though_ignored() {
    let twins = twins(&[
        (".git/info/exclude", "memory/*\npay/\ntmp/\n"),
        (".repo-orchestrator/config.json", "{}"),
        ("memory/bridge.md", ""),
        ("pay/.git/HEAD", ""),
        ("pay/README.md", ""),
        ("tmp/x.md", ""),
    ]);
    assert_eq!(notes(&twins.disk, "").0, ["pay/README.md"]);
    let state = Scope::new(&twins.disk, &ReadOptions::new()).list_state("memory", path::is_note);
    assert_eq!(state.unwrap().files, ["memory/bridge.md"]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_bring_in_what_is_ignored() {
    let twins = twins(&[(".gitignore", "private/\n"), ("private/key.md", ""), ("a.md", "")]);
    for (link, target) in [("b.md", "private/key.md"), ("c", "private"), ("d.md", "a.md")] {
        std::os::unix::fs::symlink(target, twins.dir.path().join(link)).unwrap();
    }
    assert_eq!(notes(&twins.disk, "").0, ["a.md", "d.md"]);
    let scope = Scope::new(&twins.disk, &ReadOptions::new());
    assert_eq!(["b.md", "c/key.md", "d.md"].map(|path| scope.contains(path)), [false, false, true]);
}
