//! Routes that are declared by calling a router: `app.get("/pots", list)`, in its many dialects.

use foldhash::HashMap;

use super::chain::{self, Call, Link};
use super::file::{File, RouterId};
use super::routers::{Mount, Routers};
use super::scopes::{self, Function, Scopes};
use super::symbols::Target;
use super::verbs;
use crate::scan::endpoint::{self, ANY};
use crate::scan::frameworks::Verb;
use crate::scan::parse::tokens::{Span, Tokens};
use plaintext::kinds::Language;

struct Walk<'w, 'a> {
    file: &'w File<'a>,
    tokens: &'w Tokens<'a>,
    routers: &'w mut Routers,
    scopes: Scopes<'a>,
    /// Variables that hold the result of some other call, with that call's words.
    results: HashMap<&'a str, Vec<&'a str>>,
    /// Arguments that may be routers, by position, with the function that receives them.
    passed: HashMap<usize, Target>,
    /// Rust attributes that wait for their function.
    attributes: Vec<(&'static str, String, usize)>,
}

/// What a chain has come to so far.
struct Cursor {
    router: RouterId,
    /// Whether it is known to be a router, not a client or a map.
    is_router: bool,
    /// Whether its path is complete, as after `route("/pots")`, so that methods give none.
    has_path: bool,
}

pub(super) fn read(file: &File<'_>, root: RouterId, routers: &mut Routers) {
    if !verbs::may_declare_routes(file) {
        return;
    }
    let (tokens, scopes) = (&file.tokens, Scopes::new(root));
    let (results, passed, attributes) = Default::default();
    let mut walk = Walk { file, tokens, routers, scopes, results, passed, attributes };
    let mut resume = 0;
    for at in tokens.all() {
        walk.scopes.advance_to(at);
        if at < resume {
            continue;
        } else if let Some(end) = verbs::test_module_end(file, at) {
            resume = end;
        } else if let Some(function) = Function::at(file, at) {
            resume = function.body.start;
            walk.define(&function);
        } else if chain::is_start(tokens, at) {
            walk.follow(at);
        }
    }
}

impl<'a> Walk<'_, 'a> {
    fn define(&mut self, function: &Function<'a>) {
        let router = self.routers.add_child(self.scopes.current(), "");
        self.routers.symbols.define(self.file.index, function.name, function.receiver, router);
        self.scopes.enter(function.body.clone(), router);
        function
            .routers(self.file)
            .for_each(|name| self.scopes.bind(name, function.body.clone(), router));
        for (method, path, line) in self.attributes.drain(..) {
            self.routers.add_route(router, method, &path, line);
        }
    }

    fn follow(&mut self, at: usize) {
        let links = self.chain(at);
        let first_call = links.iter().position(|link| link.arguments.is_some());
        let receiver =
            links[..first_call.unwrap_or(links.len())].last().map_or("", |link| link.name);
        let bound = self.scopes.lookup(receiver, at);
        let mut cursor = Cursor {
            router: bound.unwrap_or(self.scopes.current()),
            is_router: bound.is_some() || self.is_named_like_a_router(receiver),
            has_path: false,
        };
        let start = cursor.router;
        for (index, link) in links.iter().enumerate() {
            if link.arguments.is_none() {
                continue;
            }
            let previous = index.checked_sub(1).map_or("", |index| links[index].name);
            match verbs::classify(self.file, previous, link.name, at) {
                Verb::Other => self.pass(&links[index.saturating_sub(7)..=index], &cursor),
                verb => self.call(verb, &Call::new(self.tokens, link, &links), &mut cursor),
            }
        }
        if let Some(function) = self.passed.remove(&at) {
            self.routers
                .mount_later(Mount { under: cursor.router, replaces_prefix: false }, function);
        }
        let Some(name) = self.tokens.assigned_to(at).filter(|_| first_call.is_some()) else {
            return;
        };
        if cursor.router != start {
            let end =
                links.last().and_then(|link| link.arguments.as_ref()).map_or(at, |last| last.end);
            self.scopes.assign(name, end, cursor.router);
            self.routers.symbols.define(self.file.index, name, "", cursor.router);
        } else if !links.iter().any(|link| link.name == "require") {
            self.results.insert(name, links.iter().take(8).map(|link| link.name).collect());
        }
    }

    fn call(&mut self, verb: Verb, call: &Call<'_, 'a>, cursor: &mut Cursor) {
        let (Call { link, given, line, .. }, path) = (call, call.path.clone());
        let is_javascript = self.file.language.is_javascript();
        match verb {
            Verb::Other => {}
            Verb::Create => {
                let prefix = call.prefix.clone().unwrap_or_default();
                cursor.router = self.routers.add_child(self.scopes.current(), prefix);
                cursor.is_router = true;
            }
            Verb::GlobalPrefix => path
                .into_iter()
                .for_each(|path| self.routers.set_global_prefix(path, self.file.index)),
            Verb::Attribute(method) => {
                self.attributes.extend(path.map(|path| (method, path, *line)))
            }
            Verb::Method(method) if cursor.has_path => {
                self.routers.add_route(cursor.router, method, "", *line)
            }
            Verb::Method(method) => self.method(method, call, cursor),
            Verb::Handle(default) => self.handle(default, call, cursor),
            // Hono's `route("/pots", pots)`.
            Verb::Group if is_javascript && given.len() > 1 && link.name == "route" => {
                self.mount(cursor.router, path, &given[1..], false)
            }
            Verb::Group if is_javascript && path.is_none() => {
                self.described(call.arguments.clone(), cursor.router)
            }
            Verb::Group => self.group(call, cursor),
            Verb::Mount => {
                let is_prefix = given.len() > 1 && path.as_deref().is_some_and(verbs::is_prefix);
                let replaces_prefix = link.name == "register_blueprint" && call.prefix.is_some();
                let prefix = call.prefix.clone().or(path.filter(|_| is_prefix));
                self.mount(
                    cursor.router,
                    prefix,
                    &given[usize::from(is_prefix)..],
                    replaces_prefix,
                );
            }
            Verb::Include => match (path, given.get(1)) {
                (Some(path), Some(view)) if self.tokens.is(view.start, "include") => {
                    let inner = self.tokens.group(view.start + 1, "(").unwrap_or_default();
                    let included: Vec<_> = self.tokens.list(inner).take(1).collect();
                    self.mount(cursor.router, Some(path), &included, false);
                }
                (Some(path), Some(_)) => self.routers.add_route(cursor.router, ANY, &path, *line),
                _ => {}
            },
            Verb::Resource if given.len() > 1 && cursor.is_router => {
                verbs::add_resource(self.file, self.routers, cursor.router, call);
            }
            Verb::Resource => {}
        }
    }

    fn method(&mut self, method: &'static str, call: &Call<'_, 'a>, cursor: &Cursor) {
        let is_sure = verbs::is_unmistakable(self.file, call);
        let has_handler = call.given.len() > 1 || (is_sure && !self.file.language.is_javascript());
        if !has_handler || !(cursor.is_router || is_sure) {
            return;
        }
        let paths = match call.given.first() {
            Some(first) => self.tokens.values(first.clone()),
            None => call.link.block.iter().map(|_| String::new()).collect(),
        };
        for path in paths.iter().filter(|path| verbs::is_path(self.file, path)) {
            self.routers.add_route(cursor.router, method, path, call.line);
        }
    }

    fn group(&mut self, call: &Call<'_, 'a>, cursor: &mut Cursor) {
        let (link, is_closure) =
            (call.link, |span: &Span| scopes::closure(self.tokens, span.start).is_some());
        let prefix = call
            .prefix
            .clone()
            .or(call.path.clone().filter(|path| verbs::is_path(self.file, path)));
        let has_block = link.block.is_some() || call.given.iter().any(is_closure);
        if prefix.is_none() && !has_block {
            return;
        }
        cursor.has_path = !has_block && link.name == "route" && cursor.is_router;
        cursor.is_router |= !self.file.language.is_javascript();
        cursor.router = self.routers.add_child(cursor.router, prefix.unwrap_or_default());
        link.block.iter().for_each(|block| self.scopes.enter(block.clone(), cursor.router));
        // A name after the path is middleware, except in chi's `Route`.
        let bodies = call.given.iter().filter(|span| link.name == "Route" || is_closure(span));
        self.mount(cursor.router, None, &bodies.cloned().collect::<Vec<_>>(), false);
    }

    /// A route whose methods are given apart: in its path, among its arguments or by another link.
    fn handle(&mut self, default: &'static str, call: &Call<'_, 'a>, cursor: &Cursor) {
        let (tokens, Call { given, chain, .. }) = (self.tokens, call);
        let mut values = given.iter().take(2).filter_map(|span| tokens.value(span.clone()));
        let written = values.find(|value| verbs::method_in(value).is_none());
        let written = written.filter(|path| path.contains('/') || given.len() > 1);
        let (in_path, path) = match written.as_deref().map(|text| (text.split_once(' '), text)) {
            Some((Some((method, path)), _)) => (endpoint::method(method), path),
            Some((None, path)) => (None, path),
            None if cursor.is_router && given.len() == 1 && chain.len() > 2 => (None, ""),
            None => return,
        };
        if let Some(stripped) = given.get(1).and_then(|handler| self.chain(handler.start).pop())
            && let ("StripPrefix", Some(inner)) = (stripped.name, stripped.arguments)
            && let [prefix, target] = &tokens.list(inner).collect::<Vec<_>>()[..]
            && !tokens.is(target.start, "http")
        {
            return self.mount(
                cursor.router,
                tokens.value(prefix.clone()),
                std::slice::from_ref(target),
                false,
            );
        }
        let mut methods = verbs::methods_of(self.file, call);
        methods.extend(in_path);
        if methods.is_empty() {
            methods.push(default);
        }
        if verbs::is_path(self.file, path) {
            methods
                .into_iter()
                .for_each(|method| self.routers.add_route(cursor.router, method, path, call.line));
        }
    }

    /// Fastify's and hapi's `route({method, url, handler})`, or a list of those.
    fn described(&mut self, arguments: Span, router: RouterId) {
        let tokens = self.tokens;
        for route in tokens.list(tokens.group(arguments.start, "[").unwrap_or(arguments)) {
            let values = |keys| tokens.named(route.clone(), keys).map(|span| tokens.values(span));
            let Some(path) = values(&["url", "path"]).and_then(|mut paths| paths.pop()) else {
                continue;
            };
            for method in values(&["method"]).unwrap_or_default() {
                let method = endpoint::method(&method).unwrap_or(ANY);
                self.routers.add_route(router, method, &path, tokens.line(route.start));
            }
        }
    }

    /// Puts each of `targets`, which is a name, an import or written in place, under `prefix`.
    fn mount(
        &mut self,
        parent: RouterId,
        prefix: Option<String>,
        targets: &[Span],
        replaces_prefix: bool,
    ) {
        let tokens = self.tokens;
        let under = self.routers.add_child(parent, prefix.unwrap_or_default());
        let mount = Mount { under, replaces_prefix };
        let unpack = |target: &Span| {
            match tokens.is(target.start + 1, "!") {
                true => tokens.group(target.start + 2, "[").map(|list| tokens.list(list).collect()),
                false => None,
            }
            .unwrap_or_else(|| vec![target.clone()])
        };
        for target in targets.iter().flat_map(unpack) {
            self.scopes.enter(target.clone(), under);
            let start =
                target.start + usize::from(matches!(tokens.code(target.start), "new" | "&"));
            let links = self.chain(start);
            if let Some((parameters, body)) = scopes::closure(tokens, start) {
                let first = tokens.list(parameters).next().unwrap_or_default();
                let name = if self.file.language == Language::Php {
                    first.end.wrapping_sub(1)
                } else {
                    first.start
                };
                // A handler or middleware has the request first; a plug-in has the router.
                if !verbs::is_request(tokens.code(name)) {
                    self.scopes.bind(tokens.code(name), body, under);
                }
            } else if let Some(module) =
                tokens.string(start).filter(|_| self.file.language == Language::Python)
            {
                self.routers.mount_later(mount, Target::Module(module.replace('.', "/")));
            } else if let ("require" | "import", Some(module)) =
                (tokens.code(start), tokens.string(start + 2))
            {
                self.routers.mount_later(mount, Target::Module(module.to_owned()));
            } else if let Some(router) =
                links.first().and_then(|link| self.scopes.lookup(link.name, start))
            {
                self.routers.mount(mount, router);
            } else if !links.is_empty() {
                let name = self.name_of(&links);
                self.routers.mount_later(mount, name);
            }
        }
    }

    /// Notes the routers that a call to the repo's own function hands over.
    fn pass(&mut self, links: &[Link<'a>], cursor: &Cursor) {
        let Some(Link { name, arguments: Some(arguments), .. }) = links.last() else { return };
        let is_extension = match self.file.language {
            Language::CSharp => cursor.is_router && name.starts_with("Map"),
            language => language == Language::Kotlin && links.len() == 1,
        };
        if is_extension {
            let target = Target::Name(vec![(*name).to_owned()]);
            self.routers
                .mount_later(Mount { under: cursor.router, replaces_prefix: false }, target);
        }
        for argument in self.tokens.list(arguments.clone()) {
            let head = self.tokens.code(argument.start);
            if self.scopes.lookup(head, argument.start).is_some()
                || self.is_named_like_a_router(head)
            {
                self.passed.insert(argument.start, self.name_of(links));
            }
        }
    }

    fn chain(&self, at: usize) -> Vec<Link<'a>> {
        chain::links(self.tokens, at, self.file.language == Language::Kotlin).collect()
    }

    fn name_of(&self, links: &[Link<'a>]) -> Target {
        let mut words: Vec<_> = links.iter().take(8).map(|link| link.name).collect();
        if let Some(origin) = words.first().and_then(|first| self.results.get(first)) {
            // In Go, keep the variable's name as a hint. Elsewhere the first word must be the import.
            let kept = usize::from(self.file.language == Language::Go && words.len() > 1);
            words.splice(kept..1, origin.iter().copied());
        }
        Target::Name(words.into_iter().map(str::to_owned).collect())
    }

    fn is_named_like_a_router(&self, name: &str) -> bool {
        let origin = self.results.get(name).and_then(|words| words.first().copied());
        let origin = origin.or_else(|| self.routers.symbols.origin(self.file.index, name));
        verbs::is_router_name(name) && !origin.is_some_and(verbs::is_client_name)
    }
}
