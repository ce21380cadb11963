//! One spelling for the paths of every framework.

/// Stands for the method of a route that names none.
pub(super) const ANY: &str = "ANY";
pub(super) const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const LONGEST_PATH: usize = 512;

/// The HTTP method that `word` names, in any case.
pub(super) fn method(word: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))
}

/// `METHOD /path`, with each parameter as `{name}`. `None` if the parts do not make a path.
pub(super) fn new<'a>(method: &str, parts: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut path = String::new();
    for part in parts {
        if part.len() > LONGEST_PATH || part.contains("://") {
            return None;
        }
        for segment in with_braces(part).split('/').filter(|segment| !segment.is_empty()) {
            path.push('/');
            match segment.strip_prefix([':', '*']).map(leading_name) {
                Some(name) if !name.is_empty() => path.extend(["{", name, "}"]),
                _ if segment == "*" => path.push_str("{}"),
                _ => path.push_str(segment),
            }
        }
    }
    let is_path = path.len() <= LONGEST_PATH
        && !path.contains(|c: char| c.is_whitespace() || c.is_control() || "\"`\\<>".contains(c));
    is_path.then(|| format!("{method} {}", if path.is_empty() { "/" } else { &path }))
}

/// What two spellings of one endpoint have in common: parameters lose their names.
pub(super) fn shape(endpoint: &str) -> String {
    let segments = endpoint.trim_end_matches('/').split('/');
    let erased = segments.map(|s| if s.starts_with([':', '{', '<']) { "{}" } else { s });
    erased.collect::<Vec<_>>().join("/")
}

/// Rewrites `<int:id>`, `{id:[0-9]+}`, `(?P<id>\d+)` and their kin as `{id}`, and drops a query.
fn with_braces(path: &str) -> String {
    let (mut out, mut rest) = (String::new(), path.trim().trim_start_matches('^'));
    while let Some(at) = rest.find(['{', '<', '(', '?', '#']) {
        out.push_str(&rest[..at]);
        let (open, close) = match rest.as_bytes()[at] {
            b'{' => ('{', '}'),
            b'<' => ('<', '>'),
            b'(' => ('(', ')'),
            // An optional part, or a query.
            _ if rest[at + 1..].starts_with('/') => {
                rest = &rest[at + 1..];
                continue;
            }
            _ => return out,
        };
        let mut depth = 0;
        let closes = |c| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth == 0
        };
        let end = rest[at..].find(closes).map_or(rest.len(), |end| at + end);
        let inner = &rest[at + 1..end];
        let name = match open {
            '{' => leading_name(inner.trim_start_matches(['*', '?'])),
            '<' => leading_name(inner.rsplit(':').next().unwrap_or(inner)),
            _ => inner.split_once('<').map_or("", |(_, group)| leading_name(group)),
        };
        let follows_name = out.rsplit('/').next().is_some_and(|last| last.starts_with(':'));
        match name {
            "" if inner == "$" || follows_name => {}
            "" => out.push_str("{}"),
            name => out.extend(["{", name, "}"]),
        }
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    out + rest.trim_end_matches('$').replace("\\.", ".").as_str()
}

fn leading_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    text[..end.unwrap_or(text.len())].trim_end_matches('.')
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_framework_spells_a_parameter_alike() {
        for written in [
            "/pots/:id",
            "pots/:id?",
            r"/pots/:id(\d+)",
            "/pots/*id",
            "/pots/{id:[0-9]{2}}/",
            "/pots/{*id}",
            "/pots/{id...}",
            "/pots/{id=shelves/*}",
            "/pots/<int:id>",
            "/pots/<id..>?<page>",
            r"^pots/(?P<id>\d+)/$",
            r"^pots/(?P<id>[^/]+)/?$",
            "/pots/{id}/{$}",
        ] {
            assert_eq!(super::new("GET", ["/", written]).as_deref(), Some("GET /pots/{id}"));
        }
        assert_eq!(super::new("GET", ["not a path"]), None);
    }
}
