//! The instruction lines, and listing, checking, upgrading and undoing a set-up.

use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox, files_below};

const CLIENTS: [&str; 6] = ["claude", "codex", "cursor", "gemini", "vscode", "opencode"];
const COMMAND: &str = "`orienteer brief \"TEXT\"`";

fn setup(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.run(&Vec::from_iter(["setup"].into_iter().chain(args.split(' '))))
}

/// The Markdown files that have our lines.
fn instructed(sandbox: &Sandbox) -> Vec<String> {
    let files = sandbox.files().into_iter();
    let files = files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(COMMAND));
    files.map(|(path, _)| path.to_string_lossy().replace('\\', "/")).collect()
}

/// The project's files, less the lock that any write leaves.
fn files(sandbox: &Sandbox) -> Vec<(String, String)> {
    let files = sandbox.files().into_iter().filter(|(path, _)| !path.starts_with(".orienteer"));
    files
        .map(|(path, bytes)| (path.display().to_string(), String::from_utf8(bytes).unwrap()))
        .collect()
}

#[test]
fn the_lines_go_where_the_client_reads_and_hide_no_other_file() {
    for (client, present, expected) in [
        ("claude", &[][..], "CLAUDE.md"),
        ("claude", &[("AGENTS.md", "Mine")], "AGENTS.md"),
        ("claude", &[("AGENTS.md", "Mine"), (".claude/CLAUDE.md", "")], ".claude/CLAUDE.md"),
        ("claude", &[("AGENTS.md", "Mine"), ("CLAUDE.md", "@AGENTS.md\n")], "AGENTS.md"),
        ("claude", &[(".claude/CLAUDE.md", "@../AGENTS.md\n")], "AGENTS.md"),
        ("claude", &[("CLAUDE.md", "@~/team/AGENTS.md\n")], "CLAUDE.md"),
        ("claude", &[("api/AGENTS.md", "Theirs"), ("CLAUDE.md", "@api/AGENTS.md\n")], "CLAUDE.md"),
        ("claude --local", &[("CLAUDE.local.md", "Mine")], "CLAUDE.local.md"),
        ("codex", &[("CLAUDE.md", "Mine")], "AGENTS.md"),
        ("codex", &[("AGENTS.md", ""), ("AGENTS.override.md", "")], "AGENTS.override.md"),
        ("gemini", &[("AGENTS.md", "Mine")], "GEMINI.md"),
        ("gemini", &[(".gemini/settings.json", r#"{"context": {"fileName": ["A.md"]}}"#)], "A.md"),
        ("opencode", &[("CLAUDE.md", "Mine")], "CLAUDE.md"),
    ] {
        let sandbox = Sandbox::empty();
        present.iter().for_each(|(path, text)| _ = sandbox.write(path, text));
        setup(&sandbox, client).ok();
        assert_eq!(instructed(&sandbox), [expected], "{client}");
    }
}

#[test]
fn only_our_own_lines_are_updated() {
    let sandbox = Sandbox::empty();
    let (before, after) =
        ("\u{feff}Top\r\n<!-- orienteer:start -->\r\n", "<!-- orienteer:end -->\r\nEnd");
    sandbox.write("AGENTS.md", format!("{before}Older lines\r\n{after}"));
    setup(&sandbox, "codex").ok();
    let text = sandbox.read("AGENTS.md");
    assert!(text.starts_with(before) && text.ends_with(after), "{text}");
    assert!(
        text.contains(COMMAND)
            && !text.contains("Older")
            && !text.replace("\r\n", "").contains('\n')
    );
    assert_eq!(setup(&sandbox, "codex").ok(), "Codex is set up already.\n");

    let before = sandbox.write("AGENTS.md", format!("{before}Mine, with no end mark")).files();
    assert!(setup(&sandbox, "codex").error().contains("AGENTS.md:2: it must have one"));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn lines_that_a_formatter_has_wrapped_are_up_to_date() {
    let sandbox = Sandbox::empty();
    setup(&sandbox, "codex").ok();
    sandbox.write("AGENTS.md", sandbox.read("AGENTS.md").replace(", run ", ",\n  run "));
    assert_eq!(setup(&sandbox, "codex").ok(), "Codex is set up already.\n");
}

#[cfg(unix)]
#[test]
fn instructions_outside_the_project_are_left_alone_and_stop_nothing_else() {
    let sandbox = Sandbox::empty();
    let shared = sandbox.home().join("rules.md");
    std::fs::write(&shared, "Mine\n").unwrap();
    std::os::unix::fs::symlink(&shared, sandbox.root().join("CLAUDE.md")).unwrap();
    let report = setup(&sandbox, "claude --json").json();
    assert_eq!(report["written"], json!([".mcp.json", ".claude/settings.json"]));
    assert_eq!(report["warnings"][0]["code"], "no-instructions");
    setup(&sandbox, "claude --remove").ok();
    assert_eq!(files(&sandbox), [("CLAUDE.md".to_owned(), "Mine\n".to_owned())]);
}

/// A project that a release set up for every client. A leading dot is frozen as `dot-`.
fn frozen(version: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(version);
    for (path, bytes) in files_below(&folder.join("setup")) {
        sandbox.write(path.to_string_lossy().replace("dot-", "."), bytes);
    }
    assert!(sandbox.read(".mcp.json").contains("orienteer"));
    sandbox
}

#[test]
fn a_frozen_set_up_is_completed_without_repeats_and_can_be_removed() {
    // The order of keys may differ from a new set-up's.
    let contents = |sandbox: &Sandbox| {
        CLIENTS.iter().for_each(|client| _ = setup(sandbox, client).ok());
        let parsed = |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
        Vec::from_iter(files(sandbox).into_iter().map(|(path, text)| (path, parsed(text))))
    };
    for version in ["v2", "v3"] {
        assert_eq!(contents(&frozen(version)), contents(&Sandbox::empty()), "{version}");

        let sandbox = frozen(version);
        CLIENTS.iter().for_each(|client| _ = setup(&sandbox, &format!("{client} --remove")).ok());
        assert_eq!(files(&sandbox), [], "{version}");
    }
}

#[test]
fn a_frozen_record_of_what_was_there_still_guides_a_removal() {
    let sandbox = frozen("v3");
    sandbox.write(".orienteer/setup.json", include_str!("../fixtures/v3/setup.json"));
    CLIENTS.iter().for_each(|client| _ = setup(&sandbox, &format!("{client} --remove")).ok());
    assert_eq!(
        Vec::from_iter(files(&sandbox).into_iter().map(|it| it.0)),
        [".mcp.json", "CLAUDE.md"]
    );
    let left: Value = serde_json::from_str(&sandbox.read(".mcp.json")).unwrap();
    assert_eq!(left, json!({"mcpServers": {}}));
}

#[test]
fn a_dry_run_writes_nothing_and_a_removal_restores_every_byte() {
    let theirs = [
        ("CLAUDE.md", "No final line break"),
        ("AGENTS.md", "# Rules\r\n\r\nBe kind.\r\n"),
        (".mcp.json", r#"{"mcpServers":{"a":{}}}"#),
        (
            ".claude/settings.json",
            "{\n\t\"hooks\": {\n\t\t\"SessionEnd\": [{\"hooks\": [{\"command\": \"lint\"}]}]\n\t}\n}",
        ),
        (".codex/config.toml", "# Mine\r\nmodel = 'x'\r\n"),
        (
            ".gemini/settings.json",
            "{\n  // Mine\n  \"mcpServers\": {\n    \"a\": {} // one\n  } // two\n}\n",
        ),
        ("opencode.jsonc", "{\n  \"mcp\": {\n    \"a\": {}, // one\n  },\n}"),
    ];
    for present in [&theirs[..], &[]] {
        for client in CLIENTS {
            let sandbox = Sandbox::empty();
            present.iter().for_each(|(path, text)| _ = sandbox.write(path, text));
            let (untouched, before) = (sandbox.files(), files(&sandbox));
            let planned = setup(&sandbox, &format!("{client} --dry-run --json")).json();
            assert_eq!(sandbox.files(), untouched);
            assert_eq!(
                setup(&sandbox, &format!("{client} --json")).json()["written"],
                planned["would_write"]
            );

            let whole = files(&sandbox);
            assert!(
                setup(&sandbox, &format!("{client} --remove --dry-run")).ok().starts_with("Would ")
            );
            assert_eq!(files(&sandbox), whole);
            setup(&sandbox, &format!("{client} --remove")).ok();
            assert_eq!(files(&sandbox), before, "{client}");
            assert!(
                setup(&sandbox, &format!("{client} --remove")).ok().contains("nothing of ours")
            );
        }
    }
}

#[test]
fn a_removal_keeps_the_empty_files_and_sections_that_were_there() {
    for (client, path, text) in [
        ("claude", ".mcp.json", "{\"mcpServers\": {}}\n"),
        ("claude", ".mcp.json", "{}\n"),
        ("claude", ".claude/settings.json", r#"{"model": "x", "hooks": {}}"#),
        ("claude", ".claude/settings.json", r#"{"hooks": {"SessionEnd": []}}"#),
        ("claude", "CLAUDE.md", ""),
        ("codex", ".codex/config.toml", ""),
        ("cursor", ".cursor/hooks.json", r#"{"version": 1, "hooks": {}}"#),
        ("cursor", ".cursor/hooks.json", r#"{"version": 1}"#),
        ("cursor", ".cursor/hooks.json", r#"{"hooks": {}}"#),
        ("vscode", ".vscode/mcp.json", r#"{"inputs": [], "servers": {}}"#),
    ] {
        let sandbox = Sandbox::empty();
        sandbox.write(path, text);
        for args in [&format!("{client} --remove"), client, client, &format!("{client} --remove")] {
            setup(&sandbox, args).ok();
        }
        assert_eq!(files(&sandbox), [(path.to_owned(), text.to_owned())]);
    }
}

#[test]
fn a_removal_in_another_clone_deletes_no_tracked_file_or_section() {
    let sandbox = Sandbox::empty();
    sandbox.write(".mcp.json", r#"{"mcpServers": {}}"#).git(&["init"]);
    setup(&sandbox, "claude").ok();
    sandbox.git(&["add", "."]);
    sandbox.git(&["clean", "-fdx"]);
    assert_eq!(setup(&sandbox, "claude --remove --json").json()["removed"], json!([]));
    assert_eq!(sandbox.read(".mcp.json"), r#"{"mcpServers": {}}"#);
    assert!(setup(&sandbox, "claude --remove").ok().contains("nothing of ours"));
}

#[test]
fn a_removal_finds_the_lines_after_another_file_has_taken_over() {
    for (client, newer) in [
        ("claude", "CLAUDE.md"),
        ("claude --local", "CLAUDE.local.md"),
        ("codex", "AGENTS.override.md"),
        ("vscode", ".github/copilot-instructions.md"),
    ] {
        for (other, left) in [(None, &[][..]), (Some("cursor"), &["AGENTS.md"])] {
            let sandbox = Sandbox::empty();
            sandbox.write("AGENTS.md", "Mine\n");
            [client].into_iter().chain(other).for_each(|args| _ = setup(&sandbox, args).ok());
            sandbox.write(newer, "Newer\n");
            setup(&sandbox, &format!("{client} --remove")).ok();
            assert_eq!(instructed(&sandbox), left, "{client}");
        }
    }
}

#[test]
fn a_removal_keeps_comments_and_what_others_still_use() {
    let sandbox = Sandbox::empty();
    let ours = r#""orienteer": {"command": ["orienteer", "mcp"]}"#;
    for text in [
        format!("{{\n  \"mcp\": {{\n    // mine\n    {ours} // too\n  }}\n}}"),
        format!("{{\"mcp\": {{{ours}, // mine\n \"a\": {{}} /* too */}}}}"),
        format!("{{\"mcp\": {{\"a\": {{}}, /* mine */ // too\n {ours}}}}}"),
    ] {
        sandbox.write("opencode.jsonc", &text);
        setup(&sandbox, "opencode --remove").ok();
        let left = sandbox.read("opencode.jsonc");
        assert!(
            left.contains("mine") && left.contains("too") && !left.contains("orienteer"),
            "{left}"
        );
    }

    let hook = r#"{"command": "orienteer hook"}"#;
    let groups = format!(
        r#"{{"hooks": [{{"command": "lint"}}, /* mine */ {hook}]}}, {{"hooks": [{hook}]}}"#
    );
    sandbox.write(".gemini/settings.json", format!(r#"{{"hooks": {{"AfterTool": [{groups}]}}}}"#));
    setup(&sandbox, "gemini --remove").ok();
    let left = sandbox.read(".gemini/settings.json");
    assert!(
        left.contains("lint") && left.contains("mine") && !left.contains("orienteer"),
        "{left}"
    );

    let sandbox = Sandbox::empty();
    for args in
        ["claude --local", "codex", "cursor", "claude", "codex --remove", "claude --local --remove"]
    {
        setup(&sandbox, args).ok();
    }
    assert_eq!(instructed(&sandbox), ["AGENTS.md"]);
    for client in ["claude", "cursor"] {
        assert!(setup(&sandbox, client).ok().ends_with("is set up already.\n"));
    }
}

fn with_path(sandbox: &Sandbox, args: &[&str], folder: &Path) -> Value {
    Run::of(sandbox.command(args).arg("--json").env("PATH", folder), "").json()
}

#[test]
fn the_doctor_and_the_list_find_an_older_set_up_and_another_program() {
    let sandbox = Sandbox::empty();
    let ours = Path::new(env!("CARGO_BIN_EXE_orienteer")).parent().unwrap();
    let findings = |path| {
        let checks = with_path(&sandbox, &["doctor"], path)["checks"].take();
        let clients = checks.as_array().unwrap().iter().find(|check| check["name"] == "clients");
        let findings = clients.map_or(&[][..], |check| check["findings"].as_array().unwrap());
        Vec::from_iter(
            findings.iter().map(|it| format!("{} {}", it["code"], it["path"]).replace('"', "")),
        )
    };
    let listed = || with_path(&sandbox, &["setup"], ours)["clients"].take();
    assert_eq!((listed(), findings(ours).len()), (json!([]), 0));

    sandbox.write(".vscode/settings.json", "{}");
    sandbox.write(
        ".codex/config.toml",
        "[mcp_servers.orienteer]\ncommand = \"orienteer\"\nargs = [\"mcp\"]\n",
    );
    assert_eq!(
        findings(ours),
        [".codex/config.toml", ".codex/hooks.json", "AGENTS.md"]
            .map(|path| format!("client-setup {path}"))
    );
    assert_eq!([&listed()[0]["status"], &listed()[1]["status"]], ["outdated", "found"]);
    setup(&sandbox, "codex").ok();
    assert_eq!((listed()[0]["status"].take(), findings(ours).len()), (json!("set-up"), 0));

    let home = sandbox.home();
    assert_eq!(findings(&home), ["program-path "]);
    std::fs::write(home.join(format!("orienteer{}", std::env::consts::EXE_SUFFIX)), "older")
        .unwrap();
    assert_eq!(findings(&home), ["program-path "]);
}

#[test]
fn the_users_own_settings_are_written_only_where_the_root_is_named() {
    let sandbox = Sandbox::empty();
    let home = sandbox.home();
    for folder in [".git", ".gemini", "knowledge", "code/new"] {
        std::fs::create_dir_all(home.join(folder)).unwrap();
    }
    let run = |folder: &str, args: &[&str]| {
        Run::of(sandbox.command(args).current_dir(home.join(folder)), "")
    };
    run("", &["setup", "claude"]).error();
    run(".gemini", &["setup", "gemini"]).error();
    Run::of(sandbox.command(&["setup", "claude"]).env("ORIENTEER_ROOT", &home), "").error();
    run("code/new", &["setup", "claude"]).ok();
    assert!(home.join("code/new/.claude/settings.json").exists() && !home.join(".claude").exists());
    run("", &["setup", "claude", "--root", "."]).ok();
    assert!(home.join(".claude/settings.json").exists());
}
