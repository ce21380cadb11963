//! Routes that are declared in `do … end` blocks: Rails, Sinatra and Phoenix.

use super::file::{File, RouterId};
use super::routers::Routers;
use crate::scan::endpoint::{self, ANY};
use crate::scan::frameworks::{self, Role};
use crate::scan::parse::tokens::Span;
use plaintext::kinds::Language;

#[derive(Clone, Copy)]
struct Block {
    router: RouterId,
    /// Inside a resource: the routers of its `collection` and of its `member`.
    resource: Option<(RouterId, RouterId)>,
}

pub(super) fn read(file: &File<'_>, root: RouterId, routers: &mut Routers) {
    if !matches!(file.language, Language::Ruby | Language::Elixir) {
        return;
    }
    let is_table =
        frameworks::names(Role::RouteTable(file.language)).any(|path| file.relative.contains(path));
    let (tokens, top) = (&file.tokens, Block { router: root, resource: None });
    let (mut open, mut start) = (Vec::new(), 0);
    for at in tokens.level(tokens.all()) {
        let end = tokens.next(at);
        if tokens.line(end) == tokens.line(end - 1) || tokens.is(at, ",") {
            continue;
        }
        let statement = std::mem::replace(&mut start, end)..end;
        let outer = open.last().copied().unwrap_or(top);
        let does = tokens
            .level(statement.clone())
            .find(|&at| tokens.is(at, "do") && !tokens.is(at + 1, ":"));
        let arguments = statement.start + 1..does.unwrap_or(end);
        let arguments = tokens.group(arguments.start, "(").unwrap_or(arguments);
        let is_route =
            is_table || (does.is_some() && tokens.text(arguments.start).starts_with('/'));
        let inner = is_route.then(|| declare(file, statement.start, arguments, outer, routers));
        match tokens.code(statement.start) {
            "end" => _ = open.pop(),
            _ if tokens.is(end - 1, "end") => {}
            "if" | "unless" | "case" | "def" | "class" | "module" | "begin"
                if file.language == Language::Ruby =>
            {
                open.push(outer)
            }
            _ => open.extend(does.map(|_| inner.unwrap_or(outer))),
        }
    }
}

/// Adds the routes of one statement, and gives what a block after it is inside.
fn declare(
    file: &File<'_>,
    at: usize,
    arguments: Span,
    outer: Block,
    routers: &mut Routers,
) -> Block {
    let (tokens, verb) = (&file.tokens, file.tokens.code(at));
    let line = tokens.line(at);
    let option = |key| {
        let value = tokens.named(arguments.clone(), &[key])?;
        // `%i[index show]` lists words, and `[:index, :show]` symbols.
        Some(value.take(32).map(|at| tokens.text(at)).collect::<Vec<_>>())
    };
    let first = tokens.string(arguments.start).filter(|_| !arguments.is_empty());
    let path = option("path").and_then(|path| path.first().copied()).or(first);
    // What follows a parenthesis is optional.
    let path = path.map(|path| path.split('(').next().unwrap_or(path));
    let plain = |router| Block { router, resource: None };
    match (verb, path, outer.resource) {
        ("member", _, Some((_, member))) => plain(member),
        ("collection", _, Some((collection, _))) => plain(collection),
        ("namespace" | "scope", Some(path), _) => plain(routers.add_child(outer.router, path)),
        ("root", ..) => {
            routers.add_route(outer.router, "GET", "", line);
            outer
        }
        ("resources" | "resource", Some(path), _) => {
            let (only, except) = (option("only"), option("except").unwrap_or_default());
            let is_wanted = |names: &[&str]| {
                let lists = |list: &[&str]| names.iter().any(|name| list.contains(name));
                only.as_deref().is_none_or(lists)
                    && !lists(&except)
                    && (verb, names[0]) != ("resource", "index")
            };
            let collection = routers.add_child(outer.router, path);
            let singular = path.trim_matches('/').trim_end_matches('s');
            let key = option("param").and_then(|key| key.first().copied()).unwrap_or("id");
            let (member, nested) = match verb {
                "resource" => (String::new(), String::new()),
                _ => (format!("{{{key}}}"), format!("{{{singular}_{key}}}")),
            };
            routers.add_resource(collection, &member, is_wanted, line);
            let resource = Some((collection, routers.add_child(collection, member)));
            Block { router: routers.add_child(collection, nested), resource }
        }
        (_, Some(path), resource) => {
            let router = match (option("on").as_deref(), resource) {
                (Some(["collection"]), Some((collection, _))) => collection,
                (Some(["member"]), Some((_, member))) => member,
                _ => outer.router,
            };
            let other = match verb {
                "live" => Some("GET"),
                "match" | "forward" => Some(ANY),
                _ => None,
            };
            endpoint::method(verb)
                .or(other)
                .into_iter()
                .for_each(|method| routers.add_route(router, method, path, line));
            outer
        }
        _ => outer,
    }
}
