//! A registry in a real git repository: merges, sparse checkouts, worktrees and clones.

use std::process::Command;

use ownership_router::{Disk, Error, Options, Router, Scan};

use super::repo;
use crate::support::{REGISTRY, names, now};

const CONTEXT: &str = ".repo-orchestrator/context/kiln.md";

struct Project(tempfile::TempDir);

impl Project {
    fn empty() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.git("init -b main");
        project
    }

    /// Three services, scanned and committed.
    fn monorepo() -> Self {
        let project = Self::empty();
        project.write(".github/CODEOWNERS", "* @all\n");
        for (name, needs) in [("kiln", "yard"), ("till", "kiln"), ("yard", "none")] {
            let manifest = format!(r#"{{"name": "{name}", "dependencies": {{"{needs}": "*"}}}}"#);
            project.write(&format!("services/{name}/package.json"), &manifest);
            project.write(&format!("services/{name}/src/app.js"), "app.get('/m', h)");
        }
        project.write("services/kiln/README.md", "# Kiln\n\nSchedules the firings.\n");
        project.git("add -A");
        project.scan().unwrap();
        project.commit();
        project
    }

    fn try_git(&self, line: &str) -> bool {
        let mut git = Command::new("git");
        git.current_dir(self.0.path()).env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("GIT_DIR");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(line.split(' '));
        git.output().unwrap().status.success()
    }

    #[track_caller]
    fn git(&self, line: &str) {
        assert!(self.try_git(line), "git {line}");
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -m work");
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    #[track_caller]
    fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{}", self.read(path));
        self.write(path, &self.read(path).replacen(old, new, 1));
    }

    fn scan(&self) -> Result<Scan, Error> {
        Scan::run(&Disk::open(self.0.path()).unwrap(), &Options::new(), now())
    }

    #[track_caller]
    fn assert_settled(&self) {
        let scan = self.scan().unwrap();
        assert_eq!(Vec::from_iter(scan.changes().paths()), [""; 0], "{scan}");
    }

    fn router(&self) -> Router {
        Router::open(self.0.path()).unwrap()
    }

    /// Makes each edit on a branch of its own, scans there, and says whether they merge cleanly.
    fn merges(&self, edits: [&dyn Fn(); 2]) -> bool {
        for (branch, edit) in ["one", "two"].into_iter().zip(edits) {
            self.git(&format!("checkout -b {branch} main"));
            edit();
            self.scan().unwrap();
            self.commit();
        }
        self.try_git("merge one -m merge")
    }
}

#[test]
fn branches_that_change_no_common_fact_merge_cleanly() {
    for [one, two] in [
        [("kiln/a.js", "let a"), ("kiln/b.js", "let b")],
        [("kiln/a.js", "app.get('/a', h)"), ("till/b.js", "app.get('/b', h)")],
        [("glaze/package.json", "{}"), ("wheel/package.json", "{}")],
    ] {
        let project = Project::monorepo();
        let write = |(path, text)| project.write(&format!("services/{path}"), text);
        assert!(project.merges([&|| write(one), &|| write(two)]), "{one:?}");
        project.assert_settled();
    }
}

#[test]
fn a_scan_mends_a_conflict_in_its_own_output_which_stops_no_query() {
    for style in ["merge", "diff3"] {
        let project = Project::monorepo();
        project.git(&format!("config merge.conflictStyle {style}"));
        let add = |name: &str| {
            project.write(&format!("services/kiln/{name}.js"), &format!("app.get('/{name}', h)"));
            project.write(
                &format!("services/z{name}/package.json"),
                r#"{"dependencies": {"kiln": "*"}}"#,
            );
        };
        assert!(!project.merges([&|| add("x"), &|| add("y")]));
        assert!(
            project.read(REGISTRY).contains("<<<<<<<") && project.read(CONTEXT).contains("<<<<<<<")
        );
        let router = project.router();
        assert_eq!(names(&router.route_default("GET /x fails").unwrap())[0], "kiln");
        assert_eq!(router.findings(now()).unwrap()[0].code, "conflict");

        let scan = project.scan().unwrap();
        let kiln = repo(&scan, "kiln");
        assert_eq!(kiln.endpoints, ["GET /m", "GET /x", "GET /y"]);
        assert_eq!(kiln.provides_to, ["till", "zx", "zy"]);
        assert!(!kiln.user_edited && scan.warnings().is_empty(), "{:?}", scan.warnings());
        assert!(!project.try_git("grep -q <<<<<<<"));
        project.assert_settled();
        // The files are still the scan's own, and so follow the source.
        project.write("services/kiln/x.js", "");
        project.scan().unwrap();
        assert!(!project.try_git("grep -q GET./x"));
    }
}

#[test]
fn a_merge_keeps_what_people_wrote_on_either_side() {
    let project = Project::monorepo();
    assert!(!project.merges([
        &|| {
            project.replace(CONTEXT, "  - GET /m\n", "  - GET /m\n  - PUT /mine\n");
            project.write(
                CONTEXT,
                &project.read(CONTEXT).replace("## Key", "Mind the cones.\n\n## Key"),
            );
            project.replace(REGISTRY, "@all", "@mine");
        },
        &|| project.write("services/kiln/a.js", "app.get('/z', h)"),
    ]));
    let scan = project.scan().unwrap();
    let kiln = repo(&scan, "kiln");
    assert_eq!(kiln.endpoints, ["GET /m", "GET /z", "PUT /mine"]);
    assert_eq!(kiln.owner.team.as_deref(), Some("@mine"));
    assert!(
        project.read(CONTEXT).contains("Mind the cones.") && !project.try_git("grep -q <<<<<<<")
    );
    project.assert_settled();
}

#[test]
fn only_a_conflict_between_people_needs_a_person() {
    let project = Project::monorepo();
    let set = |team| project.replace(REGISTRY, "@all", team);
    assert!(!project.merges([&|| set("@one"), &|| set("@two")]));
    let (before, error) = (project.read(REGISTRY), project.scan().unwrap_err());
    assert!(error.to_string().contains("`team` of `kiln`"), "{error}");
    assert_eq!(project.read(REGISTRY), before);
    assert_eq!(names(&project.router().route_default("the firings").unwrap())[0], "kiln");
}

#[test]
fn what_is_not_checked_out_is_kept_as_it_is() {
    for folders in
        ["services/kiln", "--sparse-index services/kiln", "services/kiln services/till/none"]
    {
        let project = Project::monorepo();
        project.git(&format!("sparse-checkout set {folders} .repo-orchestrator"));
        project.assert_settled();
        assert_eq!(project.router().findings(now()).unwrap(), [], "{folders}");

        project.write("services/kiln/a.js", "app.get('/a', h)");
        let scan = project.scan().unwrap();
        let kiln = repo(&scan, "kiln");
        assert_eq!((scan.repos().len(), kiln.endpoints.len()), (3, 2));
        assert_eq!([&kiln.depends_on, &kiln.provides_to], [&["yard"], &["till"]]);
    }
    let project = Project::monorepo();
    project.git("sparse-checkout set services/kiln");
    assert!(project.scan().unwrap_err().to_string().contains("git sparse-checkout add"));
    assert_eq!(names(&project.router().route_default("the firings").unwrap()).len(), 1);
}

#[test]
fn ignored_clones_worktrees_and_untracked_pages_change_nothing() {
    let project = Project::monorepo();
    project.write(".git/info/exclude", "/upstream/\n/services/fork/\n");
    for clone in ["upstream", "services/fork"] {
        project.write(&format!("{clone}/package.json"), r#"{"description": "Secret porcelain"}"#);
        project.git(&format!("init {clone}"));
    }
    project.git("worktree add worktrees/try");
    project.git("worktree add services/try2");
    project.write("services/till/README.md", "# Till\n\nMy secret notes on porcelain.");
    project.write("services/kiln/scratch.md", "# Porcelain");
    project.assert_settled();
    assert_eq!(project.router().repos().len(), 3);
}

#[test]
fn a_clone_that_a_teammate_lacks_keeps_its_entry_and_profile() {
    let project = Project::empty();
    project.write(".gitignore", "/kiln/\n/till/\n");
    for (name, words) in [("kiln", "Reads the thermocouple."), ("till", "Takes the cards.")] {
        project.write(&format!("{name}/README.md"), words);
        project.git(&format!("init {name}"));
        project.git(&format!("-C {name} add -A"));
    }
    project.write("till/pay.js", "fetch('http://kiln:80/')");
    project.write("kiln/scratch.md", "My secret porcelain.");
    assert_eq!(names(&project.router().route_default("thermocouple").unwrap()), ["kiln"]);
    project.scan().unwrap();
    assert!(!project.read(".repo-orchestrator/profiles.terms").contains("porcelain"));

    std::fs::remove_dir_all(project.0.path().join("kiln")).unwrap();
    project.assert_settled();
    assert_eq!(names(&project.router().route_default("thermocouple").unwrap()), ["kiln"]);
}
