use std::path::PathBuf;

use anyhow::Result;
use knowledge_index::{Index, Loaded, Match, Matches, Query, Selection, Warning, remedy};
use serde::Serialize;

use super::IndexArgs;
use crate::output::{Outcome, Output};
use crate::project::Project;

/// A screenful. A script that asks for JSON gets every match unless it says otherwise.
const PLAIN_LIMIT: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Tags or parts of hints. AND needs them all; also NOT term, '"two words"' and 'parent/*'
    #[arg(required = true)]
    query: Vec<String>,
    /// List at most this many notes, or all if 0 [default: 20, or 0 with --json or --load]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print these notes of the list: all, none, or numbers such as 1,3
    #[arg(long, value_name = "SELECTION")]
    load: Option<Selection>,
    /// Load at most this many tokens
    #[arg(long, value_name = "N")]
    tokens: Option<usize>,
    /// Let team-shared notes be loaded from this folder, besides the project
    #[arg(long, value_name = "DIR")]
    allow_root: Vec<PathBuf>,
    #[command(flatten)]
    index: IndexArgs,
}

#[derive(Serialize)]
struct Found<'a> {
    #[serde(flatten)]
    matches: &'a Matches,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    text_matches: Vec<Match<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    loaded: Option<&'a Loaded>,
}

pub(super) fn run(mut args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let lists_all = out.is_json() || args.load.is_some();
    let query = Query::new(args.query.join(" ")).limit(args.limit.unwrap_or(if lists_all {
        0
    } else {
        PLAIN_LIMIT
    }));
    args.index.folder.granted = args.allow_root;
    let find = |index: &IndexArgs| {
        let folder = index.open(project, out)?;
        anyhow::Ok(Index::find_once(folder.disk, &folder.options, query.clone())?.mark_missing())
    };
    let mut matches = find(&args.index)?;
    // The index file may be behind, and a miss can afford to read the notes.
    if matches.remedy() == Some(remedy::INDEX_NEW_FILES) {
        args.index.live = true;
        matches = find(&args.index).unwrap_or(matches);
    }
    let is_found = matches.total() > 0;
    // Scripts ask whether a tag is in use, so a match by text is offered and is still a miss.
    let is_live_miss = !is_found && matches.remedy().is_none();
    let by_text = is_live_miss.then(|| matches.clone().or_by_text()).transpose()?;
    let text_matches = Vec::from_iter(by_text.iter().flat_map(Matches::files));
    let read = |selection: &Selection| matches.read(selection, args.tokens);
    let loaded = args.load.as_ref().filter(|_| is_found).map(read).transpose()?;
    let warnings: Vec<Warning> =
        [matches.warnings(), loaded.as_ref().map_or(&[], Loaded::warnings)].concat();
    let text = loaded.as_ref().map_or(String::new(), |loaded| format!("\n\n{loaded}"));
    out.show_as(
        &Found { matches: &matches, text_matches, loaded: loaded.as_ref() },
        format_args!("{}{text}", by_text.as_ref().unwrap_or(&matches)),
        &warnings,
    )?;
    out.advise(matches.remedy())?;

    if is_found
        && loaded.is_none()
        && let Some(reply) = out.ask("\nLoad which files? (all / numbers / none)")?
    {
        let loaded = read(&reply.parse()?)?;
        out.show(&loaded, loaded.warnings())?;
    }
    Ok(Outcome::done_if(is_found))
}
