//! The pages that Obsidian or Logseq was told to leave out.

use regex_lite::{Regex, RegexBuilder};
use serde_json::Value;

use super::reason::Reason;
use crate::{FileError, Limits, Source, Text, Warning, json, path};

/// Where Obsidian's own plugin and Templater name their folder.
const TEMPLATE_SETTINGS: [(&str, &str); 2] = [
    (".obsidian/templates.json", "folder"),
    (".obsidian/plugins/templater-obsidian/data.json", "templates_folder"),
];

/// One rule of the vault or graph in the folder `dir`.
pub(super) struct EditorRule {
    dir: String,
    test: Test,
    pub(super) reason: Reason,
}

enum Test {
    /// The start of a path, in lower case.
    Prefix(String),
    Regex(Regex),
}

impl EditorRule {
    /// If the rule covers `page`: the name of the folder or file in its path that the rule is about.
    pub(super) fn covers<'p>(&self, page: &'p str) -> Option<&'p str> {
        let page = page[self.dir.len()..].trim_start_matches('/');
        match &self.test {
            Test::Prefix(prefix) if page.to_lowercase().starts_with(prefix) => {
                page.split('/').nth(prefix.trim_end_matches('/').matches('/').count())
            }
            Test::Regex(regex) if regex.is_match(page) => Some(path::file_name(page)),
            _ => None,
        }
    }
}

/// Reads the settings in one folder. A file that is broken costs a warning and its own rules.
pub(super) struct Reader<'a> {
    pub(super) source: &'a dyn Source,
    pub(super) dir: &'a str,
    pub(super) limits: &'a Limits,
    pub(super) warnings: &'a mut Vec<Warning>,
}

impl Reader<'_> {
    pub(super) fn obsidian(&mut self) -> Vec<EditorRule> {
        const APP: &str = ".obsidian/app.json";
        let mut rules = Vec::new();
        let app = self.json(APP);
        for filter in json::list(&app["userIgnoreFilters"]).iter().filter_map(Value::as_str) {
            let filter = filter.trim();
            let test = match filter.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                _ if filter.is_empty() || filter == "//" => continue,
                None => Test::Prefix(filter.to_lowercase()),
                Some(regex) => match RegexBuilder::new(regex).case_insensitive(true).build() {
                    Ok(regex) => Test::Regex(regex),
                    Err(error) => {
                        self.warn(APP, format!("the filter {filter} is not applied: {error}"));
                        continue;
                    }
                },
            };
            rules.push(self.rule(test, Reason::EditorExcluded));
        }
        for (file, key) in TEMPLATE_SETTINGS {
            let settings = self.json(file);
            let folder = settings[key].as_str().unwrap_or_default().trim().trim_matches('/');
            // Templates kept in the vault's root cannot be told from its notes.
            if !folder.is_empty() {
                let prefix = Test::Prefix(format!("{}/", folder.to_lowercase()));
                rules.push(self.rule(prefix, Reason::Template));
            }
        }
        rules
    }

    /// The strings of `:hidden ["/archive" "draft.md"]`.
    pub(super) fn logseq(&mut self) -> Vec<EditorRule> {
        let text = self.read("logseq/config.edn", |text| Ok(text.into_string()));
        let code: String = (text.unwrap_or_default().lines())
            .map(|line| line.split(';').next().unwrap_or_default())
            .collect();
        let hidden = code
            .split(":hidden")
            .skip(1)
            .find_map(|rest| Some(rest.trim_start().strip_prefix('[')?.split_once(']')?.0));
        let paths = hidden.unwrap_or_default().split('"').skip(1).step_by(2);
        let paths = paths.map(|path| path.trim_start_matches('/')).filter(|path| !path.is_empty());
        paths
            .map(|path| self.rule(Test::Prefix(path.to_lowercase()), Reason::EditorExcluded))
            .collect()
    }

    fn rule(&self, test: Test, reason: Reason) -> EditorRule {
        EditorRule { dir: self.dir.to_owned(), test, reason }
    }

    fn json(&mut self, file: &str) -> Value {
        let limits = self.limits;
        self.read(file, |text| json::parse(&text, limits)).unwrap_or_default()
    }

    fn read<T>(&mut self, file: &str, parse: impl Fn(Text) -> Result<T, FileError>) -> Option<T> {
        let path = path::join(self.dir, file);
        let text = Text::read(self.source, &path, self.limits.note_bytes, self.warnings);
        let parsed = text.and_then(|text| text.map(parse).transpose());
        parsed.map_err(|error| self.warnings.push(Warning::skipped(&path, &error))).ok().flatten()
    }

    fn warn(&mut self, file: &str, message: String) {
        self.warnings.push(Warning::new("bad-ignore-rule", path::join(self.dir, file), message));
    }
}
