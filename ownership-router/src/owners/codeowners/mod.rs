//! CODEOWNERS files, read by GitHub's or GitLab's rules.
//!
//! | | GitHub | GitLab |
//! |---|---|---|
//! | What decides | The last matching line | That of each section |
//! | A line without owners | Leaves the path unowned | Takes its section's owners |
//! | `docs/*` | Files directly in the top `docs` | In any `docs` |
//! | `/docs` | That file or folder | Only that file |
//! | `[sku]` | Those characters | One of them |
//! | `!pattern` | Skipped, with a warning | Excludes the path from its section |
//! | A word that is no owner | The line is skipped | The word is skipped |
//! | `# @name` after the owners | A comment | An owner |
//!
//! ```
//! use ownership_router::codeowners::CodeOwners;
//!
//! let file = CodeOwners::parse("CODEOWNERS", "* @shop/all\n/kiln/ @shop/firing\n");
//! assert_eq!(file.owners("kiln/src/cone.rs"), ["@shop/firing"]);
//! assert_eq!(file.deciding_rules("README.md")[0].line(), 1);
//! ```

mod grammar;
mod pattern;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use plaintext::Warning;

use grammar::Line;
use pattern::Pattern;

/// A parsed CODEOWNERS file.
#[derive(Clone, Debug)]
pub struct CodeOwners {
    sections: Vec<Section>,
    rules: Vec<Rule>,
    /// Each rule under one name that a path must hold to match it, or under `""` if there is none.
    by_name: HashMap<String, Vec<usize>>,
    warnings: Vec<Warning>,
}

/// Whose rules a file follows. They differ in syntax, and in what the same pattern matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The last matching line of the file decides.
    GitHub,
    /// The last matching line of each section decides.
    GitLab,
}

/// One line that gives a pattern its owners.
#[derive(Clone, Debug)]
pub struct Rule {
    written: String,
    pattern: Pattern,
    owners: Arc<[String]>,
    line: usize,
    section: Option<usize>,
    is_exclusion: bool,
}

/// A named group of rules in a GitLab file. Headings that differ only in case are one section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    name: String,
    is_optional: bool,
    approvals: u32,
}

/// Reads `github` or `gitlab`, in any case.
impl std::str::FromStr for Dialect {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.trim().to_ascii_lowercase() {
            "github" => Ok(Self::GitHub),
            "gitlab" => Ok(Self::GitLab),
            _ => Err(crate::Error::UnknownDialect(name.to_owned())),
        }
    }
}

impl CodeOwners {
    /// Parses `text`, the content of the file at `path`. A bad line is skipped with a warning.
    ///
    /// A file in `.github/` is GitHub's and one in `.gitlab/` is GitLab's. Any other is GitLab's
    /// if it has a section heading or an `@@role`.
    pub fn parse(path: &str, text: &str) -> Self {
        let dialect = match plaintext::path::file_name(plaintext::path::parent(path)) {
            ".github" => Dialect::GitHub,
            ".gitlab" => Dialect::GitLab,
            _ if lines(text).any(grammar::is_gitlab_only) => Dialect::GitLab,
            _ => Dialect::GitHub,
        };
        Self::parse_as(path, text, dialect)
    }

    /// Parses `text` by the rules of `dialect`. `path` only names the file in warnings.
    pub fn parse_as(path: &str, text: &str, dialect: Dialect) -> Self {
        let (mut sections, mut rules, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let mut section_by_name = HashMap::new();
        let (mut section, mut default_owners) = (None, Arc::<[String]>::default());
        for (text, line) in lines(text).zip(1..) {
            let mut warn = |message: String| {
                warnings.push(Warning::new("bad-codeowners-line", path, message).at_line(line));
            };
            match grammar::line(text, dialect, &mut warn) {
                None => {}
                Some(Line::Heading(heading, owners)) => {
                    let index = *section_by_name
                        .entry(heading.name.to_lowercase())
                        .or_insert(sections.len());
                    match sections.get_mut(index) {
                        Some(earlier) => Section::absorb(earlier, &heading),
                        None => sections.push(heading),
                    }
                    (section, default_owners) = (Some(index), owners.into());
                }
                Some(Line::Entry { pattern, is_exclusion, owners }) => rules.push(Rule {
                    written: pattern.to_owned(),
                    pattern: Pattern::new(pattern, dialect),
                    owners: match owners {
                        _ if is_exclusion => Arc::default(),
                        owners if owners.is_empty() => default_owners.clone(),
                        owners => owners.into(),
                    },
                    line,
                    section,
                    is_exclusion,
                }),
            }
        }
        Self { sections, by_name: index_by_rarest_name(&rules), rules, warnings }
    }

    /// The owners of `path`, as written and without repeats.
    ///
    /// `path` is relative to the repository, with `/`. End it with `/` to ask about a folder.
    pub fn owners(&self, path: &str) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.deciding_rules(path)
            .into_iter()
            .flat_map(|rule| rule.owners().iter().map(String::as_str))
            .filter(|owner| seen.insert(*owner))
            .collect()
    }

    /// The rule that decides `path` in each section, in the order of the sections.
    ///
    /// A rule without owners decides that the path has none.
    pub fn deciding_rules(&self, path: &str) -> Vec<&Rule> {
        let is_named = |name: &&str| !matches!(*name, "" | ".");
        let mut names: Vec<&str> = path.split('/').filter(is_named).collect();
        if path.ends_with('/') || names.is_empty() {
            // A nameless file stands for whatever the folder holds: only `*` matches it.
            names.push("");
        }
        let keys: HashSet<&str> = names.iter().copied().chain([""]).collect();
        let candidates = keys.iter().filter_map(|key| self.by_name.get(*key));
        let mut deciding = BTreeMap::new();
        for rule in candidates.flatten().map(|&index| &self.rules[index]) {
            if rule.pattern.matches(&names) {
                let best = deciding.entry(rule.section).or_insert(rule);
                // No later line brings back what an exclusion took out.
                if (rule.is_exclusion, rule.line) > (best.is_exclusion, best.line) {
                    *best = rule;
                }
            }
        }
        deciding.into_values().collect()
    }

    /// The section that one of this file's rules stands in, if any.
    pub fn section_of(&self, rule: &Rule) -> Option<&Section> {
        self.sections.get(rule.section?)
    }

    /// Every valid rule, in the file's order.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The lines, and parts of lines, that were skipped.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl Rule {
    /// The pattern as written, less the `!` of an exclusion.
    pub fn pattern(&self) -> &str {
        &self.written
    }

    /// The line's owners, or else those of the heading above it.
    pub fn owners(&self) -> &[String] {
        &self.owners
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether it is a GitLab `!pattern`, which takes paths out of its section.
    pub fn is_exclusion(&self) -> bool {
        self.is_exclusion
    }
}

impl Section {
    /// The name, as first written.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its owners' approval is optional: every heading of it starts with `^`.
    pub fn is_optional(&self) -> bool {
        self.is_optional
    }

    /// How many approvals it asks for, at least 1.
    pub fn approvals(&self) -> u32 {
        self.approvals
    }

    fn absorb(&mut self, repeat: &Self) {
        self.is_optional &= repeat.is_optional;
        self.approvals = self.approvals.max(repeat.approvals);
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    text.lines().flat_map(|line| line.split('\r'))
}

/// Keeps a look-up from trying every rule of a file that has tens of thousands.
fn index_by_rarest_name(rules: &[Rule]) -> HashMap<String, Vec<usize>> {
    let mut counts = HashMap::<&str, usize>::new();
    for name in rules.iter().flat_map(|rule| rule.pattern.names()) {
        *counts.entry(name).or_default() += 1;
    }
    let mut index = HashMap::<String, Vec<usize>>::new();
    for (position, rule) in rules.iter().enumerate() {
        let rarest = rule.pattern.names().min_by_key(|name| counts[name]);
        let key = rarest.unwrap_or_default().to_owned();
        index.entry(key).or_default().push(position);
    }
    index
}
