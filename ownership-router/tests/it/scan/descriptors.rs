//! Manifests, API definitions and the catalog, and what source says besides routes.

use super::{check_endpoints, files, only_repo, repo, scan};

#[test]
fn openapi_2_and_3_with_their_base_paths() {
    let two = r#"{"swagger": "2.0", "basePath": "/v1", "paths": {"/pots": {"parameters": [], "get": {}}}}"#;
    let three = "openapi: 3.1.0\nservers:\n  - url: https://{host}/{v}\n    variables: {v: {default: v2}}\n\
        paths:\n  /pots/{id}: {put: {}, x-note: 1}\n  /glazes: {$ref: 'paths/all.yaml#/glazes'}";
    check_endpoints(
        &[
            ("settings.json", two),
            ("api/shop.yaml", three),
            ("api/paths/all.yaml", "glazes: {post: {}}"),
            ("clients/openapi.yaml", "openapi: 3.0.0\npaths: {/theirs: {get: {}}}"),
            ("app.js", "app.put('/v2/pots/:potId', h)"),
        ],
        "GET /v1/pots, POST /v2/glazes, PUT /v2/pots/{potId}",
    );
}

#[test]
fn asyncapi_2_speaks_for_the_client_and_3_for_the_application() {
    let two =
        "asyncapi: 2.6.0\nchannels:\n  pot.fired: {subscribe: {}}\n  pot.thrown: {publish: {}}";
    let three = "asyncapi: 3.0.0\nchannels: {a: {address: pot.glazed}, pot/sold: {}}\noperations:\n  \
        x: {action: send, channel: {$ref: '#/channels/a'}}\n  \
        y: {action: receive, channel: {$ref: '#/channels/pot~1sold'}}";
    let repo = only_repo(&[("asyncapi.yaml", two), ("events.yml", three)]);
    assert_eq!(repo.emits, ["pot.fired", "pot.glazed"]);
    assert_eq!(repo.consumes, ["pot.thrown", "pot/sold"]);
}

#[test]
fn proto_methods_and_their_http_bindings() {
    let proto = r#"syntax = "proto3"; package shop.v1; // service Old { rpc No(A) returns (B); }
        service Kiln { rpc Fire(A) returns (stream B) { option (google.api.http) = { post: "/v1/{name=kilns/*}/fire" }; } }"#;
    let health = "package grpc.health.v1; service Health { rpc Check(A) returns (B); }";
    check_endpoints(
        &[("kiln.proto", proto), ("health.proto", health)],
        "POST /shop.v1.Kiln/Fire, POST /v1/{name}/fire",
    );
}

#[test]
fn manifests_give_the_language_and_frameworks() {
    let pom = "<project><dependencies><dependency><groupId>io.quarkus</groupId>\
        <artifactId>rest</artifactId></dependency></dependencies></project>";
    for (name, text, expected) in [
        ("package.json", r#"{"dependencies": {"express": "4"}}"#, "JavaScript Express"),
        (
            "package.json",
            r#"{"devDependencies": {"typescript": "5", "koa": "2"}}"#,
            "TypeScript Koa",
        ),
        ("Cargo.toml", "[dependencies]\nweb = { package = 'axum' }", "Rust Axum"),
        (
            "go.mod",
            "module a\nrequire (\n github.com/go-chi/chi/v5 v5.0.0\n gorm.io/gorm v1 // indirect\n)",
            "Go chi",
        ),
        ("pyproject.toml", "[project]\ndependencies = ['FastAPI[all]>=1']", "Python FastAPI"),
        ("pyproject.toml", "[tool.poetry.dependencies]\nflask = '3'", "Python Flask"),
        ("requirements.txt", "# flask\nDjango==5", "Python Django"),
        ("pom.xml", pom, "Java Quarkus"),
        ("build.gradle", "implementation 'org.springframework.boot:starter:3'", "Java Spring Boot"),
        ("Kiln.csproj", r#"<Project Sdk="Microsoft.NET.Sdk.Web"/>"#, "C# ASP.NET Core"),
        ("Gemfile", "gem 'rails'", "Ruby Rails"),
        ("composer.json", r#"{"require": {"slim/slim": "4"}}"#, "PHP Slim"),
        ("mix.exs", "[{:phoenix, \"1\"}]", "Elixir Phoenix"),
    ] {
        let repo = only_repo(&[(name, text)]);
        assert_eq!([repo.languages, repo.frameworks].concat().join(" "), expected);
    }
}

#[test]
fn a_malformed_descriptor_costs_a_warning_and_nothing_else() {
    let aliases = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
    let aliases = format!("openapi: 3.0.0\na0: &a0 x\n{}", aliases.collect::<String>());
    for (name, text) in [
        ("package.json", "{\"name\": "),
        ("package.json", ""),
        ("package.json", "[1]"),
        ("Cargo.toml", "[package"),
        ("Cargo.toml", &format!("a = {}", "[".repeat(100_000))),
        ("go.mod", "module a\nrequire (\n"),
        ("pom.xml", "<project><a></project>"),
        ("pom.xml", &"<a>".repeat(100_000)),
        ("openapi.yaml", "paths: [\n"),
        ("openapi.yaml", "just words"),
        ("openapi.yaml", "openapi: 3.0.0\npaths: [a]"),
        ("openapi.yaml", "openapi: 3.0.0\npaths: {/a: {$ref: ../../../outside.yaml}}"),
        ("openapi.yaml", &aliases),
        ("asyncapi.json", &"[".repeat(100_000)),
        ("a.proto", "service A {"),
        ("catalog-info.yaml", "a: b: c"),
        ("catalog-info.yaml", "kind: Componnet"),
        ("compose.yaml", "\0\0\0\0\0\0"),
        ("CODEOWNERS", "<<<<<<< a\n=======\n>>>>>>> b"),
    ] {
        let path = format!("kiln/{name}");
        let scan = scan(&files(&[(&path, text), ("kiln/app.js", "app.get('/up', h)")]));
        let warnings: Vec<_> = scan.warnings().iter().map(|warning| &warning.path).collect();
        assert_eq!(warnings, [&path], "{text:.40}");
        assert_eq!(repo(&scan, "kiln").endpoints, ["GET /up"]);
    }
}

#[test]
fn the_team_is_the_catalog_owner_or_else_the_code_owners() {
    let component =
        |owner| format!("kind: Component\nspec: {{owner: '{owner}'}}\n---\nkind: API\n---\n");
    let scan = scan(&files(&[
        ("CODEOWNERS", "* @all\n/c/ @a @b\n*.md @docs"),
        ("a/catalog-info.yaml", &component("pots")),
        ("b/catalog-info.yml", &component("group:default/pots")),
        ("c/catalog-info.yaml", "kind: Component"),
        ("d/.github/CODEOWNERS", "* @d"),
        ("e/README.md", ""),
    ]));
    let teams = scan.repos().iter().map(|scanned| scanned.repo.owner.team.as_deref().unwrap());
    assert_eq!(teams.collect::<Vec<_>>(), ["pots", "pots", "@a, @b", "@d", "@all"]);
}

#[test]
fn events_by_name_constant_and_type() {
    let javascript = "const FIRED = 'pot.fired'; bus.publish(FIRED, pot); producer.send({ topic: 'pots', messages });
        consumer.subscribe({ topics: ['clay.mixed', 'clay.dried'] }); channel.publish('shop', 'pot.sold', body);
        stream.emit('error', e); res.send('a.b'); form.subscribe(next); socket.on('a.c', f)";
    let repo = only_repo(&[
        ("a.js", javascript),
        (
            "b.py",
            "key = os.getenv('key', 'pot.packed')\nchannel.basic_publish(exchange='shop', routing_key=key, body=b)",
        ),
        ("C.java", r#"class C { @KafkaListener(topics = "${topic:cone.bent}") void a() {} }"#),
        (
            "D.cs",
            "class D : IConsumer<PotThrown> { IConsumer<string, byte[]> c; void A<T>() { bus.Publish(new PotGlazed()); bus.Publish<T>(t); } }",
        ),
    ]);
    assert_eq!(repo.emits, ["PotGlazed", "pot.fired", "pot.packed", "pot.sold", "pots"]);
    assert_eq!(repo.consumes, ["PotThrown", "clay.dried", "clay.mixed", "cone.bent"]);
}

#[test]
fn environment_variables_without_the_commonplace_ones_or_any_value() {
    let repo = only_repo(&[
        (
            "a.js",
            "const { A_ONE } = process.env; f(process.env.A_TWO, process.env.PORT, 'NOT_ONE')",
        ),
        ("b.py", "os.environ.get('B_ONE', 'DEFAULT'); os.environ['B_TWO']"),
        ("c.go", "type C struct { A string `env:\"C_ONE\"` }\nvar a = os.Getenv(\"C_TWO\")"),
        ("d.rs", "fn d() { std::env::var(\"D_ONE\"); }"),
        ("application.properties", "a=${E_ONE:x}"),
        (".env.example", "F_ONE=\n# F_OLD=1"),
        (".env", "SECRET_ONE=1"),
    ]);
    let expected =
        ["A_ONE", "A_TWO", "B_ONE", "B_TWO", "C_ONE", "C_TWO", "D_ONE", "E_ONE", "F_ONE"];
    assert_eq!(repo.config_contracts.env_vars, expected);
}

#[test]
fn keywords_are_the_name_and_what_sets_a_repo_apart() {
    let scan = scan(&files(&[
        (
            "kiln-service/README.md",
            "# Kiln\n\nThe service that schedules firings for the till.\n\n## Firings",
        ),
        (
            "till/package.json",
            r#"{"description": "The service for refunds", "keywords": ["receipts"]}"#,
        ),
        ("api/.keep", ""),
    ]));
    assert_eq!(repo(&scan, "kiln-service").owns, ["kiln", "firings", "schedules"]);
    assert_eq!(repo(&scan, "till").owns, ["till", "receipts", "refunds"]);
    assert_eq!(repo(&scan, "api").owns, ["api"]);
}
