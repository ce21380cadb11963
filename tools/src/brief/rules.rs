//! The instruction files that govern some places, which a client loads only once it has opened them.

use std::ops::Range;

use globset::{GlobBuilder, GlobSet};
use orienteer_search::rank;
use plaintext::frontmatter::Frontmatter;
use plaintext::markdown::{self, BlockKind};
use plaintext::{Text, credentials, one_line, path};

use crate::Result;
use crate::call::Call;

const MOST_FILES: usize = 5;
/// The most paragraphs or items that are quoted of a file. One that has no more is quoted whole.
const MOST_RULES: usize = 3;
const RULE_TOKENS: usize = 60;

/// Files that hold for their own folder. Those of the root are loaded at a session's start.
const NESTED: [&str; 5] =
    ["AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"];

/// A client's folder of rules that name their own files.
struct Scoped {
    folder: &'static str,
    endings: &'static [&'static str],
    /// The key of the globs in a rule's frontmatter.
    key: &'static str,
    /// Whether a glob with no slash matches at any depth.
    floats: bool,
}

const SCOPED: [Scoped; 3] = [
    Scoped { folder: ".claude/rules/", endings: &[".md"], key: "paths", floats: true },
    Scoped { folder: ".cursor/rules/", endings: &[".mdc", ".md"], key: "globs", floats: true },
    Scoped {
        folder: ".github/instructions/",
        endings: &[".instructions.md"],
        key: "applyTo",
        floats: false,
    },
];

/// `about` is the task and what was found for it, and `files` are those that it may change.
pub(super) fn section(about: &str, files: &[String], call: &Call<'_>) -> Result<String> {
    if files.is_empty() {
        return Ok(String::new());
    }
    let (code, limits) = (call.code()?, call.toolbox.read.get_limits());
    let mut found = Vec::new();
    for rule in code.paths() {
        let Some((home, scoped)) = home_of(rule) else { continue };
        if !files.iter().any(|file| path::is_within(file, home)) {
            continue;
        }
        let Ok(Some(text)) = Text::read(&call.store(), rule, limits.note_bytes, &mut Vec::new())
        else {
            continue;
        };
        let front = Frontmatter::parse(rule, text.as_str(), limits, &mut Vec::new());
        let governs = |file: &String| match scoped {
            Some(scoped) => {
                scoped.governs(&front, home, file[home.len()..].trim_start_matches('/'))
            }
            None => true,
        };
        let (body, damaged) = (front.body_start(), text.damaged_lines());
        if let Some(first) =
            files.iter().position(|file| path::is_within(file, home) && governs(file))
        {
            found.push((first, rule, quoted(text.as_str(), body, &damaged, about, call)));
        }
    }
    found.sort_by_key(|(first, ..)| *first);
    let (mut lines, mut said) = (Vec::new(), Vec::new());
    for (first, rule, quotes) in found {
        // One client's file is often a copy of another's, or only includes it.
        let is_new = |quotes: &&Vec<String>| !said.contains(*quotes);
        if let Some(quotes) = quotes.as_ref().filter(is_new).filter(|_| said.len() < MOST_FILES) {
            lines.push(format!(
                "- {}, for {}",
                one_line(rule),
                one_line(path::file_name(&files[first]))
            ));
            lines.extend(quotes.iter().cloned());
            said.extend((!quotes.is_empty()).then(|| quotes.clone()));
        }
    }
    Ok(lines.join("\n"))
}

/// If `file` is an instruction file: the folder that it is for, and its kind if it has globs.
fn home_of(file: &str) -> Option<(&str, Option<&'static Scoped>)> {
    if !file.ends_with(".md") && !file.ends_with(".mdc") {
        return None;
    }
    let scoped = SCOPED.iter().find_map(|scoped| {
        let (home, _) = file.split_once(scoped.folder)?;
        let is_rule = scoped.endings.iter().any(|ending| file.ends_with(ending));
        is_rule.then(|| (home.trim_end_matches('/'), Some(scoped)))
    });
    let home = path::parent(file).trim_end_matches(".claude").trim_end_matches('/');
    scoped.or((NESTED.contains(&path::file_name(file)) && !home.is_empty()).then_some((home, None)))
}

impl Scoped {
    /// `file` is relative to `home`. A rule of the root that always holds is loaded at the start.
    fn governs(&self, front: &Frontmatter<'_>, home: &str, file: &str) -> bool {
        let lists = front.list(self.key);
        let is_always = front.string("alwaysApply").is_some_and(|it| it == "true")
            || (lists.is_empty() && self.key == "paths");
        if is_always {
            return !home.is_empty();
        }
        let matches = |glob: &str| {
            let glob = glob.trim().trim_matches(['"', '\'']).trim_start_matches("./");
            let lead = if self.floats && !glob.contains('/') { "**/" } else { "" };
            let glob = [lead, glob.trim_matches('/')].concat();
            // A set reports a glob that is too involved, where a single matcher would panic.
            let built = GlobBuilder::new(&glob).literal_separator(true).build();
            let Ok(matcher) = built.and_then(|glob| GlobSet::new([glob])) else { return false };
            let mut folders = file.match_indices('/').map(|(end, _)| &file[..end]);
            matcher.is_match(file)
                || (!glob.ends_with('*') && folders.any(|it| matcher.is_match(it)))
        };
        lists.iter().any(|list| globs(list).any(matches))
    }
}

/// The items of a list with commas, which braces may hold too.
fn globs(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    list.split(move |c| {
        depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        c == ',' && depth == 0
    })
}

/// The rules in `text` that bear on `about`, each with its line. `None` if it has none of its own.
fn quoted(
    text: &str,
    body: usize,
    damaged: &[usize],
    about: &str,
    call: &Call<'_>,
) -> Option<Vec<String>> {
    let secrets = credentials::find(text);
    let mut rules = rules(text, body);
    rules.retain(|(_, range)| {
        !text[range.clone()].starts_with('@') || text[range.clone()].contains(' ')
    });
    if rules.is_empty() {
        return None;
    }
    if rules.len() > MOST_RULES {
        let texts = rules.iter().map(|(heading, range)| (*heading, &text[range.clone()]));
        let ranked = rank(texts, about, &call.settings.synonyms.iter().collect());
        rules = ranked.iter().take(MOST_RULES).map(|it| rules[it.at].clone()).collect();
        rules.sort_by_key(|(_, range)| range.start);
    }
    let quote = |(_, range): (&str, Range<usize>)| {
        let lines = plaintext::line_of(text, range.start)..=plaintext::line_of(text, range.end);
        // A part of a key that goes on beyond the rule would not be recognised.
        let is_cut = secrets.iter().any(|it| {
            it.start < range.end
                && range.start < it.end
                && (it.start < range.start || it.end > range.end)
        });
        let rule = &text[range];
        let item = ["- ", "* ", "+ "].iter().find_map(|marker| rule.strip_prefix(marker));
        let rule = credentials::redact(item.unwrap_or(rule).trim_start());
        let is_sound = !is_cut && !damaged.iter().any(|line| lines.contains(line));
        is_sound.then(|| format!("  {}: {}", lines.start(), call.cap.of(RULE_TOKENS).clip(&rule)))
    };
    Some(rules.into_iter().filter_map(quote).collect())
}

/// Each paragraph, item or table row after the byte `body`, with its code and the heading above it.
fn rules(text: &str, body: usize) -> Vec<(&str, Range<usize>)> {
    // What `setup` wrote says only to call us.
    let mark = |mark| text.find(mark).unwrap_or_default();
    let ours = mark("<!-- orienteer:start")..mark("<!-- orienteer:end");
    let (mut rules, mut heading) = (Vec::<(&str, Range<usize>)>::new(), "");
    for block in markdown::blocks(&text[body..]) {
        let range = body + block.range.start..body + block.range.end;
        match (block.kind, rules.last_mut()) {
            _ if ours.contains(&range.start) => {}
            (BlockKind::Heading(_), _) => heading = &text[range],
            (BlockKind::TableHead, _) => {}
            (BlockKind::Code, Some((_, last))) if text[last.end..range.start].trim().is_empty() => {
                last.end = range.end;
            }
            _ => rules.push((heading, range)),
        }
    }
    rules
}
