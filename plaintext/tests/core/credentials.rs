//! Every fake credential here is put together at run time, so that no scanner takes it for real.

use orienteer_plaintext::credentials::{MARK, contains, find, is_folded_key, redact, report};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const HEX: &str = "0123456789abcdef";
const UUID: &str = "123e4567-e89b-42d3-a456-426614174000";

fn random(alphabet: &str, length: usize, mut seed: u64) -> String {
    let mut next = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(alphabet.as_bytes()[(seed >> 33) as usize % alphabet.len()])
    };
    (0..length).map(|_| next()).collect()
}

/// Holds that in each template exactly the `§` is redacted, when `secret` stands there.
#[track_caller]
fn check(secret: &str, templates: &[&str]) {
    let wrong = templates.iter().filter_map(|template| {
        let redacted = redact(&template.replace('§', secret)).into_owned();
        (redacted != template.replace('§', MARK) || contains(&redacted)).then_some(redacted)
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0], "{secret}");
}

#[test]
fn a_key_is_known_by_its_shape_wherever_it_stands() {
    let jwt = ["eyJ", &random(BASE62, 17, 1), ".eyJ", &random(BASE62, 30, 2), ".", "c2ln"].concat();
    for key in [
        ["sk", "live", &random(HEX, 24, 1)].join("_"),
        ["sk", "live", &random(HEX, 24, 1)].join("\\_"),
        ["ghp", &random(BASE62, 36, 2)].join("_"),
        ["sk", "ant", "api03", &random(BASE62, 40, 3)].join("-"),
        ["xoxb", "1234567890", &random(HEX, 24, 4)].join("-"),
        ["AK", "IA", &random(&BASE62[..26], 16, 5)].concat(),
        random(BASE62, 40, 6),
        jwt,
    ] {
        check(&key, &["§", "Use §.", "`§`", "POST /hooks/§/events", "(é§é)", "\"§\","]);
    }
}

#[test]
fn anything_assigned_to_the_name_of_a_secret_is_one() {
    let templates = [
        "export TOKEN=§",
        "DB_PASSWORD=§ ./run",
        "PGPASSWORD='§' psql",
        "DB_PASS=§",
        "client_secret = \"§\"",
        r#"{"apiKey": "§", "user": "ann"}"#,
        r#""{\"password\": \"§\"}""#,
        "db:\n  password: §\n  port: 5432",
        "spring.datasource.password=§",
        "<password>§</password>",
        "Server=db;Pwd=§;Port=1",
        "https://shop.example/cb?access_token=§&state=1",
        "postgres://admin:§@db:5432/shop",
        "redis://:§@cache",
        "root:§@tcp(db:3306)/shop",
        "curl -u ann:§ https://shop.example",
        "ENV API_TOKEN §",
        "The password is `§`.",
    ];
    for secret in ["swordfish", "blue-Mug7", "p@ss!w0rd", UUID, &random(HEX, 40, 1)] {
        check(secret, &templates);
    }
    check("blue-Mug7", &["The password is §.", "**API key:** § (staging)", "run --token § now"]);
    check("blue-Mug7", &["| `DB_PASSWORD` | § |", "Authorization: Bearer §"]);
    check("two words", &["PASSWORD=\"§\""]);
    for secret in [UUID, &random(HEX, 32, 2)] {
        check(secret, &["STRIPE_KEY=§", "GET /hooks/token/§/x", "?key=§", "Bearer §"]);
        check(secret, &["TOKEN_PROD: §", "curl -H 'X-Api-Key: §'", "setenv(\"TOKEN\", \"§\")"]);
    }
    check(&random(HEX, 900, 3), &["TOKEN=§ next"]);
    check(&random(HEX, 32, 3), &["https://§@errors.example/1"]);
    check("T01/B02/abcdefghijklmnop", &[&["https://hooks.slack", ".com/services/§"].concat()]);
}

#[test]
fn a_password_in_a_statement_command_or_label_is_found() {
    let templates = [
        "CREATE USER shop WITH PASSWORD '§';",
        "ALTER ROLE shop WITH LOGIN ENCRYPTED PASSWORD '§' VALID UNTIL 'infinity'",
        "create role shop login password '§';",
        "SET PASSWORD FOR shop = PASSWORD('§');",
        "CREATE USER 'shop'@'%' IDENTIFIED BY '§';",
        "alter user shop\n  identified with caching_sha2_password by '§';",
        "CREATE USER shop IDENTIFIED BY §;",
        "aws configure set aws_secret_access_key §",
        "aws configure set profile.dev.aws_session_token § --region eu-west-1",
        "npm config set //registry.example/:_authToken §",
        "Password for staging: §",
        "- Password (staging): §\n- Host: db",
        "The password for the staging database is `§`.",
        "mysql -u root -p§ shop",
        "Run `mysqldump -h db -p'§' shop`.",
        "mysql -u root \\\n  -p§",
        "sshpass -p § ssh -p 2222 kiln",
        "docker login -u shop -p § registry.example",
        "docker login -p §",
        "redis-cli -a § ping",
        "redis-cli -h cache -a \"§\"",
        "sqlcmd -S db -U sa -P §",
        "STRIPE_KEY=§",
        "<password>\"§\"</password>",
        "jdbc:oracle:thin:shop/§@db:1521:orcl",
        "jdbc:oracle:thin:shop/§@//db:1521/orcl",
        "sqlplus -s shop/§@db",
    ];
    for secret in ["swordfish", "blue-Mug7", "p@ss!w0rd", "48151623"] {
        check(secret, &templates);
    }
    check("blue-Mug7", &["MAPS_KEY=§", "  MAPS_KEY: §", "setx API_TOKEN §", "Token for CI: §"]);
}

#[test]
fn the_same_forms_pass_in_prose_and_with_placeholders() {
    let text = "Each pot is identified by 'serial', and POTS ARE IDENTIFIED BY NUMBER.\n\
        CREATE USER shop WITH PASSWORD '<password>'; CREATE USER a IDENTIFIED BY RANDOM PASSWORD;\n\
        ALTER USER a IDENTIFIED BY '${DB_PASSWORD}'; Sign in with password and code.\n\
        The password 'reset' link expires.\n\
        Put `<token>` in place of `x`, as in \"shop:<password>\" and so on.\n\
        aws configure set aws_secret_access_key $SECRET\n\
        Use aws configure set aws_secret_access_key with your own key, and set API_TOKEN first\n\
        Password for staging: ask the team\nPassword for staging: <from the vault>\n\
        Password for staging: unchanged\nToken for paging: cursor\n\
        The password for staging is rotated monthly.\n\
        mysql -u root -p shop\nmysql -P3306 -p$DB_PASSWORD\nmysql -pPASSWORD\n\
        docker run --name mysql -p3306:3306 mysql\nmysql shop | mkdir -pv out\n\
        sshpass -e ssh -p 2222 kiln\nsshpass -p exposes the password. Avoid sshpass -p entirely.\n\
        docker login -p \"$TOKEN\"\nThe docker login -p flag warns.\ndocker run -p 8080 shop\n\
        redis-cli -a REDIS_PASSWORD ping\n`redis-cli -a` takes it\n\
        STRIPE_KEY=\nSTRIPE_KEY=your-key\nSTRIPE_KEY=sk_test_...\nSORT_KEY=created2\n\
        STORAGE_KEY=cart_v2 JIRA_KEY=SHOP-124 SSH_KEY=id_ed25519 S3_KEY=pots/2026a/a.png\n\
        jdbc:oracle:thin:@db:1521/orcl jdbc:oracle:thin:user/password@db\n\
        jdbc:oracle:thin:shop/${PASSWORD}@db sqlplus / as sysdba";
    let found: Vec<_> = find(text).into_iter().map(|range| &text[range]).collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn code_that_hands_a_secret_on_holds_none() {
    let text = "self.access_token = access_token\nlogin(user=user, password=password)\n\
        const firstToken = node && next;\nleftToken = lastComment;\npassword = stored_password\n\
        let token = String::from_utf8(bytes)?;\nl.token = Token{Line: 1}\nlet secret = unsafe { x };\n\
        $token = $this->tokens->create($user);\n'secret' => $config['secret'],\n\
        const INVALID_TOKEN = Broker::INVALID_TOKEN;\n'password' => 'That password is too short.'";
    let found: Vec<_> = find(text).into_iter().map(|range| &text[range]).collect();
    assert_eq!(found, [""; 0]);
    for secret in ["swordfish", "blueMug", "blue_mug", "Mug7(pot"] {
        check(secret, &["[db]\npassword = §\nport = 1", "PASSWORD=§; run", "Log in (password=§)"]);
    }
}

#[test]
fn types_macros_and_flags_in_source_hold_none() {
    let text = "pub glaze_token: Token![=],\nopen_token: syn::Token![<](span),\n\
        let token: GlazeResponse = next();\npub(crate) secret: Seed25519<32>,\n\
        let mut token = v2_cursor;\ntoken = &mut next;\ntype KILN_TOKEN = *mut Kiln;\n\
        end_token = braced!(body in input);\ncredentials = url_b64encode(raw)\n\
        Regex::new(r\"(?-u:\\bkiln)\")";
    let found: Vec<_> = find(text).into_iter().map(|range| &text[range]).collect();
    assert_eq!(found, [""; 0]);
    check("48151623", &["const PASSWORD = §;", "let password = \"§\";"]);
    check(&random(HEX, 32, 1), &["let token = §"]);
    for secret in ["Mug_7(pot", "Mug7!(pot", "Sup3rSecret"] {
        check(secret, &["PASSWORD=§", "outlet password = §", "curl -u :§ host"]);
    }
}

#[test]
fn a_literal_is_found_past_a_type_a_prefix_or_a_wrapping_call() {
    let templates = [
        r#"const DB_PASSWORD: &str = "§";"#,
        r#"pub static DB_PASSWORD: &'static str = "§";"#,
        r#"const SECRET: &[u8; 11] = b"§";"#,
        r##"let password = r#"§"#;"##,
        r#"let password = String::from("§");"#,
        r#"let password: Option<String> = Some("§".to_owned());"#,
        r#"Login { password: SecretString::new("§".into()) }"#,
        r#"static PASSWORD: Lazy<String> = Lazy::new(|| "§".into());"#,
        r#"API_KEY: str = "§""#,
        "PASSWORD = \\\n    '§'",
        r#"def connect(password:str="§", port=1):"#,
        r#"password: str | None = Field(default="§")"#,
        r#"password = """§""""#,
        "PASSWORD = (\n    '§'\n)",
        "private dbPassword?: string = `§`;",
        "const dbPassword =\r\n  '§';",
        "  clientSecret:\n    '§',",
        "JWT_SECRET: z.string().default('§'),",
        r#"const dbPassword string = "§""#,
        r#"var secret []byte = []byte("§")"#,
        r#"secret := []byte("§")"#,
        r#"#define DB_PASSWORD "§""#,
        "#define DB_PASSWORD \\\n  L\"§\"",
        r#"char db_password[] = "§";"#,
        r#"wchar_t password[MAX + 1] = L"§";"#,
        r#"string password = @"§";"#,
        r#"public string Password { get; private set; } = "§";"#,
        r#"var secret = Encoding.UTF8.GetBytes("§");"#,
        r#"String password = new String("§");"#,
        r#"val password: String? = "§""#,
        r#"let password: Utf8String = "§""#,
        r#"const password: []const u8 = "§";"#,
        r#"Dim password As String = "§""#,
        "DECLARE @password NVARCHAR(50) = N'§';",
    ];
    for secret in ["Zq7llama71x", "swordfish", "p@ss!w0rd", "48151623", &random(HEX, 900, 1)] {
        check(secret, &templates);
    }
    check(r#"Zq7\"llama"#, &[r#"const PASSWORD: &str = "§";"#]);
    check("blue mug on shelf", &[r#"const PASSPHRASE: &str = "§";"#]);
}

#[test]
fn a_default_or_a_second_argument_is_found() {
    let templates = [
        r#"sign(user, process.env.JWT_SECRET || "§")"#,
        "process.env['JWT_SECRET'] ?? '§'",
        "const secret = options.signWith ||\n  '§';",
        r#"os.environ.get("DB_PASSWORD", "§")"#,
        r#"os.getenv("DB_PASSWORD", default="§")"#,
        r#"os.getenv("DB_PASSWORD") or "§""#,
        r#"password = os.getenv("DB", "§")"#,
        r#"env::var("DB_PASSWORD").unwrap_or_else(|_| "§".into())"#,
        r#"System.getenv("DB_PASSWORD") ?: "§""#,
        r#"ENV.fetch("DB_PASSWORD") { "§" }"#,
        "define( 'DB_PASSWORD', '§' );",
        "'password' => env('DB_PASSWORD', '§'),",
        r#"props.setProperty("db.password", "§");"#,
    ];
    for secret in ["Zq7llama71x", "swordfish", "dev-only-secret", "p@ss!w0rd"] {
        check(secret, &templates);
    }
}

#[test]
fn where_a_label_is_as_likely_a_literal_needs_digits() {
    let templates = [
        r#"const API_TOKEN: &str = "§";"#,
        r#"const MAPS_KEY: &str = "§";"#,
        r#"const DB_PASSWORD_PROD: &str = "§";"#,
        "'password' => Hash::make('§'),",
        r#"source.setPassword("§");"#,
        r#"std::string password{"§"};"#,
        "storePassword '§'\n",
        r#"<string name="api_key">§</string>"#,
    ];
    check("Zq7llama71x", &templates);
    check("kXvPqLmZtRwYbNcD", &templates[..1]);
    for text in templates.map(|template| template.replace('§', "opening")) {
        assert_eq!(redact(&text), text);
    }
}

#[test]
fn the_value_of_a_record_that_names_a_secret_is_found() {
    let templates = [
        "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: DB_HOST\n    value: kiln",
        "- name: \"DB_PASSWORD\"\r\n  value: '§'\r\n",
        "- name: DB_HOST\n  value: kiln\n- value: §\n  name: DB_PASSWORD",
        r#"<add key="DbPassword" value="§"/>"#,
        r#"<add value="§" key="Db:Password"/>"#,
        r#"<property name="db.password"><value>§</value></property>"#,
        "<name>db.password</name>\n<value>§</value>",
        r#"{"name": "DB_PASSWORD", "value": "§"}"#,
        r#""{\"name\": \"DB_PASSWORD\", \"value\": \"§\"}""#,
        "{\n  \"Name\": \"/shop/password\",\n  \"Type\": \"Secure\",\n  \"Value\": \"§\"\n}",
        "ParameterKey=DBPassword,ParameterValue=§",
        "put-parameter --name /shop/password --value §",
        "variable \"db_password\" {\n  type = string\n  default = \"§\"\n}",
    ];
    for secret in ["Zq7llama71x", "swordfish", "p@ss!w0rd"] {
        check(secret, &templates);
    }
    check(&random(HEX, 900, 1), &templates[..2]);
    check("Zq7llama71x", &["- name: DB_PASSWORD\n  token: §\n  value: §"]);
    check("Zq7llama71x", &["It has name: DB_PASSWORD value: § in staging."]);
}

#[test]
fn labels_look_ups_and_messages_in_source_pass() {
    for text in [
        r#"const PASSWORD_FIELD: &str = "password";"#,
        r#"const ENV_PASSWORD: &str = "SHOP_DB_PASSWORD";"#,
        r#"const HEADER_API_KEY: &str = "X-Api-Key";"#,
        r#"const PASSWORD: &str = "db.login";"#,
        r#"const BAD_PASSWORD: &str = "Wrong password";"#,
        r#"const CREDENTIALS: &str = "shop2026.json";"#,
        r#"TOKEN: str = "token""#,
        r#"const START_TOKEN: &str = "BeginOfTheNextStatement";"#,
        r#"let token: Kind = Kind::Word("uint64");"#,
        r#"token: Token = parse("Zq7llama71x")"#,
        r#"secret = os.getenv("SECRET")"#,
        r#"secret = os.getenv("S3_SECRET", "")"#,
        r#"secret = client.get_secret("shop2026")"#,
        r#"password = raw.decode("latin1")"#,
        r#"password = prompt("Again:")"#,
        r#"password = f"{user}-tail""#,
        r#"password := flag.String("login", "", "the password")"#,
        r#"token = sign("db1234.example.com")"#,
        r#"password = ENV["PASSWORD"] || "default""#,
        r#"lexer.add_token("abc123x")"#,
        r#"only("password", "email")"#,
        r#"Give "api_key" or "key_path"."#,
        r#"if password == "other" || token != "abc123x" {"#,
        "PASSWORD=\n'swordfish'",
        "\"credentials\":\n  \"shop2026\": true",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n- value: kiln",
        "- name: DB_HOST\n  value: kiln\n- name: DB_PASSWORD\n",
        "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}",
        "- name: DB_PASSWORD\n  value: !Ref Stored",
        "- name: Reset password\n  value: always",
        "{ name: 'password', value: typed }",
        r#"[{"name": "DB_PASSWORD"}, {"value": "kiln"}]"#,
        r#"<input name="password"><input type="submit" value="Enter">"#,
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn a_private_key_goes_whole_and_a_certificate_stays() {
    let body = format!("{}\n{}", random(BASE62, 64, 1), random(BASE62, 20, 2));
    let block = |label: &str| format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----");
    let private = block(&["RSA PRIVATE", "KEY"].join(" "));
    check(&private, &["Before\n§\nafter"]);
    check(private.split("\n-----END").next().unwrap(), &["§\n\nThe rest."]);
    assert!(!contains(&block("CERTIFICATE")));
}

#[test]
fn hashes_identifiers_placeholders_and_prose_pass() {
    let (hash, base64) = (random(HEX, 64, 1), random(BASE62, 86, 2));
    let text = format!(
        "commit {hash}\nimage@sha256:{hash}\nGET /pots/{UUID}\nrequest_id={UUID}\n\
         cache_key={hash}\ntoken_id: {UUID}\nkey: {hash}\nintegrity sha512-{base64}==\n\
         data:image/png;base64,{base64}\n01ARZ3NDEKTSV4RRFFQ69G5FAV\n\
         getOAuth2AccessTokenForUserV2 X509CertificateSha256Thumbprint Utf8JsonReaderStateV10\n\
         API_BatchGetItem_v20111205 FasterRCNN_ResNet50_FPN_V2_Weights TOKEN=`cat token.txt`\n\
         0x1aB2cD3eF4aB5cD6eF7aB8cD9eF0aB1cD2eF3aB4 \"CodeSha256\": \"{base64}\"\n\
         https://docs.google.com/document/d/{base64}/edit\nssh-rsa {base64} ann\n\
         src/main/java/org/Shop/V2/OrderApi.java PAYMENT_SERVICE_API_KEY_V2\n\
         npm_config_registry_override_for_the_build sk-learn-is-a-library-for-models\n\
         TOKEN=$TOKEN\nTOKEN=${{{{ secrets.TOKEN }}}}\nTOKEN=<your token>\nAPI_KEY=your-key-here\n\
         TOKEN=xxxxxxxx\nTOKEN=...\nTOKEN= make\npostgres://admin:${{PASSWORD}}@db\n\
         http://kiln:8080/@ann ssh://git@host/repo\ndocker run -u 1000:1000\n\
         token = getToken()\npassword = os.environ[\"P\"]\nsecret = config.secret\n\
         password: string\nmax_tokens=2048\nTOKEN_FILE=/run/token\nPWD=/srv/shop\n\
         Token: a value that expires. The password is hashed. The token is 32-byte.\n\
         Send a Bearer token. Basic authentication. All tests pass: 1234.\n\
         \"reset.password: emit\"\nPOST /v1/token:refresh\nPOST /oauth/token/introspect\n\
         | `DB_PASSWORD` | The password | \n--token FILE"
    );
    let found: Vec<_> = find(&text).into_iter().map(|range| &text[range]).collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn the_id_of_a_record_or_document_passes_and_a_key_beside_it_does_not() {
    let ids = (0..50).map(|seed| random(BASE62, 24, seed)).filter(|id| contains(id));
    let ids = Vec::from_iter(ids);
    assert!(ids.len() > 25);
    for id in &ids {
        let text = format!(
            "price_{id} `cus_{id}` user\\_{id} https://pay.example/?price=price_{id}\n\
             [plan](https://wiki.example/d/Plan-{id}) https://files.example/:w:/g/{id}{id}/view"
        );
        assert_eq!(redact(&text), text);
        check(
            id,
            &[
                "https://maps.example/tile?k=§",
                "https://node.example/v2/§",
                "https://ci.example/webhook/§",
            ],
        );
        let issued = ["token", "acme", "zsk", "re", "fw"].map(|issuer| format!("{issuer}_{id}"));
        for key in issued.into_iter().chain([format!("user_{id}{id}")]) {
            assert!(!redact(&key).contains(id), "{key}");
        }
        check(&format!("price_{id}"), &["PASSWORD=§"]);
    }
}

#[test]
fn nearly_every_random_key_is_found() {
    let found = (0..1000).filter(|&seed| contains(&random(BASE62, 40, seed))).count();
    assert!(found >= 950, "{found}");
}

#[test]
fn a_report_gives_the_line_and_not_the_secret() {
    let warning = report("a.md", &["# A\n\nTOKEN", "swordfish"].join("=")).unwrap();
    assert_eq!((warning.code, warning.line), ("credential", Some(3)));
    assert!(!warning.to_string().contains("swordfish"));
    assert_eq!(report("a.md", "# A"), None);
}

#[test]
fn a_key_is_still_known_as_a_term_of_an_index() {
    assert!(is_folded_key(&["sk", "live", &random(HEX, 24, 1)].concat()));
    assert!(!is_folded_key(&random(HEX, 40, 1)) && !is_folded_key("oauth2accesstokenprovider"));
}

proptest! {
    #![proptest_config(Config {
        cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn ranges_are_ordered_and_on_character_boundaries(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "token", "key", "=", ":", " ", "\n", "\"", "\\", "é", "://", "@", "/", "is ", "Bearer",
            "-u", "aB3", "eyJ", ".", "-----BEGIN ", "-----END ", "PRIVATE", "sk-", "@tcp(", "*", "|",
            "mysql ", "sshpass ", "-p", "oracle:thin:", "IDENTIFIED BY ", "PASSWORD ", "for ", "'",
            "password", "name: ", "value", "(", ")", "[", "{", "}", ",", "||", "env(", "r#", " = ",
        ]), 0..40)
    ) {
        let (text, mut end) = (pieces.concat(), 0);
        for range in find(&text) {
            prop_assert!(end <= range.start && text.get(range.clone()).is_some_and(|s| !s.is_empty()));
            end = range.end;
        }
    }

    #[test]
    fn source_may_be_cut_off_anywhere(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "password", "password: ", "password = ", "name=\"password\" ", "define password ", "é",
            "value=", "env(\"", "f(", "().", "\"", "\"\"\"", "\\", "r#", "[", "{ get", "}", ", ", " || ",
            "As ", "(", ")", " ", "\n",
        ]), 0..12),
        (padding, length, at) in (prop::sample::select(vec![" ", "a", "é"]), 90..260_usize, 0..12_usize),
    ) {
        let (start, end) = pieces.split_at(at.min(pieces.len()));
        let text = start.concat() + &padding.repeat(length) + &end.concat();
        prop_assert!(find(&text).into_iter().all(|range| text.get(range).is_some()));
    }
}
