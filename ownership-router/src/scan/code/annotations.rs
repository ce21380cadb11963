//! Routes that are declared on classes and their methods: Spring, JAX-RS, Micronaut, NestJS,
//! ASP.NET and Symfony.

use super::file::{File, RouterId};
use super::routers::Routers;
use super::verbs;
use crate::scan::endpoint::{self, ANY};
use crate::scan::facts::{Facts, Link};
use crate::scan::frameworks::{self, Role};
use crate::scan::parse::tokens::{Span, Tokens};
use plaintext::kinds::Language;

struct Annotation<'a> {
    name: &'a str,
    arguments: Span,
    line: usize,
}

struct Class<'a> {
    name: &'a str,
    end: usize,
    prefixes: Vec<String>,
    is_controller: bool,
    is_client: bool,
}

pub(super) fn read(file: &File<'_>, root: RouterId, routers: &mut Routers, facts: &mut Facts) {
    use Language::*;
    if !matches!(file.language, Java | Kotlin | TypeScript | JavaScript | CSharp | Php) {
        return;
    }
    let (tokens, mut classes, mut at) = (&file.tokens, Vec::<Class<'_>>::new(), 0);
    while at < tokens.all().end {
        let mut run = Vec::new();
        while let Some(next) = annotations_at(file, at, &mut run) {
            at = next;
        }
        while classes.pop_if(|class| class.end <= at).is_some() {}
        if !run.is_empty() {
            let mut head = tokens.level(at..usize::MAX).take(48);
            let end = head.find(|&at| {
                matches!(tokens.code(at), "class" | "interface" | "(" | "{" | ";" | "=")
            });
            match end.map(|end| (end, tokens.code(end))) {
                Some((end, "class" | "interface")) => {
                    classes.extend(Class::new(file, &run, end, routers, facts))
                }
                Some((end, "(")) => {
                    add_routes(file, &run, classes.last(), tokens.before(end, 1), root, routers)
                }
                _ => {}
            }
        }
        at += 1;
    }
}

/// Adds the annotation, or the list of attributes, at `at` to `run`, and gives the position after.
fn annotations_at<'a>(file: &File<'a>, at: usize, run: &mut Vec<Annotation<'a>>) -> Option<usize> {
    let tokens = &file.tokens;
    let mut read = |mut at| {
        while matches!(tokens.code(at + 1), "." | "\\") {
            at += 2;
        }
        let (name, arguments) = (tokens.word(at)?, tokens.group(at + 1, "("));
        let end = arguments.as_ref().map_or(at, |arguments| arguments.end) + 1;
        run.push(Annotation {
            name,
            arguments: arguments.unwrap_or_default(),
            line: tokens.line(at),
        });
        Some(end)
    };
    let list = match (file.language, tokens.code(at)) {
        (Language::CSharp, "[") if matches!(tokens.before(at, 1), ";" | "{" | "}" | "]" | "") => {
            tokens.group(at, "[")?
        }
        (Language::Php, "#") => tokens.group(at + 1, "[")?,
        (Language::CSharp, _) => return None,
        (_, "@") => return read(at + 1),
        _ => return None,
    };
    tokens.list(list.clone()).for_each(|item| _ = read(item.start));
    Some(list.end + 1)
}

impl<'a> Class<'a> {
    fn new(
        file: &File<'a>,
        run: &[Annotation<'_>],
        keyword: usize,
        routers: &mut Routers,
        facts: &mut Facts,
    ) -> Option<Self> {
        let tokens = &file.tokens;
        let named = |role| run.iter().filter(move |one| frameworks::has(role, one.name));
        for client in named(Role::Client) {
            let service =
                tokens.named(client.arguments.clone(), &["name", "value", "id", "configKey"]);
            let service = service.or_else(|| tokens.positional(client.arguments.clone()).next());
            if let Some(service) = service.and_then(|span| tokens.string(span.start)) {
                facts.need(Link::Host(service.to_owned()), file.path);
            }
        }
        for prefix in named(Role::Application).flat_map(|one| one.paths(tokens)) {
            routers.set_global_prefix(prefix, file.index);
        }
        // The argument of Spring's `@Controller` names a bean.
        let is_bean = |one: &Annotation<'_>| {
            one.name == "Controller"
                && !file.language.is_javascript()
                && !tokens.text(one.arguments.start).contains('/')
                && tokens.string(one.arguments.start).is_some()
        };
        let prefixes = named(Role::Controller).filter(|one| !is_bean(one));
        Some(Self {
            name: tokens.code(keyword + 1),
            end: tokens
                .level(keyword..usize::MAX)
                .take(64)
                .find_map(|at| tokens.group(at, "{"))?
                .end,
            prefixes: prefixes.flat_map(|one| one.paths(tokens)).take(4).collect(),
            is_controller: named(Role::Controller).next().is_some(),
            is_client: named(Role::Client).next().is_some(),
        })
    }
}

fn add_routes(
    file: &File<'_>,
    run: &[Annotation<'_>],
    class: Option<&Class<'_>>,
    function: &str,
    root: RouterId,
    routers: &mut Routers,
) {
    let (tokens, is_dotnet) = (&file.tokens, file.language == Language::CSharp);
    if class.is_some_and(|class| class.is_client) {
        return;
    }
    let is_path = |one: &&Annotation<'_>| one.name == "Path" || (is_dotnet && one.name == "Route");
    let separate: Vec<_> =
        run.iter().filter(is_path).flat_map(|one| one.paths(tokens)).take(4).collect();
    let is_controller = class.is_some_and(|class| class.is_controller);
    let has_method = run.iter().any(|one| one.name.starts_with("Http"));
    for one in run {
        let methods = match one.name {
            "Route" if is_dotnet && has_method => continue,
            "RequestMapping" | "Route" => {
                let listed = tokens.named(one.arguments.clone(), &["method", "methods"]);
                let listed = listed.map(|list| tokens.values(list)).unwrap_or_default();
                let methods: Vec<_> =
                    listed.iter().filter_map(|value| verbs::method_in(value)).collect();
                if methods.is_empty() { vec![ANY] } else { methods }
            }
            "All" if is_controller => vec![ANY],
            name => {
                // Retrofit's clients write `@GET("path")`, where JAX-RS has no argument.
                let is_jax_rs = !name.contains(char::is_lowercase) && one.arguments.is_empty();
                let bare = name.strip_suffix("Mapping").or(name.strip_prefix("Http"));
                let bare = bare.or((is_jax_rs || is_controller).then_some(name));
                bare.and_then(endpoint::method).into_iter().collect()
            }
        };
        let mut paths = Some(one.paths(tokens))
            .filter(|own| !own.is_empty())
            .unwrap_or_else(|| separate.clone());
        let prefixes = class.map_or(&[][..], |class| &class.prefixes);
        if methods.is_empty() || routers.is_full() {
            continue;
        }
        // Without any template, ASP.NET follows a convention, and this is the usual one.
        let default = if is_dotnet && prefixes.is_empty() { "[controller]/[action]" } else { "" };
        paths.resize(paths.len().max(1), default.to_owned());
        let controller = class
            .map_or(plaintext::path::stem(file.path), |class| class.name)
            .trim_end_matches("Controller");
        let fill = |path: &str| {
            path.replace("[controller]", &controller.to_lowercase())
                .replace("[action]", &function.to_lowercase())
        };
        for path in &paths {
            let is_absolute = is_dotnet && path.starts_with(['/', '~']);
            let none = [String::new()];
            for prefix in if prefixes.is_empty() || is_absolute { &none } else { prefixes } {
                let router = routers.add_child(root, fill(prefix));
                let path = format!("/{}", fill(path.trim_start_matches('~')));
                methods
                    .iter()
                    .for_each(|method| routers.add_route(router, method, &path, one.line));
            }
        }
    }
}

impl Annotation<'_> {
    fn paths(&self, tokens: &Tokens<'_>) -> Vec<String> {
        let named = tokens.named(self.arguments.clone(), &["value", "path", "uri"]);
        let given = named.or_else(|| tokens.positional(self.arguments.clone()).next());
        given.map(|span| tokens.values(span)).unwrap_or_default()
    }
}
