//! Routes that follow from a file's path: Next.js and SvelteKit.

use plaintext::path;

use super::file::{File, RouterId};
use super::routers::Routers;
use crate::scan::endpoint::{ANY, METHODS};

pub(super) fn read(file: &File<'_>, root: RouterId, routers: &mut Routers) {
    if !file.language.is_javascript() {
        return;
    }
    let (tokens, stem) = (&file.tokens, path::stem(file.relative));
    let folders: Vec<_> = path::parent(file.relative).split('/').collect();
    let below =
        |name| folders.iter().position(|folder| *folder == name).map(|at| &folders[at + 1..]);
    let mut exports = tokens.level(tokens.all()).filter(|&at| tokens.is(at, "export"));
    match (stem, below("app"), below("routes"), below("pages")) {
        ("route", Some(folders), ..) | ("+server", _, Some(folders), _) => {
            for at in exports {
                let names = tokens.group(at + 1, "{").unwrap_or(at + 1..at + 4);
                for method in
                    names.filter_map(|at| METHODS.into_iter().find(|method| tokens.is(at, method)))
                {
                    routers.add_route(root, method, &route(folders), tokens.line(at));
                }
            }
        }
        (_, _, _, Some(folders @ ["api", ..])) => {
            if let Some(at) = exports.find(|&at| tokens.is(at + 1, "default")) {
                let names = [folders, &[if stem == "index" { "" } else { stem }]].concat();
                routers.add_route(root, ANY, &route(&names), tokens.line(at));
            }
        }
        _ => {}
    }
}

/// `[id]` is a parameter, and `(group)` is not in the path.
fn route(names: &[&str]) -> String {
    let segment = |name: &&str| match name.starts_with('[') {
        true => format!("/{{{}}}", name.trim_matches(['[', ']', '.'])),
        false => format!("/{name}"),
    };
    names.iter().filter(|name| !name.starts_with('(')).map(segment).collect()
}
