use ownership_router::{Options, QuestionKind, Router, Scoring, Synonyms, Verdict};
use serde_json::{Value, json};

use crate::support::{load, names, router, workspace};

/// The score of a lone repo called `zed` with these fields.
#[track_caller]
fn check(mut fields: Value, text: &str, expected: f64) {
    fields["name"] = fields.get("name").cloned().unwrap_or(json!("zed"));
    let routing = router(json!([fields])).route(text, Scoring::Points).unwrap();
    assert_eq!(
        routing.candidates.first().map_or(0.0, |first| first.score),
        expected,
        "{routing:#?}"
    );
}

#[test]
fn each_kind_of_evidence_has_its_points() {
    check(json!({}), "ask zed", 5.0);
    check(json!({"endpoints": ["POST /fire"]}), "/fire", 4.0);
    check(json!({"errorContracts": {"codes": ["418 too hot"]}}), "a 418", 4.0);
    check(json!({"errorContracts": {"codes": ["418 too hot"]}}), "too hot", 0.0);
    check(json!({"owns": ["kiln"]}), "the Kiln", 3.0);
    check(json!({"emits": ["pot.fired"]}), "`pot.fired`?", 3.0);
    check(json!({"consumes": ["pot.fired"]}), "pot.fired.", 3.0);
    for key in ["requires", "issues", "scopes"] {
        check(json!({"authContracts": {key: ["sub (user id)"]}}), "the sub", 3.0);
    }
    check(json!({"authContracts": {"issues": ["sub (user id)"]}}), "user id", 0.0);
    check(json!({"authContracts": {"scopes": ["read:pots"]}}), "needs read:pots", 3.0);
    check(json!({"owner": {"team": "Glaze Crew"}}), "ask the glaze crew", 2.0);
    check(json!({"owner": {"team": "@kiln-team, @clay"}}), "ask @kiln-team", 2.0);
    check(json!({"configContracts": {"envVars": ["KILN_URL (shared)"]}}), "KILN_URL unset", 2.0);
    check(json!({"languages": ["C++"]}), "in c++", 1.0);
    check(json!({"frameworks": ["Spring Boot"]}), "spring boot", 1.0);
}

#[test]
fn a_name_counts_only_verbatim() {
    check(json!({"name": "kiln-api"}), "is Kiln-API down?", 5.0);
    check(json!({"name": "kiln-api"}), "kiln api", 0.0);
    check(json!({"name": "kiln"}), "kiln-api and kilns", 0.0);
    check(json!({"name": "auth"}), "login", 0.0);
}

#[test]
fn a_path_matches_by_whole_segments() {
    for (endpoint, path, expected) in [
        ("GET /payroll", "/pay", 0.0),
        ("GET /pots/:id/glaze", "/pots", 4.0),
        ("GET /pots/:id/glaze", "/pots/7/glaze", 4.0),
        ("GET /pots/{id}", "DELETE /pots/:pot", 4.0),
        ("GET /pots/mine", "/pots/{id}", 4.0),
        ("GET /pots", "/pots/7", 0.0),
        ("GET /pots", "pots", 0.0),
        ("GET /pots", "https://shop.example/pots?page=2", 4.0),
        ("/pots (public)", "(/Pots/)", 4.0),
        ("GET /", "this / that", 0.0),
    ] {
        check(json!({"endpoints": [endpoint]}), path, expected);
    }
}

#[test]
fn a_partial_match_needs_four_characters() {
    check(json!({"owns": ["glazes"]}), "glaze", 1.0);
    check(json!({"owns": ["glaze"]}), "underglaze", 1.0);
    check(json!({"owns": ["pots"]}), "pot", 0.0);
    check(json!({"owns": ["pot"]}), "pots", 0.0);
    check(json!({"owns": ["печи"]}), "печ", 0.0);
    check(json!({"owns": ["wood firing"]}), "firing", 1.0);
}

#[test]
fn a_term_scores_once_for_each_kind() {
    check(json!({"owns": ["kiln"]}), "kiln kiln KILN", 3.0);
    check(json!({"owns": ["kiln", "kilns"]}), "kiln", 3.0);
    check(json!({"owns": ["kilns", "kilnware"]}), "kiln", 1.0);
    check(json!({"owns": ["wood firing"]}), "wood-firing", 3.0);
    check(json!({"emits": ["pot.fired"], "consumes": ["pot.fired"]}), "pot.fired", 3.0);
    check(json!({"endpoints": ["GET /pots", "POST /pots"]}), "GET /pots, POST /pots", 4.0);
    check(json!({"name": "kiln", "owns": ["kiln"], "frameworks": ["Kiln"]}), "kiln", 9.0);
}

#[test]
fn stop_words_are_not_terms() {
    check(json!({"owns": ["which", "across"]}), "which goes across", 0.0);
    check(json!({"owns": ["somewhere", "reports"]}), "where is the repo", 0.0);
    check(json!({"owns": ["sign in"]}), "cannot sign in", 3.0);
    check(json!({"owns": ["温度"]}), "窯の温度は", 3.0);
}

#[test]
fn the_sum_is_divided_by_one_less_than_the_keywords() {
    check(json!({"owns": ["kiln", "a1"]}), "zed kiln", 8.0);
    check(json!({"owns": ["kiln", "a1", "a2"]}), "zed kiln", 4.0);
    check(json!({"owns": ["kiln", "a1", "a2", "a3", "a4", "a5"]}), "kiln", 0.6);
    let files = workspace(json!([{"name": "zed", "owns": ["kiln", "a1", "a2"]}]));
    let router = Router::load(files, &Options::new().divide_only_owns(true)).unwrap();
    assert_eq!(router.route("zed kiln", Scoring::Points).unwrap().candidates[0].score, 6.5);
}

#[test]
fn keywords_past_a_hundred_are_ignored() {
    let owns: Vec<_> = (0..150).map(|n| format!("k{n}")).collect();
    check(json!({"owns": owns}), "k99", 3.0 / 99.0);
    check(json!({"owns": owns}), "k100", 0.0);
    assert_eq!(router(json!([{"name": "a", "owns": owns}])).warnings()[0].code, "too-many-items");
}

#[test]
fn every_row_of_the_tables_expands() {
    let rows = "auth: authentication authorization; authn: authentication; authz: authorization; \
        jwt: token auth; rbac: roles permissions authorization; acl: permissions access; \
        sso: authentication identity; idp: authentication identity; mfa: authentication security; \
        2fa: authentication security; api: endpoint service; cdn: cache static assets; \
        db: database persistence; pg: postgres database; k8s: kubernetes infra deploy; \
        ci: build pipeline; cd: deploy pipeline; sla: availability latency; ux: frontend ui; \
        ui: frontend; fe: frontend; BE: backend; ws: websocket; grpc: rpc service; \
        login: auth authentication session; signup: registration users identity; \
        logout: session auth token; forgot password: auth email reset; 401: auth token jwt; \
        403: authorization rbac permissions; 404: routing endpoint; 500: error stability; \
        crash: error stability; token: jwt auth session; checkout: payments cart orders; \
        invoice: billing payments finance; email: notifications messaging; \
        push notification: notifications messaging; webhook: events integration; \
        rate limit: throttling quota; slow: latency performance; \
        memory: infrastructure performance; deploy: infra ci cd";
    assert_eq!(Synonyms::built_in().iter().count(), rows.split("; ").count());
    for (term, adds) in rows.split("; ").filter_map(|row| row.split_once(": ")) {
        for added in adds.split(' ') {
            let router = router(json!([{"name": "zed", "owns": [added]}]));
            let evidence = &router.route(term, Scoring::Points).unwrap().candidates[0].evidence[0];
            assert_eq!((&*evidence.term, evidence.points), (added, 3.0));
            assert_eq!(evidence.via, Some(term.to_lowercase()));
        }
    }
}

#[test]
fn expansion_is_one_round_and_be_needs_capitals() {
    check(json!({"owns": ["pipeline"]}), "deploy", 0.0);
    check(json!({"owns": ["session"]}), "login session token", 3.0);
    check(json!({"owns": ["backend"]}), "the BE is down", 3.0);
    check(json!({"owns": ["backend"]}), "Be quick, it may be down", 0.0);
}

#[test]
fn users_extend_or_replace_the_tables() {
    let files =
        workspace(json!([{"name": "a", "owns": ["kiln"]}, {"name": "b", "owns": ["session"]}]));
    let found =
        |router: Router| names(&router.route("oven login", Scoring::Points).unwrap()).join(" ");
    let in_code = |table: Synonyms| {
        Router::load(files.clone(), &Options::new().synonyms(table.with("Oven", ["kiln"]))).unwrap()
    };
    assert_eq!(found(in_code(Synonyms::built_in())), "a b");
    assert_eq!(found(in_code(Synonyms::empty())), "a");
    for (file, expected) in [
        (r#"{"version": 1, "synonyms": {"oven": ["kiln"]}}"#, "a b"),
        (r#"{"acronyms": {"oven": "stove, kiln"}, "replace": true}"#, "a"),
        (r#"{"oven": ["kiln"]}"#, "a b"),
    ] {
        files.insert(".repo-orchestrator/synonyms.json", file);
        assert_eq!(found(load(&files)), expected);
    }
}

#[test]
fn ties_go_to_the_rarer_keyword_then_the_name_and_five_are_kept() {
    let mut repos: Vec<_> =
        "gfedcb".chars().map(|name| json!({"name": name, "owns": ["clay"]})).collect();
    repos.push(json!({"name": "z", "owns": ["kiln"]}));
    repos.push(json!({"name": "aa", "emits": ["kiln"]}));
    let routing = router(json!(repos)).route("clay kiln", Scoring::Points).unwrap();
    assert_eq!(names(&routing), ["z", "b", "c", "d", "e"]);
}

#[test]
fn a_lead_under_two_is_ambiguous_and_no_candidate_is_none() {
    let router = router(json!([
        {"name": "kilns", "owns": ["heat"]},
        {"name": "glazes", "owns": ["shine"], "endpoints": ["/mix"], "languages": ["Zig"]},
    ]));
    let verdict = |text| router.route(text, Scoring::Points).unwrap().verdict;
    assert_eq!(verdict("kilns shine"), Verdict::Owner);
    assert_eq!(verdict("kilns /mix"), Verdict::Ambiguous);
    assert_eq!(verdict("heat shine"), Verdict::Ambiguous);
    assert_eq!(verdict("zig"), Verdict::Owner);
    assert_eq!(verdict("weather"), Verdict::None);
    assert_eq!(verdict(""), Verdict::None);
}

#[test]
fn questions_are_classified() {
    use QuestionKind::{CrossRepo, SingleRepo, WhichRepo};
    let router =
        router(json!([{"name": "kilns", "owns": ["heat"]}, {"name": "glazes", "owns": ["shine"]}]));
    for (text, kind) in [
        ("how does kilns start?", SingleRepo),
        ("the heat is uneven", SingleRepo),
        ("pipes break under heat", SingleRepo),
        ("Which repo owns heat?", WhichRepo),
        ("where does heat live?", WhichRepo),
        ("who handles kilns?", WhichRepo),
        ("heat or shine", WhichRepo),
        ("does kilns call glazes?", CrossRepo),
        ("what depends on kilns?", CrossRepo),
        ("how is heat shared between services?", CrossRepo),
        ("what would break if heat went away?", CrossRepo),
    ] {
        assert_eq!(router.route(text, Scoring::Points).unwrap().kind, kind, "{text}");
    }
}
