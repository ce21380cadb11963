use std::fs;
use std::path::PathBuf;
use std::process::Command;

use code_search::{Cache, CodeIndex, Disk, Git, Memory, Options, ReadOptions, Results};

const SHOP: [(&str, &str); 4] = [
    ("services/loans/package.json", "{\"name\": \"loans\"}\n"),
    ("services/loans/src/renew.js", "export function renewLoan(loan) {\n  loan.due += 14;\n}\n"),
    ("services/search/package.json", "{\"name\": \"search\"}\n"),
    ("services/search/src/query.js", "export function runQuery(text) {\n  return [text];\n}\n"),
];

/// A small monorepo, with `more` files.
pub(crate) fn index(more: &[(&str, &str)]) -> CodeIndex {
    CodeIndex::load(Memory::from_iter(SHOP.iter().chain(more).copied()), &Options::new()).unwrap()
}

pub(crate) fn paths(results: &Results) -> Vec<&str> {
    results.files.iter().map(|file| &*file.path).collect()
}

/// The same monorepo as a git repository, with a cache beside it.
pub(crate) struct Repo(tempfile::TempDir);

impl Repo {
    pub(crate) fn new() -> Self {
        let repo = Self(tempfile::tempdir().unwrap());
        fs::create_dir(repo.path("")).unwrap();
        repo.git("init -q -b main");
        repo.commit("Start", &SHOP);
        repo
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("project").join(path)
    }

    pub(crate) fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub(crate) fn git(&self, args: &str) {
        self.git_with(&Vec::from_iter(args.split(' ')));
    }

    pub(crate) fn git_with(&self, args: &[&str]) {
        let mut git = Command::new("git");
        git.current_dir(self.path("")).args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
        ]);
        let output = git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(args).output().unwrap();
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub(crate) fn commit(&self, message: &str, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, text)| self.write(path, text));
        self.git("add -A");
        self.git_with(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    pub(crate) fn uncached() -> Options {
        Options::new().git(Git::new(Command::output))
    }

    pub(crate) fn cached(&self) -> Options {
        Self::uncached()
            .read(ReadOptions::new().threads(2).cache(Cache::new(self.path("../cache"))))
    }

    pub(crate) fn load(&self, folder: &str, options: &Options) -> CodeIndex {
        CodeIndex::load(Disk::open(self.path(folder)).unwrap(), options).unwrap()
    }

    pub(crate) fn index(&self) -> CodeIndex {
        self.load("", &self.cached())
    }
}
