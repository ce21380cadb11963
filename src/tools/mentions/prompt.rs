//! Telling the work in a prompt from what else arrives as one.

const POLITE: [&str; 18] = [
    "and", "can", "could", "great", "just", "let's", "lets", "now", "ok", "okay", "please", "then",
    "thanks", "yes", "you", "go", "ahead", "good",
];
/// These start a git chore whatever follows.
const GIT_VERBS: [&str; 7] = ["git", "gh", "rebase", "stash", "squash", "amend", "cherry-pick"];
/// These start one only beside a word of [`GIT_NOUNS`]: "push notifications fail" is work.
const GIT_OR_PLAIN_VERBS: [&str; 14] = [
    "check", "checkout", "commit", "create", "delete", "make", "merge", "open", "pull", "push",
    "revert", "stage", "switch", "tag",
];
const GIT_NOUNS: [&str; 14] = [
    "branch", "branches", "change", "changes", "commit", "commits", "develop", "main", "master",
    "message", "origin", "pr", "trunk", "upstream",
];

/// What the person wrote, or `None` if that is nothing or a git chore.
pub(super) fn work_in(prompt: &str) -> Option<String> {
    let text = without_notifications(prompt);
    (!text.trim().is_empty() && !is_git_chore(&text)).then_some(text)
}

/// Hosts wrap their own messages in tags such as `<task-notification>` or `<ide_selection>`, at the
/// start of a line. No HTML element has such a name.
fn without_notifications(prompt: &str) -> String {
    let (mut kept, mut closing) = (String::new(), None);
    for line in prompt.split_inclusive('\n') {
        closing = closing.or_else(|| Some(format!("</{}>", host_tag(line, prompt)?)));
        match closing.as_deref().map(|closing| line.split_once(closing)) {
            None => kept += line,
            Some(None) => {}
            Some(Some((_, rest))) => {
                kept += rest;
                closing = None;
            }
        }
    }
    kept
}

fn host_tag<'a>(line: &'a str, prompt: &str) -> Option<&'a str> {
    let name = line.trim_start().strip_prefix('<')?.split(['>', ' ']).next()?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte));
    let is_hosts = is_name && name.contains(['-', '_']) && !name.starts_with("pasted");
    (is_hosts && prompt.contains(&format!("</{name}>"))).then_some(name)
}

fn is_git_chore(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    let words =
        text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut words = words.skip_while(|word| POLITE.contains(word));
    let verb = words.next().unwrap_or_default();
    // More lines bring a log or a trace, which is work.
    !text.contains('\n')
        && (GIT_VERBS.contains(&verb)
            || GIT_OR_PLAIN_VERBS.contains(&verb) && words.any(|word| GIT_NOUNS.contains(&word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hosts_message_is_removed_and_the_persons_words_stay() {
        let notice =
            "<task-notification>\n<summary>Agent \"build\" done</summary>\n</task-notification>";
        assert_eq!(work_in(notice), None);
        assert_eq!(work_in(&format!("{notice}\nfix the kiln")).unwrap().trim(), "fix the kiln");
        assert_eq!(work_in("<ide_opened_file>a.rs</ide_opened_file> why?").unwrap(), " why?");
        for prompt in ["<div>the kiln</div>", "<kiln-dial> does not turn"] {
            assert_eq!(work_in(prompt).unwrap(), prompt);
        }
    }

    #[test]
    fn a_git_chore_is_no_work_but_its_words_can_be() {
        for chore in ["git checkout main and pull", "OK, please push the kiln branch.", "squash it"]
        {
            assert_eq!(work_in(chore), None, "{chore}");
        }
        for work in
            ["push notifications fail", "checkout is slow", "git push fails:\npanic in hook"]
        {
            assert!(work_in(work).is_some(), "{work}");
        }
    }
}
