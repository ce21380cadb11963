//! The user's cache folder.

pub(crate) mod command;

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use plaintext::Cache;

use crate::user;

const DEFAULT_MEBIBYTES: u64 = 2048;

static GRANTED: OnceLock<Cache> = OnceLock::new();

/// Our part of the user's cache folder.
pub(crate) fn folder() -> Option<PathBuf> {
    let native = || match std::env::consts::OS {
        "windows" => user::env_path("LOCALAPPDATA"),
        "macos" => Some(user::home()?.join("Library/Caches")),
        _ => Some(user::home()?.join(".cache")),
    };
    let cache =
        user::env_path("XDG_CACHE_HOME").filter(|path| path.is_absolute()).or_else(native)?;
    Some(cache.join("orienteer"))
}

/// Lets this run use the cache.
pub(crate) fn grant() {
    _ = folder().map(|folder| GRANTED.set(Cache::new(folder)));
}

pub(crate) fn granted() -> Option<&'static Cache> {
    GRANTED.get()
}

/// Keeps the cache in bounds if this run has added to it. The work that was asked for is done, so
/// a failure here is not one.
pub(crate) fn trim() {
    if let Some(cache) = granted().filter(|cache| cache.has_grown()) {
        _ = cache.trim(max_bytes().unwrap_or(DEFAULT_MEBIBYTES << 20));
    }
}

fn max_bytes() -> Result<u64> {
    let set = std::env::var("ORIENTEER_CACHE_MIB").ok().filter(|size| !size.is_empty());
    let mebibytes = set.map_or(Ok(DEFAULT_MEBIBYTES), |size| size.trim().parse());
    Ok(mebibytes.context("ORIENTEER_CACHE_MIB must be a whole number")?.saturating_mul(1 << 20))
}
