//! Who depends on whom.

use super::{files, repo, scan};

/// Holds that `till` needs `kiln`, and that no other repo needs any.
#[track_caller]
fn check(given: &[(&str, &str)]) {
    let scan =
        scan(&files(given).with("kiln/.keep", "").with("till/.keep", "").with("web/.keep", ""));
    let links = scan
        .repos()
        .iter()
        .map(|s| (&*s.repo.name, s.repo.depends_on.join(" "), s.repo.provides_to.join(" ")));
    let linked: Vec<_> =
        links.filter(|(_, needs, serves)| needs.len() + serves.len() > 0).collect();
    assert_eq!(
        linked,
        [("kiln", "".into(), "till".into()), ("till", "kiln".into(), "".into())],
        "{given:?}"
    );
}

#[test]
fn by_package_name_or_path() {
    let pom = |name: &str, rest: &str| {
        format!(
            "<project><parent><groupId>shop</groupId></parent><artifactId>{name}</artifactId>{rest}</project>"
        )
    };
    let needs = "<dependencies><dependency><groupId>${project.groupId}</groupId><artifactId>fire</artifactId></dependency></dependencies>";
    check(&[("kiln/pom.xml", &pom("fire", "")), ("till/pom.xml", &pom("till", needs))]);
    check(&[
        ("kiln/package.json", r#"{"name": "@shop/fire"}"#),
        ("till/package.json", r#"{"dependencies": {"@shop/fire": "1", "web": "1"}}"#),
    ]);
    check(&[
        ("kiln/pyproject.toml", "project.name = 'Shop_Fire'"),
        ("till/requirements.txt", "shop-fire>=1"),
    ]);
    check(&[("till/Cargo.toml", "[dependencies]\nfire = { path = '../kiln/client' }")]);
    check(&[("till/build.gradle", "implementation project(':kiln')")]);
    check(&[(
        "till/T.csproj",
        r#"<Project><ItemGroup><ProjectReference Include="..\kiln\K.csproj"/></ItemGroup></Project>"#,
    )]);
    check(&[
        ("kiln/go.mod", "module example.org/fire"),
        ("till/go.mod", "module t\nrequire example.org/fire v1"),
    ]);
    check(&[
        ("go.mod", "module example.org/shop"),
        ("kiln/main.go", ""),
        ("till/main.go", ""),
        ("till/a.go", "import (\n\"example.org/shop/kiln/api\"\n)"),
    ]);
}

#[test]
fn by_host() {
    check(&[(
        "till/a.js",
        "fetch('http://kiln:8080/a'); fetch('https://web.example.org'); 'see http://web'",
    )]);
    check(&[("till/a.py", "os.environ['KILN_SERVICE_ADDR']; os.environ['WEB_URL']")]);
    check(&[(
        "till/config.yaml",
        "a: http://kiln.shop.svc.cluster.local\n# b: http://web\norigin: http://web",
    )]);
    check(&[
        ("till/A.java", r#"@FeignClient(name = "oven") interface A {}"#),
        ("kiln/bootstrap.yml", "spring.application.name: oven"),
    ]);
    check(&[(
        "compose.yaml",
        "services:\n  oven: {build: ./kiln}\n  pos: {image: shop/till:1, depends_on: [oven, db]}",
    )]);
    let pod = "{containers: [{env: [{name: OVEN_HOST, value: kiln}]}]}";
    check(&[(
        "web/till.yaml",
        &format!("metadata: {{name: till}}\nspec: {{template: {{spec: {pod}}}}}"),
    )]);
}

#[test]
fn by_event_and_catalog_api() {
    check(&[
        ("kiln/a.js", "bus.publish('pot.fired', p)"),
        ("till/a.js", "bus.subscribe('pot.fired', f)"),
    ]);
    check(&[
        ("kiln/catalog-info.yaml", "kind: Component\nspec: {providesApis: [firing]}"),
        (
            "till/catalog-info.yaml",
            "kind: Component\nspec: {consumesApis: ['api:default/firing'], dependsOn: ['resource:db']}",
        ),
    ]);
    check(&[(
        "catalog-info.yaml",
        "kind: Component\nmetadata: {name: till}\nspec: {dependsOn: [kiln]}",
    )]);
}

#[test]
fn catalog_dependencies_are_kept_in_either_form_even_if_they_are_not_here() {
    let catalog = "kind: Component\nspec:\n  dependsOn: [ledger, component:default/mail]";
    let scan = scan(&files(&[("till/catalog-info.yaml", catalog), ("mail/.keep", "")]));
    assert_eq!(repo(&scan, "till").depends_on, ["ledger", "mail"]);
}

#[test]
fn a_grpc_service_belongs_to_its_implementer_not_to_each_copy_of_its_definition() {
    let proto = "service Oven { rpc Fire(A) returns (B); }";
    for (extension, server, client) in [
        ("go", "pb.RegisterOvenServer(s, o)", "pb.NewOvenClient(conn)"),
        ("py", "pb2_grpc.add_OvenServicer_to_server(o, s)", "pb2_grpc.OvenStub(channel)"),
        ("java", "class O extends OvenGrpc.OvenImplBase {}", "OvenGrpc.newBlockingStub(c)"),
        ("cs", "using Grpc; class O : Oven.OvenBase {}", "using Grpc; new Oven.OvenClient(c)"),
        ("rs", "tonic::add(OvenServer::new(o))", "pb::OvenClient::connect(a)"),
        (
            "js",
            "s.addService(proto.Oven.service, o)",
            "new proto.Oven(a, grpc.credentials.createInsecure())",
        ),
    ] {
        let (kiln, till) = (format!("kiln/a.{extension}"), format!("till/a.{extension}"));
        let given =
            [("till/a.proto", proto), ("web/a.proto", proto), (&kiln, server), (&till, client)];
        check(&given);
        let scan = scan(&files(&given));
        let endpoints: Vec<_> = scan.repos().iter().map(|s| s.repo.endpoints.join(" ")).collect();
        assert_eq!(endpoints, ["POST /Oven/Fire", "", ""]);
    }
    let config = (".repo-orchestrator/config.json", r#"{"discovery": {"root": "src"}}"#);
    let beside = files(&[
        config,
        ("protos/a.proto", proto),
        ("src/kiln/a.go", "pb.RegisterOvenServer(s, o)"),
    ]);
    assert_eq!(repo(&scan(&beside), "kiln").endpoints, ["POST /Oven/Fire"]);
}

#[test]
fn a_catalog_entity_can_name_its_dependents() {
    let catalog = "kind: Component\nmetadata: {name: kiln}\n\
        spec: {dependencyOf: ['component:default/till', 'resource:yard', gone]}";
    let scan = scan(&files(&[("kiln/catalog-info.yaml", catalog), ("till/a", ""), ("yard/a", "")]));
    assert_eq!(repo(&scan, "till").depends_on, ["kiln"]);
    assert_eq!(repo(&scan, "kiln").provides_to, ["till"]);
}

#[test]
fn a_location_is_followed_inside_the_workspace() {
    let component =
        |name, spec| format!("kind: Component\nmetadata: {{name: {name}}}\nspec: {spec}");
    let scan = scan(&files(&[
        (
            "catalog-info.yaml",
            "kind: Location\nspec: {targets: [./.catalog/*.yaml, ./yard/c.yaml, ../x.yaml]}",
        ),
        (".catalog/till.yaml", &component("till", "{owner: shop, dependsOn: [oven]}")),
        (".catalog/loop.yaml", "kind: Location\nspec: {target: ../catalog-info.yaml}"),
        ("yard/c.yaml", &component("garden", "{owner: gardeners}")),
        (
            "kiln/catalog-info.yaml",
            "kind: Location\nspec: {targets: [meta/c.yml, 'https://shop.example/c.yaml', no.yaml]}",
        ),
        ("kiln/meta/c.yml", &component("oven", "{owner: pots}")),
        ("till/a", ""),
        ("wheel/a", ""),
    ]));
    let teams =
        ["kiln", "till", "yard", "wheel"].map(|name| repo(&scan, name).owner.team.as_deref());
    assert_eq!(teams, [Some("pots"), Some("shop"), Some("gardeners"), None]);
    assert_eq!(repo(&scan, "till").depends_on, ["kiln"]);
    let expected =
        [("missing-target", "kiln/catalog-info.yaml"), ("outside-root", "catalog-info.yaml")];
    assert_eq!(super::warned(&scan), expected);
}
