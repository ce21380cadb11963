//! What is worth saying to an agent that has not asked: only what is new and probably right.

mod prompt;

use std::collections::HashSet;

use code_search::{CodeIndex, FileMatch, Place, Reason, Results};
use knowledge_index::{Index, Origin, Query};
use orienteer_search::words;
use ownership_router::{Router, Scoring, SourceEvidence};
use plaintext::{one_line, path, shown};
use serde::Serialize;

use super::call::Call;
use super::{Result, Toolbox};

const MOST_FILES: usize = 3;
const MOST_NOTES_ON_A_FILE: usize = 5;
/// Nobody asked, so an owner that no file confirms must be surer than a verdict needs.
const LEAST_PROBABILITY: f64 = 0.9;
/// A remark of a few words can be about anything.
const LEAST_WORDS: usize = 4;
/// One word, such as "shipping", has everyday meanings too.
const LEAST_WORDS_OF_EVIDENCE: usize = 2;

/// Context to add to a conversation. It is usually empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mentions {
    /// Lines for the model.
    pub text: String,
    /// An opaque key for each note, file and repo in them. Hand these back as `told`, and each is
    /// mentioned once.
    pub keys: Vec<String>,
}

impl Toolbox {
    /// The notes, functions and owner that a user's prompt is probably about.
    ///
    /// It indexes only a few changed files, and loads no model. An engine that is missing or broken adds nothing;
    /// [`check`](Self::check) says why.
    ///
    /// ```
    /// use std::collections::HashSet;
    ///
    /// let toolbox = orienteer_tools::Toolbox::open("../examples/pottery")?;
    /// let mut told = HashSet::new();
    /// let mentions = toolbox.mentions_for_prompt("Why is everyone logged out?", &told)?;
    /// assert!(mentions.text.contains("rotate-signing-keys.md"));
    /// told.extend(mentions.keys);
    /// assert_eq!(toolbox.mentions_for_prompt("Why is everyone logged out?", &told)?.text, "");
    /// # Ok::<(), orienteer_tools::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the project's settings cannot be read.
    pub fn mentions_for_prompt(&self, prompt: &str, told: &HashSet<String>) -> Result<Mentions> {
        let mut mentions = Mentions::default();
        let limit = self.read.get_limits().query_bytes;
        let Some(work) = prompt::work_in(&prompt[..prompt.floor_char_boundary(limit)]) else {
            return Ok(mentions);
        };
        let call = Call::new(self)?;
        let is_chore = prompt::is_git_chore(&work);
        if !is_chore {
            _ = mentions.add_notes(&work, told, &call);
        }
        let Ok(Some(code)) = CodeIndex::load_if_ready(call.store(), &call.code_options()) else {
            return Ok(mentions);
        };
        let mut found =
            code.pointed_at(code_search::Query::new(&work).limit(30)).unwrap_or_default();
        // A chore's words match by chance, but an identifier in it does not.
        found.files.retain(|file| !is_chore || file.reason == Reason::Identifier);
        mentions.add_places(&found, &work, told);
        // A file's path says whose it is.
        if !is_chore && found.files.is_empty() {
            _ = mentions.add_owner(&work, code, told, &call);
        }
        Ok(mentions)
    }

    /// The notes about a file that the agent has just read or edited. `file` is relative to the root.
    ///
    /// # Errors
    ///
    /// If the project's settings cannot be read.
    pub fn mentions_for_file(&self, file: &str, told: &HashSet<String>) -> Result<Mentions> {
        let mut mentions = Mentions::default();
        _ = mentions.add_notes_on(file, told, &Call::new(self)?);
        Ok(mentions)
    }
}

impl Mentions {
    fn add_notes(&mut self, work: &str, told: &HashSet<String>, call: &Call<'_>) -> Result<()> {
        let (folder, options) = call.knowledge()?;
        let index = Index::load(folder.clone(), &options.origin(Origin::FileOrLive))?;
        let is_known = |note: &str| told.contains(&key("note", note)) || names_file(work, note);
        let notes = index.confirm(index.surface_unseen(work, is_known)?.files, is_known);
        let lines = notes.iter().map(|note| (key("note", &note.path), note.to_string()));
        self.add(
            &format!("Notes in {} that match this prompt:", folder.place("").display()),
            lines,
        );
        Ok(())
    }

    fn add_notes_on(&mut self, file: &str, told: &HashSet<String>, call: &Call<'_>) -> Result<()> {
        let (folder, options) = call.knowledge()?;
        let options = options.origin(Origin::FileOrLive);
        let notes = Index::find_once(folder.clone(), &options, Query::about([file]))?;
        let notes = notes.confirmed(MOST_NOTES_ON_A_FILE, |note| told.contains(&key("note", note)));
        let lines = notes.iter().map(|note| (key("note", &note.path), note.to_string()));
        self.add(&format!("Notes in {} about {file}:", folder.place("").display()), lines);
        Ok(())
    }

    fn add_places(&mut self, found: &Results, work: &str, told: &HashSet<String>) {
        let line = |file: &FileMatch| {
            let holds = |place: &&Place| {
                place.path == file.path
                    && file.line.is_some_and(|it| (place.lines[0]..=place.lines[1]).contains(&it))
            };
            let place = found
                .places
                .iter()
                .filter(holds)
                .find_map(|it| Some((it.lines, it.symbol.as_ref()?)));
            match place {
                Some(([first, last], symbol)) => Some((
                    key("place", &format!("{} {symbol}", file.path)),
                    one_line(&format!("{}:{first}-{last} {symbol}: {}", file.path, file.why))
                        .into_owned(),
                )),
                None => Some((key("file", &file.path), file.to_string())),
            }
            .filter(|(key, _)| !told.contains(key))
            .filter(|_| !names_path(work, &file.path))
        };
        self.add(
            "Code that this prompt points at:",
            found.files.iter().take(MOST_FILES).filter_map(line),
        );
    }

    fn add_owner(
        &mut self,
        work: &str,
        code: CodeIndex,
        told: &HashSet<String>,
        call: &Call<'_>,
    ) -> Result<()> {
        let said = content_words(work);
        if said.len() < LEAST_WORDS {
            return Ok(());
        }
        let router =
            Router::load(call.store(), &call.router_options().source(SourceEvidence::IfIndexed))?;
        // An only repo owns everything, which is no news.
        if router.is_one_product() {
            return Ok(());
        }
        // Only this model's verdict is a probability.
        let routing = router.with_code(code).route(work, Scoring::Evidence)?;
        let Some(owner) = routing.owner() else { return Ok(()) };
        let is_said = content_words(&owner.name).iter().all(|word| said.contains(word));
        let key = key("repo", &owner.name);
        let terms = owner.evidence.iter().map(|found| found.via.as_ref().unwrap_or(&found.term));
        let evidence: HashSet<_> = terms.flat_map(|term| content_words(term)).collect();
        let is_likely =
            owner.score >= LEAST_PROBABILITY && evidence.len() >= LEAST_WORDS_OF_EVIDENCE;
        if is_likely && !is_said && !told.contains(&key) {
            self.text += &shown(&format!("The repo that probably owns this: {owner}\n"));
            self.keys.push(key);
        }
        Ok(())
    }

    fn add(&mut self, heading: &str, lines: impl Iterator<Item = (String, String)>) {
        for (position, (key, line)) in lines.enumerate() {
            if position == 0 {
                self.text.extend([&shown(heading), "\n"]);
            }
            self.text.extend(["- ", &shown(&line), "\n"]);
            self.keys.push(key);
        }
    }
}

fn key(kind: &str, name: &str) -> String {
    format!("{kind} {name}")
}

/// Folded and without a plural `s`, so that "payment" counts as having said `payments`.
fn content_words(text: &str) -> HashSet<String> {
    let mut found = HashSet::new();
    words::each(text, |word| {
        let is_single = !matches!(word.kind, words::Kind::Compound | words::Kind::Pair);
        if is_single && !words::is_stop_word(word.text) {
            found.insert(word.text.trim_end_matches('s').to_owned());
        }
    });
    found
}

fn names_file(text: &str, file: &str) -> bool {
    paths_in(text).any(|said| path::file_name(said) == path::file_name(file))
}

/// A container's path that ends in it does not count: it cannot be opened here.
fn names_path(text: &str, file: &str) -> bool {
    paths_in(text).any(|said| said.trim_start_matches("./") == file)
}

fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
    words.map(|word| word.trim_end_matches('.'))
}
