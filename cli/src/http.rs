//! What every outgoing request shares: whom it trusts, and when it goes through a proxy.

use std::net::IpAddr;

use anyhow::{Result, bail};
use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// What to do about an error that [`is_untrusted`].
pub(crate) const TRUST_REMEDY: &str =
    "add its authority to the system's trust store, or name its PEM file in SSL_CERT_FILE";

/// The settings for requests to `address`. Those to this machine pass by any proxy.
pub(crate) fn config(address: &Uri) -> Result<ConfigBuilder<AgentScope>> {
    #[allow(deprecated, reason = "the provider with post-quantum key exchange needs cmake")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider)
        .root_certs(roots(address)?)
        .build();
    let config = Agent::config_builder().tls_config(tls);
    let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback());
    Ok(if is_local { config.proxy(None) } else { config })
}

/// Whether no trusted authority signed the server's certificate.
pub(crate) fn is_untrusted(error: &ureq::Error) -> bool {
    let cause = match error {
        ureq::Error::Rustls(cause) => Some(cause),
        ureq::Error::Io(error) => error.get_ref().and_then(|cause| cause.downcast_ref()),
        _ => None,
    };
    cause == Some(&rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer))
}

/// The system's authorities or those of `SSL_CERT_FILE`, and Mozilla's, since a container may
/// have none of its own.
fn roots(address: &Uri) -> Result<RootCerts> {
    let system = rustls_native_certs::load_native_certs();
    if let Some(file) = std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty())
        && system.certs.is_empty()
        && address.scheme_str() == Some("https")
    {
        let cause = system.errors.first().map_or("it has none".to_owned(), ToString::to_string);
        bail!("no certificate was read from {} ({cause}); correct SSL_CERT_FILE", file.display());
    }
    let all = system.certs.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    Ok(all.map(|der| Certificate::from_der(der).to_owned()).into())
}
