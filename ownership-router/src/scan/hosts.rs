//! Names that may be the host of another repo. Those that match no repo are dropped later.

const ADDRESS_ENDINGS: [&str; 9] = [
    "_BASE_URL",
    "_URL",
    "_URI",
    "_ADDR",
    "_ADDRESS",
    "_HOST",
    "_HOSTNAME",
    "_ENDPOINT",
    "_TARGET",
];
/// `FRONTEND_URL` and the like are used for links and CORS, so they make no dependency.
const PUBLIC_FACES: [&str; 6] = ["FRONTEND", "WEB", "APP", "SITE", "UI", "CLIENT"];

/// The internal hosts in the addresses of `text`, or `text` itself if it is `host:port`.
pub(super) fn in_text(text: &str) -> impl Iterator<Item = &str> {
    let is_port = |port: &str| port.len() > 1 && port.parse::<u16>().is_ok();
    let bare = text.split_once(':').filter(|(_, port)| is_port(port)).map(|_| text);
    let addresses = text.split("://").skip(1).map(|rest| rest.trim_start_matches('/'));
    addresses.chain(bare).filter_map(internal_host)
}

/// The host that a variable such as `CART_SERVICE_ADDR` is named after.
pub(super) fn in_variable(name: &str) -> Option<&str> {
    let host = ADDRESS_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending))?;
    let host = ["NEXT_PUBLIC_", "REACT_APP_", "VITE_"]
        .iter()
        .fold(host, |host, prefix| host.strip_prefix(prefix).unwrap_or(host));
    (!name.ends_with("_URL") || !PUBLIC_FACES.contains(&host)).then_some(host)
}

/// The hosts that a setting points at, by its value or else by its name.
pub(super) fn in_setting(key: &str, value: &str) -> Vec<String> {
    let named = in_variable(key);
    if (named.is_none() && key.ends_with("_URL")) || key.to_ascii_uppercase().contains("ORIGIN") {
        return Vec::new();
    }
    let plain = internal_host(value).filter(|host| named.is_some() && host.len() == value.len());
    in_text(value).chain(plain).chain(named).map(str::to_owned).collect()
}

/// The first label of the host that `address` starts with, unless that is on the internet.
fn internal_host(address: &str) -> Option<&str> {
    let in_authority = |c: char| c.is_ascii_alphanumeric() || "-_.:@".contains(c);
    let authority = address.split(|c| !in_authority(c)).next()?;
    let host = authority.rsplit('@').next()?.split(':').next()?;
    let (first, domain) = host.split_once('.').unwrap_or((host, ""));
    let is_internal = matches!(
        domain.rsplit('.').next(),
        Some("" | "svc" | "local" | "internal" | "consul" | "default" | "api")
    );
    (is_internal && !first.is_empty()).then_some(if domain == "api" { host } else { first })
}
