//! The routers of a repo, the routes on each, and the prefixes under which they are mounted.
//!
//! A file, a function, a router variable and a block with a prefix are all routers here. One that
//! nothing mounts takes its prefix from the one that encloses it.

use super::file::{File, RouterId};
use super::symbols::{Symbols, Target};
use super::values::Constants;
use crate::scan::endpoint;
use crate::scan::facts::Declared;
use crate::scan::frameworks::{self, Role};

/// Bounds on mounts that nest, multiply or go round in a circle.
const DEEPEST: usize = 64;
const MOST_PREFIXES: usize = 4;
const LONGEST_PREFIX: usize = 512;
/// Far more than the registry takes.
const MOST_ROUTES: usize = 20_000;

#[derive(Default)]
pub(super) struct Routers {
    routers: Vec<Router>,
    routes: Vec<Route>,
    /// Mounts whose target may be in a file that has not been read yet.
    references: Vec<(Mount, Target)>,
    /// What the code puts before every route, and the file that says so.
    global_prefix: Option<(String, usize)>,
    pub(super) symbols: Symbols,
}

struct Router {
    file: usize,
    prefix: String,
    parent: Option<RouterId>,
    mounts: Vec<Mount>,
}

#[derive(Clone, Copy)]
pub(super) struct Mount {
    pub(super) under: RouterId,
    /// Whether the mounted router's own prefix gives way.
    pub(super) replaces_prefix: bool,
}

struct Route {
    router: RouterId,
    method: &'static str,
    path: String,
    line: usize,
}

impl Routers {
    pub(super) fn add_file(&mut self, file: &File<'_>) -> RouterId {
        let is_api = frameworks::names(Role::ApiFile).any(|path| file.relative.ends_with(path));
        let prefix = if is_api { "/api" } else { "" }.to_owned();
        self.routers.push(Router { file: file.index, prefix, parent: None, mounts: Vec::new() });
        let root = RouterId(self.routers.len() - 1);
        self.symbols.add_file(file, root);
        root
    }

    pub(super) fn add_child(&mut self, parent: RouterId, prefix: impl Into<String>) -> RouterId {
        let (file, prefix) = (self.routers[parent.0].file, prefix.into());
        self.routers.push(Router { file, prefix, parent: Some(parent), mounts: Vec::new() });
        RouterId(self.routers.len() - 1)
    }

    pub(super) fn add_route(
        &mut self,
        router: RouterId,
        method: &'static str,
        path: &str,
        line: usize,
    ) {
        if !self.is_full() {
            self.routes.push(Route { router, method, path: path.to_owned(), line });
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.routes.len() >= MOST_ROUTES
    }

    /// The routes of a resource, in the manner of Rails, for the actions that `is_wanted` accepts.
    pub(super) fn add_resource(
        &mut self,
        collection: RouterId,
        member: &str,
        is_wanted: impl Fn(&[&str]) -> bool,
        line: usize,
    ) {
        let actions: [(&[&str], _, _); 8] = [
            (&["index"], "GET", String::new()),
            (&["create", "store"], "POST", String::new()),
            (&["show"], "GET", member.to_owned()),
            (&["update"], "PUT", member.to_owned()),
            (&["update"], "PATCH", member.to_owned()),
            (&["destroy", "delete"], "DELETE", member.to_owned()),
            (&["new"], "GET", "new".to_owned()),
            (&["edit"], "GET", format!("{member}/edit")),
        ];
        for (_, method, path) in actions.iter().filter(|(names, ..)| is_wanted(names)) {
            self.add_route(collection, method, path, line);
        }
    }

    pub(super) fn mount(&mut self, mount: Mount, router: RouterId) {
        self.routers[router.0].mounts.push(mount);
    }

    pub(super) fn mount_later(&mut self, mount: Mount, target: Target) {
        self.references.push((mount, target));
    }

    pub(super) fn set_global_prefix(&mut self, prefix: String, file: usize) {
        self.global_prefix = Some((prefix, file));
    }

    pub(super) fn endpoints(
        mut self,
        context_path: &str,
        constants: &Constants,
        files: &[String],
    ) -> Vec<Declared> {
        if self.routes.is_empty() {
            return Vec::new();
        }
        for (mount, target) in std::mem::take(&mut self.references) {
            if let Some(router) = self.symbols.find(&target, self.routers[mount.under.0].file) {
                self.mount(mount, router);
            }
        }
        let global = self.global_prefix.as_ref();
        let global = global.and_then(|(prefix, file)| constants.resolve(prefix, *file));
        let mut known = vec![None; self.routers.len()];
        let mut endpoints = Vec::new();
        for route in &self.routes {
            let file = self.routers[route.router.0].file;
            let Some(path) = constants.resolve(&route.path, file) else { continue };
            // A name may turn out to be a key of a map, not a path.
            if route.path.starts_with("${") && !path.contains('/') {
                continue;
            }
            for prefix in self.prefixes(route.router, constants, &mut known, 0) {
                let parts = [context_path, global.as_deref().unwrap_or_default(), &prefix, &path];
                let name = endpoint::new(route.method, parts);
                endpoints
                    .extend(name.map(|name| Declared::new(name, &files[file], Some(route.line))));
            }
        }
        endpoints
    }

    fn prefixes(
        &self,
        id: RouterId,
        constants: &Constants,
        known: &mut [Option<Vec<String>>],
        depth: usize,
    ) -> Vec<String> {
        if known[id.0].is_some() || depth > DEEPEST {
            return known[id.0].clone().unwrap_or_default();
        }
        // A circle finds nothing on its way back here.
        known[id.0] = Some(Vec::new());
        let router = &self.routers[id.0];
        let own = constants.resolve(&router.prefix, router.file).unwrap_or_default();
        let mut under = |parent, own: &str| {
            let prefixes = self.prefixes(parent, constants, known, depth + 1).into_iter();
            let joined = prefixes.map(|prefix| {
                [prefix.trim_end_matches('/'), own.trim_start_matches(['/', '^'])].join("/")
            });
            joined.filter(|prefix| prefix.len() <= LONGEST_PREFIX).collect::<Vec<_>>()
        };
        let mounts = router.mounts.iter();
        let mut prefixes: Vec<_> = mounts
            .flat_map(|mount| under(mount.under, if mount.replaces_prefix { "" } else { &own }))
            .collect();
        if prefixes.is_empty() {
            prefixes = router.parent.map(|parent| under(parent, &own)).unwrap_or_default();
        }
        if prefixes.is_empty() {
            prefixes.push(own);
        }
        prefixes.sort_unstable();
        prefixes.dedup();
        prefixes.truncate(MOST_PREFIXES);
        known[id.0] = Some(prefixes.clone());
        prefixes
    }
}
