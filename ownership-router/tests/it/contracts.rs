//! Impact, the graph and the health check.

use ownership_router::{Error, Router};
use serde_json::json;

use crate::support::{load, now, router, workspace};

fn shop() -> Router {
    router(json!([
        {"name": "auth", "endpoints": ["POST /login"], "providesTo": ["web"], "emits": ["user.seen"],
         "authContracts": {"issues": ["sub (user id)"]}},
        {"name": "web", "dependsOn": ["orders"]},
        {"name": "orders", "dependsOn": ["Web"], "emits": ["order.made"], "authContracts": {"requires": ["sub"]},
         "dataContracts": {"sharedTables": ["carts.id (read by stats)"]}},
        {"name": "mail", "consumes": ["order.*"], "dataContracts": {"sharedTables": ["carts.id (owned by orders)"]}},
        {"name": "stats", "consumes": ["user.seen"]},
    ]))
}

#[track_caller]
fn check(router: &Router, name: &str, chains: &[&str]) {
    let impact = router.impact(name).unwrap();
    assert_eq!(impact.affected().map(|repo| repo.chain.join(" > ")).collect::<Vec<_>>(), chains);
}

#[test]
fn impact_follows_every_contract_and_survives_cycles() {
    let shop = &shop();
    check(shop, "AUTH", &["auth > web", "auth > stats", "auth > orders", "auth > orders > mail"]);
    check(shop, "web", &["web > orders", "web > orders > mail", "web > orders > stats"]);
    check(shop, "order.made", &["order.made > mail"]);
    check(
        shop,
        "sub",
        &["sub > orders", "sub > orders > web", "sub > orders > mail", "sub > orders > stats"],
    );
    check(shop, "carts.id", &["carts.id > mail", "carts.id > stats"]);
    check(shop, "carts", &["carts.id > mail", "carts.id > stats"]);
    check(shop, "mail", &[]);
    for endpoint in ["POST /login", "/login"] {
        let impact = shop.impact(endpoint).unwrap();
        assert_eq!(json!(impact)["affected"][0]["chain"], json!(["POST /login", "auth", "web"]));
        assert_eq!(impact.affected().nth(1).unwrap().name, "orders");
    }
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let error = shop().impact("ordres").unwrap_err();
    assert!(error.to_string().ends_with("did you mean `orders`?"), "{error}");
    for name in ["", "GET /login", "/log", "cart"] {
        assert!(matches!(shop().impact(name), Err(Error::UnknownName { .. })), "{name}");
    }
}

#[test]
fn the_graph_has_both_forms() {
    let graph = router(json!([
        {"name": "a", "providesTo": ["b"], "emits": ["x.y", "z"]},
        {"name": "b", "consumes": ["x.y"], "emits": ["z", "unheard"]},
        {"name": "end", "consumes": ["z"]},
    ]))
    .graph();
    assert_eq!(
        graph.to_mermaid(),
        "flowchart LR\n  n0[\"a\"]\n  n1[\"b\"]\n  n2[\"end\"]\n  n0 --> n1\n  n0 -.->|\"x.y\"| n1\n  \
         n5([\"z\"])\n  n0 -.-> n5\n  n1 -.-> n5\n  n5 -.-> n2\n"
    );
    assert!(graph.to_dot().contains("  n0 -> n1;\n  n0 -> n1 [style=dashed, label=\"x.y\"];\n"));
}

#[test]
fn a_name_cannot_become_a_diagram_statement() {
    let graph = router(json!([{"name": "a\"]\nclick n0 <b>\\"}])).graph();
    assert_eq!(graph.to_mermaid(), "flowchart LR\n  n0[\"a#34;#93; click n0 #60;b#62;#92;\"]\n");
    assert!(graph.to_dot().contains("n0 [label=\"a&#34;&#93; click n0 &#60;b&#62;&#92;\"];"));
}

#[test]
fn check_finds_each_kind_of_problem() {
    let files = workspace(json!([
        {"name": "a", "owns": ["Clay"], "dependsOn": ["gone"], "consumes": ["never.sent"]},
        {"name": "b", "owns": ["clay"]},
        {"name": "c", "path": "./deep/c"},
        {"name": "d", "owns": ["kiln"]},
    ]));
    for path in ["a/x", "b/x", "deep/c/x", "new/x", ".hidden/x", "old-1/x"] {
        files.insert(path, "");
    }
    files.insert(".repo-orchestrator/config.json", r#"{"discovery": {"exclude": ["old-*"]}}"#);
    files.insert(".repo-orchestrator/profiles.terms", "");
    let report = load(&files).check(now()).unwrap();
    let expected = [
        ("dangling-reference", "`gone`"),
        ("unemitted-event", "`never.sent`"),
        ("shared-keyword", "a, b"),
        ("empty-owns", "`c`"),
        ("unregistered-folder", "`new`"),
        ("missing-folder", "`d`"),
        ("damaged", "empty"),
    ];
    assert_eq!(report.findings.len(), expected.len(), "{report}");
    for (finding, (code, text)) in report.findings.iter().zip(expected) {
        assert!(finding.code == code && finding.message.contains(text), "{finding:?}");
    }
}

/// A shop whose collector scrapes `till`, and hears from everything.
fn observed() -> ownership_router::Router {
    let repo = |name: &str, needs: &[&str]| json!({"name": name, "dependsOn": needs});
    let mut repos = vec![
        repo("cart", &["collector"]),
        repo("collector", &["cart"]),
        repo("till", &["cart", "collector"]),
        repo("shop", &["till", "collector"]),
        repo("proxy", &["shop", "collector"]),
    ];
    repos.extend(["ads", "mail", "quote"].map(|name| repo(name, &["collector"])));
    router(repos.into())
}

#[test]
fn the_text_of_an_impact_folds_what_only_a_hub_leads_to() {
    let impact = observed().impact("cart").unwrap();
    let expected = "A change to `cart` can reach:\n  collector: cart -> collector\n  till: cart -> till\n  \
        shop: cart -> till -> shop\n  proxy: cart -> till -> shop -> proxy\n  \
        and 3 more only through collector, which nearly every repo uses\n";
    assert_eq!(impact.to_string(), expected);
    assert_eq!(impact.affected().map(|one| one.depth).collect::<Vec<_>>(), [1, 1, 2, 2, 2, 2, 2]);
    assert_eq!(json!(impact)["affected"].as_array().unwrap().len(), 7);
    assert_eq!(observed().impact("collector").unwrap().to_string().lines().count(), 8);
}

#[test]
fn an_impact_can_be_limited_in_depth() {
    let within = |depth| observed().impact("cart").unwrap().within(depth);
    assert_eq!(within(1).affected().map(|one| one.name).collect::<Vec<_>>(), ["collector", "till"]);
    assert!(within(1).to_string().ends_with("cart -> till\n  and 5 more beyond depth 1\n"));
    assert!(within(2).to_string().contains("-> shop\n  and 4 more only through collector"));
}
