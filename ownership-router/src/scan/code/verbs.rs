//! What a call means for a router, by the table of frameworks and the habits of each language.

use super::chain::Call;
use super::file::{File, RouterId};
use super::routers::Routers;
use super::scopes;
use crate::scan::endpoint::{self, ANY};
use crate::scan::frameworks::{self, Role, Verb};
use plaintext::kinds::Language;

pub(super) fn may_declare_routes(file: &File<'_>) -> bool {
    use Language::*;
    let imports =
        || frameworks::names(Role::Import(file.language)).any(|name| file.text.contains(name));
    match file.language {
        Kotlin => file.text.contains("routing") && imports(),
        Java => imports(),
        language => matches!(language, JavaScript | TypeScript | Python | Go | Rust | CSharp | Php),
    }
}

/// `previous` is the link before `name`, and `start` is where their chain starts.
pub(super) fn classify(file: &File<'_>, previous: &str, name: &str, start: usize) -> Verb {
    use Language::*;
    let before = |steps| file.tokens.before(start, steps);
    let method = |name: &str| {
        endpoint::method(name).or(matches!(name, "all" | "All" | "any" | "Any").then_some(ANY))
    };
    let is_decorator = before(1) == "@";
    let is_url_table = || matches!(before(1), "[" | "," | "(") && file.relative.contains("urls");
    let listed = frameworks::verb(file.language, previous, name, is_decorator);
    if let Some(verb) = listed.filter(|verb| *verb != Verb::Include || is_url_table()) {
        return verb;
    }
    // Any other call adds a route if it is named after an HTTP method, in its language's manner.
    let named = match (file.language, previous) {
        (Rust, _) if (before(2), before(1)) == ("#", "[") => {
            return method(name).map_or(Verb::Other, Verb::Attribute);
        }
        (Python, "web" | "app" | "router") => name,
        (Python, _) if is_decorator && !previous.is_empty() => name,
        (Python, _) => name.strip_prefix("add_").unwrap_or_default(),
        (CSharp, _) => name.strip_prefix("Map").unwrap_or_default(),
        (JavaScript | TypeScript | Go | Php | Java, _) | (Kotlin, "") => name,
        _ => "",
    };
    method(named).map_or(Verb::Other, Verb::Method)
}

pub(super) fn is_path(file: &File<'_>, template: &str) -> bool {
    template.is_empty()
        || template.starts_with(['/', '$'])
        || matches!(file.language, Language::CSharp | Language::Php | Language::Kotlin)
}

/// Whether a first argument is a prefix, not the first of several things to mount.
pub(super) fn is_prefix(template: &str) -> bool {
    let name = template.to_lowercase();
    !name.starts_with("${")
        || ["/", "path", "prefix", "base", "url"].iter().any(|mark| name.contains(mark))
}

pub(super) fn is_router_name(name: &str) -> bool {
    let ends_with = |ending: &str| {
        name.len()
            .checked_sub(ending.len())
            .and_then(|at| name.get(at..))
            .is_some_and(|end| end.eq_ignore_ascii_case(ending))
    };
    matches!(name, "app" | "$app" | "server" | "fastify" | "Route")
        || ["router", "routes", "mux"].into_iter().any(ends_with)
}

pub(super) fn is_client_name(name: &str) -> bool {
    matches!(
        name,
        "axios" | "ky" | "got" | "request" | "supertest" | "superagent" | "nock" | "http" | "https"
    )
}

pub(super) fn is_request(parameter: &str) -> bool {
    matches!(
        parameter.trim_start_matches('_'),
        "req" | "request" | "ctx" | "c" | "err" | "error" | "w"
    )
}

/// Whether a call of a method declares a route, whatever it is called on.
pub(super) fn is_unmistakable(file: &File<'_>, call: &Call<'_, '_>) -> bool {
    let Call { link, chain, given: arguments, .. } = call;
    match file.language {
        Language::Python | Language::CSharp => true,
        Language::Kotlin => link.block.is_some(),
        Language::Go => arguments.len() > 1 && !link.name.contains(char::is_lowercase),
        Language::Java => chain[0].name == "router",
        language => {
            let handler =
                arguments.last().and_then(|last| scopes::closure(&file.tokens, last.start));
            let first = handler.map_or("", |(parameters, _)| file.tokens.code(parameters.start));
            language.is_javascript() && is_request(first) && !first.starts_with("err")
        }
    }
}

/// The method in `"GET"`, `http.MethodGet` or `RequestMethod.GET`, as a template.
pub(super) fn method_in(value: &str) -> Option<&'static str> {
    endpoint::method(value.trim_matches(['$', '{', '.', '}']).trim_start_matches("Method"))
}

/// The methods that the arguments of `link`, or a `Methods` link near it, name.
pub(super) fn methods_of(file: &File<'_>, call: &Call<'_, '_>) -> Vec<&'static str> {
    let (tokens, arguments) = (&file.tokens, call.arguments.clone());
    if file.language == Language::Rust {
        let calls = tokens.level(arguments).filter(|&at| tokens.is(at + 1, "("));
        return calls.filter_map(|at| endpoint::method(tokens.code(at))).collect();
    }
    let listing = call.arguments_of("Methods");
    let lists: Vec<_> = match tokens.named(arguments.clone(), &["methods"]) {
        Some(list) => vec![list],
        None => tokens.positional(listing.unwrap_or(arguments)).take(8).collect(),
    };
    let values = lists.into_iter().flat_map(|list| tokens.values(list));
    // A handler may well be called `get` or `Delete`.
    let is_handler = |value: &String| {
        file.language != Language::CSharp && value.starts_with("${") && !value.contains("Method")
    };
    values.filter(|value| !is_handler(value)).filter_map(|value| method_in(&value)).collect()
}

/// Laravel's `resource` and `apiResource`, and a viewset of Django REST framework.
pub(super) fn add_resource(
    file: &File<'_>,
    routers: &mut Routers,
    parent: RouterId,
    call: &Call<'_, '_>,
) {
    let Call { path: Some(path), link, line, .. } = call else { return };
    let line = *line;
    let collection = routers.add_child(parent, path.replace('.', "/{id}/"));
    if file.language == Language::Python {
        return ["", "{pk}"]
            .into_iter()
            .for_each(|path| routers.add_route(collection, ANY, path, line));
    }
    let listed = |name| {
        let arguments = call
            .arguments_of(name)
            .or_else(|| file.tokens.named(call.arguments.clone(), &[name]))?;
        Some(arguments.take(32).filter_map(|at| file.tokens.string(at)).collect::<Vec<_>>())
    };
    let (only, except) = (listed("only"), listed("except").unwrap_or_default());
    // Laravel's `create` is the form, and its `store` is what Rails calls `create`.
    let is_wanted = |names: &[&str]| {
        let name = if names[0] == "create" { "store" } else { names[0] };
        only.as_ref().is_none_or(|only| only.contains(&name))
            && !except.contains(&name)
            && name != "new"
            && (name != "edit" || link.name == "resource")
    };
    routers.add_resource(collection, "{id}", is_wanted, line);
}

/// Where the `#[cfg(test)]` item that starts at `at` ends.
pub(super) fn test_module_end(file: &File<'_>, at: usize) -> Option<usize> {
    let tokens = &file.tokens;
    let is_test = file.language == Language::Rust
        && ["#", "[", "cfg", "(", "test", ")", "]", "mod"]
            .iter()
            .zip(at..)
            .all(|(code, at)| tokens.is(at, code));
    is_test.then(|| tokens.next(at + 9))
}
