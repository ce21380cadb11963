use code_search::{Change, Error, Impact};

use crate::support::{Repo, index};

const FINES: &str =
    "def late_fine(days):\n    return days\n\ndef waive_fine(fine):\n    return 0\n";

fn library() -> Repo {
    let repo = Repo::new();
    repo.commit(
        "Add",
        &[
            ("fines.py", FINES),
            (
                "desk.py",
                "from fines import late_fine\n\ndef check_in(days):\n    return late_fine(days)\n",
            ),
            ("admin.py", "import fines\n\ndef forgive(fine):\n    fines.waive_fine(fine)\n"),
            ("tests/test_fines.py", "def test_late():\n    late_fine(1)\n"),
            ("tests/test_shelves.py", "def test_shelf():\n    pass\n"),
        ],
    );
    for n in 1..4 {
        repo.commit(
            "Raise",
            &[("fines.py", &format!("{FINES}# {n}\n")), ("rates.yaml", &format!("rate: {n}\n"))],
        );
    }
    repo
}

fn users(impact: &Impact) -> Vec<String> {
    impact.users.iter().map(ToString::to_string).collect()
}

#[test]
fn an_edit_names_the_users_of_its_definitions_its_tests_and_what_was_forgotten() {
    let repo = library();
    assert_eq!(
        repo.index().impact(&Change::Uncommitted, 5).unwrap().to_string(),
        "Nothing has changed.\n"
    );
    repo.write("fines.py", format!("{}# 3\n", FINES.replace("return days", "return 2 * days")));
    let impact = repo.index().impact(&Change::Uncommitted, 5).unwrap();
    assert_eq!(users(&impact), ["desk.py:4 check_in: uses `late_fine`"]);
    assert_eq!(impact.tests[0].to_string(), "tests/test_fines.py: named after fines.py");
    assert_eq!(
        impact.companions[0].to_string(),
        "rates.yaml: changed in 3 of the 4 commits of fines.py"
    );

    repo.write("rates.yaml", "rate: 9\n");
    let impact = repo.index().impact(&Change::Uncommitted, 5).unwrap();
    assert!(impact.companions.iter().all(|it| it.path != "rates.yaml"));
}

#[test]
fn a_name_that_is_gone_leaves_its_users_behind() {
    let repo = library();
    repo.git("checkout -q -b work");
    repo.commit(
        "Rename",
        &[("fines.py", &format!("{}# 3\n", FINES.replace("waive_fine", "drop_fine")))],
    );
    repo.write("new.py", "x = 1\n");
    let impact = repo.index().impact(&Change::Since("main".into()), 5).unwrap();
    assert_eq!(impact.changed, ["fines.py", "new.py"]);
    assert_eq!(users(&impact), ["admin.py:4 forgive: uses `waive_fine`, which is gone"]);

    repo.git("rm -q fines.py");
    let impact = repo.index().impact(&Change::Uncommitted, 5).unwrap();
    let users = users(&impact);
    let gone = "desk.py:4 check_in: uses `late_fine`, which is gone";
    assert!(users.iter().any(|it| it == gone), "{users:?}");
}

#[test]
fn a_path_counts_whole_and_a_bad_one_is_an_error() {
    let repo = library();
    let of = |change| repo.index().impact(&change, 5);
    assert_eq!(of(Change::Paths(vec!["./fines.py".into()])).unwrap().users.len(), 2);
    assert!(matches!(of(Change::Paths(vec!["fine.py".into()])), Err(Error::NotInScope { .. })));
    for revision in ["no-such-branch", "--all"] {
        assert!(of(Change::Since(revision.into())).unwrap_err().to_string().contains(revision));
    }
    assert!(matches!(index(&[]).impact(&Change::Uncommitted, 5), Err(Error::Git { .. })));
}

#[test]
fn a_clone_that_lacks_the_revision_still_has_its_edits() {
    let repo = library();
    repo.write("tools/stamp.py", "x = 1\n");
    repo.git("-C tools init -q -b trunk");
    repo.git("-C tools add -A");
    repo.git("-C tools commit -q -m Start");
    repo.write("desk.py", "x = 2\n");
    let impact = repo.index().impact(&Change::Since("trunk".into()), 5).unwrap();
    assert_eq!(impact.changed, ["desk.py"]);
}

#[cfg(feature = "python")]
#[test]
fn a_file_with_a_variable_of_the_same_name_is_no_user() {
    let index = index(&[
        ("shop/api.py", "app = make()\n"),
        ("users/main.py", "# Another api\napp = make()\napp.run()\n"),
        ("serve.py", "from shop import api\n\napp = api.app\n"),
    ]);
    let impact = index.impact(&Change::Paths(vec!["shop/api.py".into()]), 5).unwrap();
    assert_eq!(users(&impact), ["serve.py:3 app: uses `app`"]);
}
