//! What is wrong with a vault.

use orienteer_search::words;
use plaintext::frontmatter::Frontmatter;
use plaintext::{Finding, markdown, path, read_each, walk};

use crate::pages::files::{ENTRY_FILES, QUESTIONS};
use crate::pages::links::Resolver;
use crate::{Result, Vault};

impl Vault {
    /// What is wrong with the vault, in the shape that all Orienteer engines share.
    ///
    /// It looks for files that cannot be read, questions that wait (`pending-question`), and dead links
    /// (`dead-link`) and credentials (`credential`) in `memory/` and `wiki/`. A vault that has any of its
    /// own files is asked for the others (`missing-file`). It reads the files as they are now, and no
    /// finding depends on the time.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if the folder cannot be listed, or is past a limit.
    pub fn findings(&self, _now: jiff::Timestamp) -> Result<Vec<Finding>> {
        let (source, read) = (self.store().source(), &self.store().options().read);
        let mut warnings = self.warnings().to_vec();
        let mut findings = Vec::new();
        let is_vault = Self::exists_in(source);
        let is_missing = |file: &&str| is_vault && !source.exists(file).unwrap_or(true);
        for file in ENTRY_FILES.into_iter().filter(is_missing) {
            let message = "it is missing, and question notes need it";
            findings.push(Finding::with_action("missing-file", file, message, crate::remedy::INIT));
        }

        // A link may lead to any file of the project, or to a question in a folder that git ignores.
        let scope = walk::Scope::git_only(source, read);
        let mut all = scope.list("", |_| true)?.files;
        all.extend(scope.list_state(QUESTIONS, |_| true).unwrap_or_default().files);
        all.extend_from_slice(self.paths());
        all.sort();
        all.dedup();
        let is_ours =
            |file: &&String| ["memory/", "wiki/"].iter().any(|folder| file.starts_with(folder));
        let notes: Vec<_> = all.iter().filter(is_ours).filter(|file| path::is_note(file)).collect();
        let resolver = Resolver::default();
        let found = read_each(source, &notes, read, &mut warnings, |_, text, warnings| {
            let (file, text) = (text.path(), text.as_str());
            warnings.extend(plaintext::credentials::report(file, text));
            let frontmatter = Frontmatter::parse(file, text, read.get_limits(), warnings);
            let is_live = |target: &str| {
                let is_there = |place: String| {
                    source.exists(&place).unwrap_or(false)
                        || source.list(&place).is_ok_and(|in_it| !in_it.is_empty())
                };
                resolver.resolve(&all, file, target).is_some()
                    || ["", path::parent(file)]
                        .into_iter()
                        .map(|folder| path::join(folder, target))
                        .any(is_there)
            };
            let mut findings = dead_links(file, text, frontmatter.body_start(), is_live);
            findings.extend(pending(file, &frontmatter));
            findings
        })?;
        findings.extend(found.into_iter().flatten().flatten());
        warnings.sort();
        warnings.dedup();
        findings.extend(warnings.into_iter().map(Finding::from));
        Ok(findings)
    }
}

fn dead_links(
    file: &str,
    text: &str,
    body_start: usize,
    is_live: impl Fn(&str) -> bool,
) -> Vec<Finding> {
    let (mut line, mut counted) = (1, 0);
    let dead =
        markdown::links(&text[body_start..]).into_iter().filter(|link| !is_live(&link.target));
    dead.map(|link| {
        let at = (body_start + link.range.start).max(counted);
        line += plaintext::line_of(&text[counted..], at - counted) - 1;
        counted = at;
        let message = format!("the link to `{}` leads nowhere", link.target);
        Finding::new("dead-link", file, message, "correct the link, or write the page")
            .at_line(line)
    })
    .collect()
}

fn pending(file: &str, frontmatter: &Frontmatter<'_>) -> Option<Finding> {
    let is_pending =
        super::is_question(file) && words::fold(&frontmatter.string("status")?) == "pending";
    let remedy = crate::remedy::ANSWER_PENDING;
    is_pending.then(|| {
        Finding::with_action("pending-question", file, "the question has no answer yet", remedy)
    })
}
