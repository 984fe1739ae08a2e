//! Serves over HTTPS, with a certificate that may be rotated on disk.

use std::net::TcpListener;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use axum::Router;
use axum_server::Handle;
use axum_server::tls_rustls::RustlsConfig;
use tracing::{info, warn};

const RELOAD: Duration = Duration::from_secs(5);

pub struct Certificate {
    pub chain: PathBuf,
    pub key: PathBuf,
}

impl Certificate {
    fn read(&self) -> anyhow::Result<(Vec<u8>, Vec<u8>)> {
        let read = |path: &PathBuf| std::fs::read(path).with_context(|| path.display().to_string());
        Ok((read(&self.chain)?, read(&self.key)?))
    }

    /// A pair that is half written does not load, and the one before it stays in use.
    async fn keep_fresh(&self, config: &RustlsConfig, mut last: (Vec<u8>, Vec<u8>)) {
        loop {
            tokio::time::sleep(RELOAD).await;
            let Some(pair) = self.read().ok().filter(|pair| *pair != last) else { continue };
            match config.reload_from_pem(pair.0.clone(), pair.1.clone()).await {
                Ok(()) => info!("loaded a new certificate"),
                Err(error) => warn!("keeping the old certificate, since the new one does not load: {error}"),
            }
            last = pair;
        }
    }
}

/// After `shutdown`, the requests under way are answered first.
pub async fn serve(
    listener: TcpListener,
    router: Router,
    certificate: Certificate,
    shutdown: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let pair = certificate.read()?;
    let config = RustlsConfig::from_pem(pair.0.clone(), pair.1.clone()).await;
    let config = config.with_context(|| {
        format!("{} and {} are not a certificate and its key", certificate.chain.display(), certificate.key.display())
    })?;
    let handle = Handle::new();
    let server = axum_server::from_tcp_rustls(listener, config.clone())?.handle(handle.clone());
    let draining = async {
        shutdown.await;
        handle.graceful_shutdown(Some(super::Hook::LONGEST_DEADLINE));
        std::future::pending::<()>().await;
    };
    tokio::select! {
        result = server.serve(router.into_make_service()) => Ok(result?),
        () = draining => Ok(()),
        () = certificate.keep_fresh(&config, pair) => Ok(()),
    }
}
