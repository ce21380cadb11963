//! No credential reaches a committed file. The fake ones are put together at run time.

use std::fmt::Write;

use ownership_router::{Cache, Memory, Options, ReadOptions, Scan, SourceEvidence};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{files, repo, scan, text, warned};
use crate::support::{REGISTRY, now};

const CONTEXT: &str = ".repo-orchestrator/context/pay.md";
const SUMMARY: &str = ".repo-orchestrator/graphs/pay/summary.json";
const PROFILES: &str = ".repo-orchestrator/profiles.terms";
const STATE: &str = ".repo-orchestrator/scanned.json";
const ALL: [&str; 5] = [CONTEXT, SUMMARY, PROFILES, REGISTRY, STATE];
/// Every fake credential holds this, in whatever form it is stored.
const CORE: &str = "qzvwxjk";

fn key() -> String {
    ["sk", "live", &format!("{CORE}41{CORE}7700")].join("_")
}

fn leaks(files: &Memory) -> Vec<&'static str> {
    ALL.into_iter().filter(|path| text(files, path).to_lowercase().contains(CORE)).collect()
}

/// How `scanned.json` records a text that a scan wrote.
fn hash(text: &str) -> String {
    let digest =
        Sha256::digest([b"\0", text.as_bytes(), &(text.len() as u64).to_le_bytes()].concat());
    digest[..8].iter().fold(String::new(), |mut hex, byte| {
        _ = write!(hex, "{byte:02x}");
        hex
    })
}

fn edit_json(files: &Memory, path: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = serde_json::from_str(&text(files, path)).unwrap();
    edit(&mut value);
    files.insert(path, value.to_string());
}

/// A workspace as a scan that knew no credentials left it.
fn leaked() -> Memory {
    let files = files(&[("till/.keep", ""), ("pay/.git/HEAD", "")]);
    let write = |name: &str, route: &str| {
        files.insert("pay/README.md", format!("# Pay\n\nTakes cards with {name}={CORE} set."));
        files.insert("pay/app.js", format!("app.post('/hook/{route}', h)"));
    };
    write("TEKON", "1");
    scan(&files);
    write("TOKEN", &key());
    for path in [CONTEXT, SUMMARY, REGISTRY, STATE] {
        let old = text(&files, path).replace("TEKON", "TOKEN");
        files.insert(path, old.replace("/hook/1", &format!("/hook/{}", key())));
    }
    edit_json(&files, STATE, |state| {
        let context = text(&files, CONTEXT);
        state["repos"]["pay"]["prose"] = hash(context.split_once("\n---\n").unwrap().1).into();
        state["repos"]["pay"]["summary"] = hash(&text(&files, SUMMARY)).into();
    });
    assert_eq!(leaks(&files), ALL);
    files
}

#[test]
fn no_credential_is_copied_from_any_kind_of_file() {
    let (key, uuid) = (key(), "123e4567-e89b-42d3-a456-426614174000");
    let readme = format!(
        "# Pay {key}\n\nCharges at postgres://admin:{CORE}@db with `{key}`.\n\n\
         ```sh\nexport TOKEN={CORE}\n```\n\n| `DB_PASSWORD` | {CORE}42 |\n"
    );
    let code = format!(
        "app.post('/hook/{key}', h); app.get('/pots/{uuid}', h); bus.publish('paid.{key}')"
    );
    let api = format!("openapi: 3.0.0\ninfo: {{title: {key}, description: 'password={CORE}'}}");
    let catalog =
        format!("kind: Component\nmetadata: {{tags: [{key}]}}\nspec: {{dependsOn: [{key}]}}");
    let files = files(&[
        ("pay/.git/HEAD", ""),
        ("pay/README.md", &readme),
        ("pay/docs/setup.md", &format!("# Use {key}\n\n    password: {CORE}\n")),
        ("pay/app.js", &code),
        (&format!("pay/{key}.js"), "app.get('/named', h)"),
        ("pay/package.json", &json!({"description": format!("secret={CORE}")}).to_string()),
        ("pay/openapi.yaml", &api),
        ("pay/catalog-info.yaml", &catalog),
    ]);
    let cache = tempfile::tempdir().unwrap();
    let options = Options::new().read(ReadOptions::new().cache(Cache::new(cache.path())));
    Scan::run(&files, &options.source(SourceEvidence::Off), now()).unwrap();
    let project = std::fs::read_dir(cache.path().join("projects")).unwrap().next().unwrap();
    for file in std::fs::read_dir(project.unwrap().path()).unwrap().map(|file| file.unwrap().path())
    {
        // A file's name is the only way to the file.
        let kept = String::from_utf8_lossy(&std::fs::read(&file).unwrap())
            .replace(&format!("{key}.js"), "");
        assert!(!kept.to_lowercase().contains(CORE), "{file:?}: {kept}");
    }
    let scan = scan(&files);
    assert_eq!((leaks(&files), warned(&scan)), (vec![], vec![]));
    let pots = format!("GET /pots/{uuid}");
    assert_eq!(repo(&scan, "pay").endpoints, ["POST /hook/{redacted}", "GET /named", &pots]);
    assert!(text(&files, SUMMARY).contains("Charges at postgres://admin:[redacted]@db"));
    assert!(!text(&files, PROFILES).contains("redact"));
}

#[test]
fn a_rescan_removes_what_an_old_scan_stored_and_says_so() {
    let files = leaked();
    let scan = scan(&files);
    assert_eq!(leaks(&files), [""; 0]);
    assert_eq!(warned(&scan), ALL.map(|path| ("credential-removed", path)));
    assert!(!format!("{scan} {:?} {}", scan.warnings(), json!(scan)).contains(CORE));
    assert!(!repo(&scan, "pay").user_edited);
    assert_eq!(warned(&super::scan(&files)), []);
}

#[test]
fn a_keyword_from_a_credential_leaves_a_list_that_a_person_extended() {
    let files = leaked();
    edit_json(&files, REGISTRY, |all| all["repos"][0]["owns"] = json!([CORE, "mine"]));
    assert_eq!(repo(&scan(&files), "pay").owns, ["mine"]);
    assert_eq!(leaks(&files), [""; 0]);
}

#[test]
fn a_repo_that_is_not_checked_out_loses_its_credentials_too() {
    let files = leaked();
    edit_json(&files, REGISTRY, |all| all["repos"][0]["userEdited"] = true.into());
    ["pay/README.md", "pay/app.js"].into_iter().for_each(|path| _ = files.remove(path));
    scan(&files);
    for file in ALL.map(|path| text(&files, path)) {
        assert!(!file.contains(&key()) && !file.contains(&format!("={CORE}")), "{file}");
    }
}

#[test]
fn a_credential_that_a_person_typed_is_reported_and_neither_removed_nor_copied() {
    let edits = [
        (CONTEXT, "Takes cards.", format!("Takes cards with {}.", key())),
        (CONTEXT, "emits: []", format!("emits: [{}]", key())),
        (SUMMARY, "Takes cards.", key()),
        (REGISTRY, "\"emits\": []", format!("\"emits\": [\"{}\"]", key())),
    ];
    for (path, old, new) in edits {
        let files =
            files(&[("pay/README.md", "# Pay\n\nIt is kind. Takes cards."), ("pay/.git/HEAD", "")]);
        scan(&files);
        files.insert(path, text(&files, path).replace(old, &new));
        files.insert("pay/app.js", "bus.publish('card.taken')");
        let scan = scan(&files);
        assert_eq!((leaks(&files), warned(&scan)), (vec![path], vec![("credential", path)]));
        assert!(scan.warnings()[0].line.is_some() && !scan.warnings()[0].message.contains(CORE));
    }
}

#[test]
fn a_word_that_leaves_a_profile_is_no_credential() {
    let page = ("pay/old/a.md", "See the talk a1b2c3d4e5f6g7h8i9j0klmnopqr and secret-handling.");
    let readme = format!("Set TOKEN=my-secret-{CORE}42 first.");
    let files = files(&[("pay/.git/HEAD", ""), ("pay/README.md", &readme), page]);
    for excluded in [&[][..], &["old/"], &[]] {
        let scan = Scan::run(&files, &Options::new().exclude(excluded.iter().copied()), now());
        assert_eq!(warned(&scan.unwrap()), []);
    }
}
