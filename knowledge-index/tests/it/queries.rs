//! The rules of a query, and how its answer reads.

use knowledge_index::{
    Error, FileError, Gate, Index, Memory, Mode, Options, Query, Reply, runtime_gate,
};
use serde_json::json;

use crate::support::paths;

const INDEX: &str = "# Knowledge Index

## Projects

### shop — Web shop
Relevant tags: cache, mq

## Known Tags

api [aliases: rest], cache, queue [aliases: mq, jobs, broker], dns [aliases: bind, zone]

## Tag Index

### api
- b/paging.md — Paging
- a/limits.md — Rate limits

### cache
- a/limits.md — Rate limits
- c/warmup.md — Warming the cache

### queue
- d/trial.md — A week with the new broker

## Other Tags

### infra/dns
- e/zones.md — Zones

### infra/tls/certs
- e/certs.md — Certificates

### infra
- e/all.md — Overview

### read-only
- b/paging.md — Paging

### wood firing
- f/kiln.md — The kiln

### mq
- g/old.md — Tagged with an alias

## Semantic Hints Index

### Cold-start after deploy
- c/warmup.md

### [stale cache entries]
- a/aaa.md
- c/warmup.md

### 窯の温度は千二百度
- f/kiln.md
";

fn index() -> Index {
    Index::parse(INDEX).unwrap()
}

fn shown(query: impl Into<Query>) -> String {
    index().find(query).unwrap().to_string()
}

#[test]
fn each_query_finds_its_notes_in_order() {
    let cases: &[(&str, &[&str])] = &[
        ("api", &["a/limits.md", "b/paging.md"]),
        ("  API\tapi ", &["a/limits.md", "b/paging.md"]),
        ("ap", &[]),
        // More terms, then tag before hint, then path.
        ("cache api", &["a/limits.md", "b/paging.md", "c/warmup.md", "a/aaa.md"]),
        ("cache", &["a/limits.md", "c/warmup.md", "a/aaa.md"]),
        ("api AND cache", &["a/limits.md"]),
        ("and api cache", &["a/limits.md"]),
        ("api cache And", &["a/limits.md"]),
        ("api queue AND cache", &[]),
        ("cache AND deploy", &["c/warmup.md"]),
        ("rest AND cache", &["a/limits.md"]),
        // An alias resolves one way.
        ("mq", &["d/trial.md"]),
        ("queue", &["d/trial.md"]),
        // Tags keep their hyphens, and hints lose theirs.
        ("read-only", &["b/paging.md"]),
        ("readonly", &[]),
        ("COLDSTART", &["c/warmup.md"]),
        ("de-ploy", &["c/warmup.md"]),
        ("--", &[]),
        ("温度", &["f/kiln.md"]),
        ("\"wood firing\"", &["f/kiln.md"]),
        ("“wood firing”", &["f/kiln.md"]),
        ("\"after dep\"", &["c/warmup.md"]),
        ("\"deploy after\"", &[]),
        ("\"AND\"", &[]),
        ("cache NOT api", &["c/warmup.md", "a/aaa.md"]),
        ("NOT stale cache", &["a/limits.md"]),
        ("cache NOT rest NOT deploy", &["a/aaa.md"]),
        ("queue not api", &["a/limits.md", "b/paging.md", "d/trial.md"]),
        ("infra/*", &["e/certs.md", "e/zones.md"]),
        ("infra", &["e/all.md"]),
        ("\"infra/*\"", &[]),
        ("shop", &["a/limits.md", "c/warmup.md", "d/trial.md", "a/aaa.md"]),
        ("shop AND cache", &[]),
    ];
    let index = index();
    for (query, expected) in cases {
        assert_eq!(paths(&index, query), *expected, "{query}");
        let once = Index::find_once(Memory::new().with("index.md", INDEX), &Options::new(), *query);
        assert_eq!(once.unwrap().to_string(), shown(*query));
    }
}

#[test]
fn a_list_shows_every_tag_and_only_the_hints_that_surfaced_a_note() {
    assert_eq!(
        shown("rest cache deploy"),
        "Resolved `rest` → `api`
Found 4 files matching: api, cache, deploy (OR)

1. a/limits.md — Rate limits [api, cache]
2. c/warmup.md — Warming the cache [cache] [hint: Cold-start after deploy]
3. b/paging.md — Paging [api, read-only]
4. a/aaa.md — aaa [hint: stale cache entries]"
    );
    assert!(shown("api AND cache").starts_with("Found 1 file matching: api, cache (AND)\n"));
    assert!(shown("shop").starts_with("Expanded `shop` to include: cache, queue\n"));
    assert!(shown("api OR cache").starts_with("`or` was taken as a term"));
}

#[test]
fn a_miss_lists_known_tags_with_two_aliases_at_most_and_near_spellings() {
    assert_eq!(
        shown("cahce"),
        "No files match tag(s): cahce
Did you mean: cache?

Known tags: api (rest), cache, queue (mq, jobs …), dns (bind, zone)"
    );
    assert!(shown("wood firing").contains("Did you mean: \"wood firing\"?"));
    assert!(!shown("zzz").contains("Did you mean"));
}

#[test]
fn the_total_is_exact_under_a_limit() {
    let matches = index().find(Query::new("jobs cache").limit(1)).unwrap();
    assert!(matches.to_string().ends_with("… and 3 more; narrow the query or raise the limit"));
    let data = serde_json::to_value(&matches).unwrap();
    assert_eq!(data["mode"], "or");
    assert_eq!(data["tags"], json!(["queue", "cache"]));
    assert_eq!(data["resolved"], json!([{"alias": "jobs", "tag": "queue"}]));
    assert_eq!(data["total"], 4);
    let first = json!({
        "path": "a/limits.md", "description": "Rate limits", "tags": ["api", "cache"], "hints": [], "missing": false
    });
    assert_eq!(data["files"], json!([first]));
}

#[test]
fn listed_terms_need_no_quoting() {
    let matches = index().find(Query::terms(Mode::And, ["wood firing", "温度"])).unwrap();
    assert_eq!(matches.total(), 1);
}

#[test]
fn without_hints_only_tags_match() {
    let index = Index::parse(INDEX.split("## Semantic").next().unwrap()).unwrap();
    assert_eq!(paths(&index, "cache deploy"), ["a/limits.md", "c/warmup.md"]);
}

#[test]
fn a_query_without_a_term_is_a_usage_error() {
    for query in ["", " ", "AND", "\"\"", "NOT api", "api NOT", "\"open"] {
        let error = index().find(query).unwrap_err();
        assert!(matches!(error, Error::BadQuery { .. }), "{query}");
        assert!(error.to_string().contains("Usage: "));
    }
    let longest = "a ".repeat(32 << 10);
    assert!(index().find(&longest).is_ok());
    assert!(matches!(
        index().find(longest + "a"),
        Err(Error::File(FileError::QueryTooLong { .. }))
    ));
}

#[test]
fn the_gate_asks_only_with_a_shell_and_stops_without_a_clear_reply() {
    assert_eq!(runtime_gate(false, Reply::NotAsked, "api"), Gate::Proceed);
    for (reply, gate) in [
        (Reply::NotAsked, Gate::Ask),
        (Reply::Text("y"), Gate::Redirect("api AND dns")),
        (Reply::Text(" Yes\n"), Gate::Redirect("api AND dns")),
        (Reply::Text("n"), Gate::Proceed),
        (Reply::Text("NO"), Gate::Proceed),
        (Reply::Text("maybe"), Gate::Stop),
        (Reply::Text(""), Gate::Stop),
        (Reply::Silence, Gate::Stop),
    ] {
        assert_eq!(runtime_gate(true, reply, "api AND dns"), gate);
    }
}

#[test]
fn a_miss_lists_a_hundred_known_tags_at_most() {
    let tags = Vec::from_iter((0..130).map(|number| format!("tag{number}"))).join(", ");
    let index = Index::parse(&format!("# Knowledge Index\n\n## Known Tags\n\n{tags}\n")).unwrap();
    let miss = index.find("zzz").unwrap().to_string();
    assert!(miss.ends_with("tag98, tag99 and 30 more"), "{miss}");
}
