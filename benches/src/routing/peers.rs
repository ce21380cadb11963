//! Routing beside SQLite FTS5, and the commands at ten times the size.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use ownership_router::{Options, Router, Scoring};
use rusqlite::Connection;

use super::Workspace;
use crate::measure::{self, Row, Setup, Target, each, race};

const REPOS: usize = 5000;

/// Each model beside FTS5 over the registry and the READMEs, which is how one would route with it.
/// `points` reads only the registry, so it also meets an FTS5 that holds no more than that.
pub fn compare(_: &Setup) -> Result<Vec<Row>> {
    let workspace = Workspace::generate(REPOS)?;
    let (router, tickets) =
        (Router::load(workspace.files.clone(), &Options::new())?, workspace.tickets(100));
    let mut rows = Vec::new();
    let (whole, registry) = (fts5(&workspace, true)?, fts5(&workspace, false)?);
    for (scoring, peer, index) in [
        (Scoring::Evidence, "SQLite FTS5", &whole),
        (Scoring::Points, "SQLite FTS5", &whole),
        (Scoring::Points, "FTS5 on the registry alone", &registry),
    ] {
        let mut search = index.prepare(
            "SELECT rowid FROM repos WHERE repos MATCH ?1 ORDER BY bm25(repos, 5, 3, 1) LIMIT 5",
        )?;
        let mut theirs = |(text, _): &(String, &str)| -> Vec<String> {
            let found = search.query_map([text.replace(' ', " OR ")], |row| row.get::<_, u32>(0));
            found
                .expect("the query is valid")
                .flatten()
                .map(|id| workspace.repos[id as usize].name.clone())
                .collect()
        };
        let ours =
            |(text, _): &(String, &str)| router.route(text, scoring).expect("the text is short");
        // The two rank differently, so the check is that we find the owner about as often.
        let they_find = tickets
            .iter()
            .filter(|ticket| theirs(ticket).iter().any(|name| name == ticket.1))
            .count();
        let we_find = tickets
            .iter()
            .filter(|ticket| ours(ticket).candidates.iter().any(|c| c.name == ticket.1))
            .count();
        ensure!(
            they_find > 50 && 10 * we_find >= 9 * they_find,
            "{scoring} finds {we_find} owners, FTS5 {they_find}"
        );
        let seconds = race([&mut each(&tickets, ours), &mut each(&tickets, theirs)]);
        let work = format!("Routing among 5,000 repos, `{scoring}`");
        rows.push(Row::time(
            &work,
            peer,
            seconds.map(|all| all / tickets.len() as f64),
            Target::TimesFaster(10.0),
        ));
    }
    Ok(rows)
}

/// The read-only commands on 500 repos and on 5,000.
pub fn growth(setup: &Setup) -> Result<Vec<Row>> {
    let [small, large] = ["small", "large"].map(|name| setup.scratch.join(name));
    let workspace = Workspace::generate(REPOS / 10)?;
    write(&workspace, &small)?;
    write(&Workspace::generate(REPOS)?, &large)?;
    let first = &workspace.repos[0];
    let text = first.topics.join(" ");
    let mut rows = Vec::new();
    for args in
        [&["repos", "route", &text][..], &["repos", "impact", &first.name], &["repos", "graph"]]
    {
        rows.extend(measure::growth(
            &format!("`repos {}`, 5,000 repos", args[1]),
            setup.orienteer(&small, args),
            setup.orienteer(&large, args),
            || {},
        )?);
    }
    Ok(rows)
}

/// An index in memory, without stored text, merged into one segment.
fn fts5(workspace: &Workspace, with_readmes: bool) -> Result<Connection> {
    let index = Connection::open_in_memory()?;
    index.execute_batch(
        "CREATE VIRTUAL TABLE repos USING fts5(name, declared, readme, content=''); BEGIN",
    )?;
    for (repo, id) in workspace.repos.iter().zip(0u32..) {
        let declared = ["owns", "endpoints", "emits", "consumes", "languages"]
            .map(|key| repo.entry[key].to_string());
        let readme = if with_readmes { &*repo.readme } else { "" };
        let insert = "INSERT INTO repos(rowid, name, declared, readme) VALUES (?1, ?2, ?3, ?4)";
        index.execute(insert, (id, &repo.name, declared.join(" "), readme))?;
    }
    index.execute_batch("COMMIT; INSERT INTO repos(repos) VALUES ('optimize')")?;
    Ok(index)
}

fn write(workspace: &Workspace, root: &Path) -> Result<()> {
    for path in workspace.files.paths() {
        let file = root.join(&path);
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(file, workspace.files.get(path).unwrap_or_default())?;
    }
    Ok(())
}
