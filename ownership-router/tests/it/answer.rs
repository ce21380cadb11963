use ownership_router::{Answer, Error, HandoffSource, Memory, Options, Router, Scoring};
use serde_json::json;

use crate::support::{answer, workspace};

const CONTEXT: &str = ".repo-orchestrator/context/kilns.md";
const SUMMARY: &str = ".repo-orchestrator/graphs/kilns/summary.json";

fn kilns() -> Memory {
    let context = "---\nname: kilns\nowns:\n  - heat\nemits: []  # e.g. damper\n---\n\n# Kilns\n\n\
        Fires the pots.\n\n<!-- Say which damper is used. -->\n\nCooling takes\na whole night.\n";
    let summary = json!({
        "purpose": "Runs the \"big\" kiln.",
        "keyModules": [{"path": "src/night.rs", "role": "cooling"}, {"path": "src/air.rs", "role": "the damper"}],
    });
    workspace(json!([{"name": "kilns", "owns": ["heat"]}]))
        .with(CONTEXT, context)
        .with(SUMMARY, format!("{summary:#}"))
}

fn cited(answer: &Answer) -> (HandoffSource, Vec<String>) {
    let handoff = &answer.handoffs[0];
    (handoff.source, handoff.citations.iter().map(ToString::to_string).collect())
}

fn codes(answer: &Answer) -> Vec<&str> {
    answer
        .notices
        .iter()
        .map(|notice| notice.code)
        .filter(|code| *code != "missing-summary")
        .collect()
}

#[test]
fn the_cheapest_source_that_answers_is_cited() {
    let cited = |text| cited(&answer(&kilns(), text));
    assert_eq!(
        cited("who owns heat?"),
        (HandoffSource::Context, vec![format!("{CONTEXT}:4: owns: heat")])
    );
    assert_eq!(
        cited("is kilns cooling?"),
        (HandoffSource::Context, vec![format!("{CONTEXT}:14: Cooling takes")])
    );
    assert_eq!(
        cited("where is the damper in kilns?"),
        (HandoffSource::Summary, vec![format!("{SUMMARY}:9: keyModules: src/air.rs, the damper")])
    );
    assert_eq!(cited("does kilns log anything?"), (HandoffSource::Agent, vec![]));
    assert_eq!(cited("what breaks if kilns stops cooling?").0, HandoffSource::Agent);
}

#[test]
fn the_answer_leads_with_the_owner_and_names_the_specialist() {
    let files = kilns().with(".claude/agents/repo-kilns.md", "");
    let text = answer(&files, "who owns heat?").to_string();
    assert!(text.starts_with("Owner: kilns, score 3.00: owns `heat`\n"), "{text}");
    assert!(
        text.contains("kilns: Runs the \"big\" kiln.\n") && text.contains("`repo-kilns`"),
        "{text}"
    );
}

#[test]
fn nobody_is_told_to_ask_an_agent_that_has_no_file() {
    for question in ["who owns heat?", "does kilns log anything?"] {
        let answer = answer(&kilns(), question);
        assert!(!answer.handoffs[0].has_agent && !answer.to_string().contains("agent"), "{answer}");
    }
    assert!(answer(&kilns(), "does kilns log?").to_string().contains("read the code in ./kilns."));
}

#[test]
fn a_skill_file_is_cited_for_what_only_it_says() {
    let skill = ".repo-orchestrator/skills/kilns.md";
    let text = "---\ndescription: On vents\n---\n## Gotchas\n\n- Vents stick in frost.\n- Cooling is slow.\n";
    let files = kilns().with(skill, text);
    let expected = (HandoffSource::Skill, vec![format!("{skill}:6: - Vents stick in frost.")]);
    assert_eq!(cited(&answer(&files, "do the vents of kilns stick?")), expected);
    assert_eq!(cited(&answer(&files, "is kilns cooling?")).0, HandoffSource::Context);
}

#[test]
fn a_missing_or_broken_summary_is_named() {
    let files = kilns();
    assert_eq!(answer(&files, "heat").notices, []);
    files.insert(SUMMARY, "{");
    assert_eq!(answer(&files, "heat").warnings()[0].path, SUMMARY);
    files.remove(SUMMARY);
    let answer = answer(&files, "heat");
    assert_eq!((answer.notices[0].code, &*answer.notices[0].path), ("missing-summary", SUMMARY));
    assert_eq!(answer.handoffs[0].role.as_deref(), Some("Fires the pots."));
}

#[test]
fn points_asks_for_a_registry() {
    let router = Router::load(Memory::new(), &Options::new());
    let error = router.and_then(|router| router.route("heat", Scoring::Points)).unwrap_err();
    assert!(matches!(error, Error::NoRegistry));
    assert_eq!(error.to_string(), "Registry not found");
    assert_eq!(error.remedy(), Some(ownership_router::remedy::FIRST_SCAN));
}

#[test]
fn no_owner_is_guessed() {
    let answer = answer(&kilns(), "who does the accounts?");
    assert!(answer.to_string().starts_with("No registered repo claims this; it may be unowned"));
    assert_eq!(answer.handoffs, []);
}

#[test]
fn an_unregistered_folder_is_named_when_mentioned() {
    let files =
        kilns().with("Glaze_Lab/a.txt", "").with("kilns/a.txt", "").with("target/CACHEDIR.TAG", "");
    for text in ["what is in glaze_lab?", "glaze-lab", "see Glaze_Lab/a.txt"] {
        let text = answer(&files, text).to_string();
        assert!(text.contains(
            "`Glaze_Lab` exists in the workspace but isn't registered; scan the workspace again"
        ));
    }
    assert_eq!(codes(&answer(&files, "the target of kilns")), [""; 0]);
}

#[test]
fn close_candidates_are_all_presented() {
    let files = workspace(json!([
        {"name": "east", "owns": ["heat"]}, {"name": "west", "owns": ["heat"]}, {"name": "far", "owns": ["heater"]},
    ]));
    let answer = answer(&files, "heat");
    assert!(
        answer
            .to_string()
            .starts_with("Ownership is ambiguous. Which of these do you mean?\n  east, ")
    );
    assert_eq!(
        answer.handoffs.iter().map(|handoff| &handoff.repo).collect::<Vec<_>>(),
        ["east", "west"]
    );
}

#[test]
fn a_likely_owner_without_keywords_is_flagged() {
    let text = answer(&workspace(json!([{"name": "kilns"}])), "kilns").to_string();
    assert!(text.contains("`kilns` looks relevant but has no `owns` keywords"), "{text}");
}

#[test]
fn without_files_to_compare_an_old_entry_is_stale() {
    for (indexed, expected) in
        [("2025-12-01T00:00:00Z", &["stale"][..]), ("2026-03-01", &[]), ("", &[])]
    {
        let fingerprint = format!("sha256:{}", "a".repeat(64));
        let repo = json!({"name": "kilns", "owns": ["heat"], "fingerprint": fingerprint, "lastIndexed": indexed});
        assert_eq!(codes(&answer(&workspace(json!([repo])), "heat")), expected);
    }
}

#[test]
fn no_registry_field_leads_outside_the_workspace() {
    let dir = tempfile::tempdir().unwrap();
    let (root, outside) = (dir.path().join("shop"), dir.path().join("outside.md"));
    std::fs::create_dir_all(root.join(".repo-orchestrator")).unwrap();
    std::fs::write(&outside, "heat secret").unwrap();
    std::fs::write(root.join(".env"), "heat secret").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, root.join("link.md")).unwrap();
    for file in ["../outside.md", "..\\outside.md", outside.to_str().unwrap(), "link.md", ".env"] {
        let repo =
            json!({"name": "../../..", "path": "../", "owns": ["heat"], "contextFile": file});
        std::fs::write(root.join(crate::support::REGISTRY), json!({"repos": [repo]}).to_string())
            .unwrap();
        let router = Router::open(&root).unwrap();
        let answer =
            router.answer("heat", router.default_scoring(), crate::support::now()).unwrap();
        assert_eq!(answer.handoffs[0].citations, [], "{file}");
        assert_eq!(answer.warnings()[0].code, "outside-root");
    }
}
