//! Private text and credentials reach nothing that they must not, whichever commands are run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::sandbox::{Run, Sandbox, files_below};
use crate::vault_chat::{listen, says, serve};

const QUESTION: &str = "How is the loans service deployed, and what is the wage for a renewal?";
/// Private, but read all the same: they may be shown to their owner.
const READ: [&str; 2] = ["memory/pitfalls.md", "knowledge/wages.md"];

/// A project with a marker in each kind of private file, and a key in each kind of shared one.
struct Case {
    sandbox: Sandbox,
    key: String,
    /// The key in a sentence.
    sentence: String,
    /// A word for each audience: in [`READ`], in files that are never read, in untracked ones.
    markers: [String; 3],
    /// The files as the user wrote them.
    planted: BTreeMap<PathBuf, Vec<u8>>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let markers = [(); 3].map(|()| String::from_iter((0..9).map(|_| random.lowercase())) + "q");
        let body = String::from_iter((0..36).map(|_| random.alphanumeric()));
        let key = ["ghp_", "sk-", "glpat-"][seed as usize % 3].to_owned() + &body;
        let forms = ["deployed with §.", "deployed with `TOKEN=§`.", "deployed by ann:§ daily."];
        let sentence =
            format!("The loans service is {}", forms[random.usize(..3)]).replace('§', &key);

        let sandbox = Sandbox::empty();
        sandbox.git(&["init", "-q"]);
        sandbox.run(&["vault", "init"]).ok();
        let rules = [".gitignore", ".git/info/exclude", "../home/.config/git/ignore"];
        let ignored = "/memory/\n/knowledge/\n/upstream/\n*.local.*\n";
        sandbox.write(rules[seed as usize % 3], ignored);
        let page = |text: &str| format!("---\ntags: [loans]\n---\n# Loans\n\n{text}\n");
        let code = |text: &str| format!("// {text}\nfunction renewLoan() {{ return '{text}'; }}\n");
        for service in ["loans", "search"] {
            sandbox.write(
                format!("services/{service}/package.json"),
                json!({"name": service}).to_string(),
            );
        }
        for path in ["docs/deploy.md", "services/loans/README.md", "AGENTS.md"] {
            sandbox.write(path, page(&sentence));
        }
        sandbox.write("services/loans/src/renew.js", code(&sentence));
        for (name, question) in [
            ("deploy", "How is the loans service deployed?"),
            ("wage", "What is the wage for a renewal of loans?"),
            ("both", QUESTION),
        ] {
            let note = format!("---\nstatus: pending\n---\n# {question}\n");
            sandbox.write(format!("wiki/questions/{name}.md"), note);
        }
        sandbox.git(&["add", "-A"]);
        sandbox.git(&["commit", "-qm", &format!("Renew loans. {sentence}")]);
        sandbox.git(&["worktree", "add", "-q", "../other"]);

        let [read, unread, untracked] =
            markers.each_ref().map(|word| format!("The wage for a renewal of loans is 9 {word}."));
        READ.iter().for_each(|path| _ = sandbox.write(path, page(&read)));
        sandbox.git(&["init", "-q", "upstream"]);
        sandbox.git(&["worktree", "add", "-q", "trees/try"]);
        for path in ["services/loans/a.local.md", "upstream/README.md", "trees/try/docs/a.md"] {
            sandbox.write(path, page(&unread));
        }
        sandbox.write("upstream/package.json", "{}");
        sandbox.write("services/loans/src/a.local.js", code(&unread));
        sandbox.write("services/loans/scratch.md", page(&untracked.replace("wage", "plan")));
        let planted = files_below(sandbox.root().parent().unwrap());
        Self { sandbox, key, sentence, markers, planted }
    }

    /// All that a command printed. It may find nothing, but must not fail.
    fn printed(&self, dir: &str, args: &[&str], input: &str) -> String {
        let run =
            Run::of(self.sandbox.command(args).current_dir(self.sandbox.root().join(dir)), input);
        assert!(run.code < 2, "{args:?}: {run:#?}");
        format!("$ {}\n{}{}", args[0], run.stdout, run.stderr)
    }

    fn reads(&self, dir: &str) -> String {
        let hook = |event: &str| {
            let cwd = self.sandbox.root().join(dir);
            json!({"hook_event_name": event, "cwd": cwd, "session_id": "s", "prompt": QUESTION})
                .to_string()
        };
        let mut printed = String::new();
        for event in ["SessionStart", "UserPromptSubmit"] {
            printed += &self.printed(dir, &["hook"], &hook(event));
        }
        for args in [
            &["brief", "renewLoan fails.", QUESTION][..],
            &["vault", "ask", QUESTION],
            &["vault", "search", "--json", "loans deployed wage"],
            &["repos", "route", "renewLoan fails for loans"],
            &["code", "search", "--json", "renewLoan wage deployed"],
            &["code", "outline", "services"],
            &["code", "refs", "renewLoan"],
            &["task", "list"],
            &["doctor"],
        ] {
            printed += &self.printed(dir, args, "");
        }
        printed
    }

    fn writes(&self) -> String {
        let sentence = &*self.sentence;
        let ticket = json!({"text": sentence, "owner": "loans"}).to_string();
        let mut printed = self.printed("", &["repos", "scan"], "");
        printed += &self.printed("", &["repos", "learn", "-"], &ticket);
        printed +=
            &self.sandbox.run(&["notes", "add", "--tag", "a", "--title", "A", sentence]).error();
        for args in [
            &["init"][..],
            &["setup", "claude"],
            &["repos", "learn", "--git"],
            &["notes", "add", "--tag", "loans", "--title", "Renew early", "Renew before noon."],
            &["notes", "index"],
            &["task", "start", "K-1", sentence],
            &["task", "step", sentence],
            &["task", "note", sentence],
            &["task", "block", sentence],
            &["task", "feedback", "--rating", "3", "--to-improve", sentence],
            &["task", "show", "log"],
            &["task", "end"],
            &["vault", "answer", "--pending"],
            &["cache", "build"],
        ] {
            printed += &self.printed("", args, "");
        }
        printed
    }

    /// The requests of a chat judge, whose model says nothing of use.
    fn sent(&self) -> String {
        let reply = says(json!({"decision": "read_on"}));
        let (run, requests) = listen(
            |stream| serve(stream, &reply),
            |address| {
                let (note, endpoint) = ("wiki/questions/both.md", format!("http://{address}/v1/"));
                self.sandbox.run(&[
                    "vault",
                    "answer",
                    note,
                    "--endpoint",
                    &endpoint,
                    "--model",
                    "m",
                ])
            },
        );
        run.ok();
        requests.iter().map(|request| request.body.to_string()).collect()
    }

    /// The lines that the commands wrote in each file, by its path from above the project.
    fn written(&self) -> impl Iterator<Item = (PathBuf, String)> {
        files_below(self.sandbox.root().parent().unwrap()).into_iter().map(|(path, bytes)| {
            let before =
                String::from_utf8_lossy(self.planted.get(&path).map_or(&[][..], Vec::as_slice));
            let (before, after) =
                (HashSet::<_>::from_iter(before.lines()), String::from_utf8_lossy(&bytes));
            let added =
                Vec::from_iter(after.lines().filter(|line| !before.contains(line))).join("\n");
            (path, added)
        })
    }
}

/// By its end alone and in any case, since an index folds words and shares their starts.
#[track_caller]
fn assert_lacks(place: impl AsRef<Path>, text: &str, secret: &str) {
    let end = secret[secret.len() - 8..].to_lowercase();
    let line = text.lines().find(|line| line.to_lowercase().contains(&end));
    assert_eq!(line, None, "{secret} is in {}", place.as_ref().display());
}

#[test]
fn a_password_in_source_code_is_neither_shown_nor_stored() {
    // It has no shape to be known by, so only its declaration gives it away.
    let password = ["Zq7", "llama", "71x"].concat();
    let sandbox = Sandbox::empty();
    sandbox.git(&["init", "-q"]);
    sandbox.run(&["task", "start", "K-1", "Renew loans"]).ok();
    let files = [
        ("src/db.rs", "pub const DB_PASSWORD: &str = \"§\";"),
        ("src/db.py", "DB_PASSWORD: str = os.getenv(\"DB\", \"§\")"),
        ("src/db.h", "#define DB_PASSWORD \"§\""),
        ("src/db.yaml", "- name: DB_PASSWORD\n  value: §"),
    ];
    let mut printed = String::new();
    for (path, text) in files {
        let text = text.replace('§', &password);
        sandbox.write(path, &text);
        printed += &sandbox.run(&["task", "note", "--", &text]).ok();
        printed +=
            &sandbox.run(&["notes", "add", "--tag", "a", "--title", "A", "--", &text]).error();
    }
    for args in
        [&["code", "outline", "src"][..], &["code", "search", "DB_PASSWORD"], &["cache", "build"]]
    {
        printed += &sandbox.run(args).ok();
    }
    assert!(printed.contains("DB_PASSWORD: &str = \"[redacted]\""), "{printed}");
    assert_lacks("the output", &printed, &password);
    for (path, bytes) in files_below(sandbox.root().parent().unwrap()) {
        if !path.starts_with("project/src") {
            assert_lacks(&path, &String::from_utf8_lossy(&bytes), &password);
        }
    }
}

#[test]
fn private_text_and_credentials_stay_where_they_are() {
    for seed in 0..3 {
        let case = Case::new(seed);
        let (key, [read, unread, untracked]) = (&case.key, &case.markers);

        let sent = case.sent();
        assert!(sent.contains("The loans service is deployed"), "{sent}");
        [key, read, unread].iter().for_each(|secret| assert_lacks("a request", &sent, secret));

        let printed = case.reads("") + &case.writes() + &case.reads("");
        assert!(printed.contains(read) && printed.contains("[redacted]"), "{printed}");
        [key, unread].iter().for_each(|secret| assert_lacks("the output", &printed, secret));

        let elsewhere = case.reads("../other");
        for secret in [key, read, unread, untracked] {
            assert_lacks("another worktree's output", &elsewhere, secret);
        }

        let listed = case.sandbox.git(&["ls-files", "--cached", "--others", "--exclude-standard"]);
        assert!(listed.contains("registry.json") && !listed.contains(".aid/"), "{listed}");
        for (path, text) in case.written() {
            [key, unread].iter().for_each(|secret| assert_lacks(&path, &text, secret));
            let is_staged = listed.lines().any(|file| path == Path::new("project").join(file));
            if is_staged || path.starts_with("other") {
                assert_lacks(&path, &text, read);
            }
            if is_staged && path.starts_with("project/.repo-orchestrator") {
                assert_lacks(&path, &text, untracked);
            }
        }
    }
}
