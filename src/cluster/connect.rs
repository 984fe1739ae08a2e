//! Finds a cluster and its credentials, as kubectl does.

use std::path::PathBuf;
use std::time::Duration;

use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::Config;
use kube::client::ConfigExt;
use kube::config::{KubeConfigOptions, Kubeconfig};

use super::{Cause, Cluster, Error};
use crate::files;

/// Where a cluster is and who to be there. Making one contacts nothing.
pub struct Login(Config);

impl Login {
    /// From `path`, else `KUBECONFIG`, else `~/.kube/config`, else the pod's service account.
    pub async fn find(path: Option<&PathBuf>, context: Option<&str>) -> Result<Self, files::Error> {
        let is_named = path.is_some()
            || context.is_some()
            || std::env::var_os("KUBECONFIG").is_some_and(|paths| !paths.is_empty());
        match kubeconfig(path) {
            Ok(config) => {
                Self::from_kubeconfig(config, context).await.map_err(|message| files::Error::new(place(path), message))
            }
            Err(error) if is_named => Err(error),
            Err(error) => Config::incluster().map(Self).map_err(|_| {
                files::Error::new(
                    "no cluster to talk to",
                    format!("{}; name one with --kubeconfig, or read files with --from", error.message),
                )
            }),
        }
    }

    pub async fn from_kubeconfig(config: Kubeconfig, context: Option<&str>) -> Result<Self, String> {
        let options = KubeConfigOptions { context: context.map(str::to_owned), ..Default::default() };
        Config::from_custom_kubeconfig(config, &options).await.map(Self).map_err(|error| error.to_string())
    }

    /// Runs the credential plugin, if there is one. Requests give up after `patience` without progress.
    pub async fn connect(mut self, patience: Duration) -> Result<Cluster, Error> {
        // The address may carry a user and a password.
        let server = self
            .0
            .cluster_url
            .authority()
            .and_then(|authority| authority.as_str().rsplit('@').next())
            .unwrap_or_default()
            .to_owned();
        let action = format!("connect to {server}");
        self.0.default_retry = false;
        self.0.connect_timeout = None;
        self.0.read_timeout = None;
        if self.0.accept_invalid_certs {
            // Spares reading the system's roots, which would not be used.
            self.0.root_cert.get_or_insert_default();
        }
        let building = tokio::task::spawn_blocking(move || client(self.0));
        let cause = match tokio::time::timeout(patience, building).await {
            Ok(Ok(Ok(client))) => return Ok(Cluster { client, server: server.into(), patience }),
            // The plugin's output is in this error, and may hold a token.
            Ok(Ok(Err(kube::Error::Auth(_)))) => Cause::Transport(
                "the kubeconfig's credentials cannot be obtained; try the same context with kubectl".to_owned(),
            ),
            Ok(Ok(Err(error))) => Cause::transport(&error),
            Ok(Err(error)) => Cause::transport(&error),
            Err(_) => Cause::Silent(patience),
        };
        Err(Error::new(&action, cause))
    }
}

/// `kube`'s stock client leaves Nagle's algorithm on, which holds up each connection's first request
/// by 40 ms: longer than most lists take. Only that client can tunnel through a proxy.
fn client(config: Config) -> Result<kube::Client, kube::Error> {
    if config.proxy_url.is_some() {
        return config.try_into();
    }
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let layers = tower::ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(tower::BoxError::from);
    let connector = config.rustls_https_connector_with_connector(tcp)?;
    let transport = Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector);
    Ok(kube::Client::new(layers.service(transport), config.default_namespace))
}

/// The names of a kubeconfig's contexts.
pub fn contexts(path: Option<&PathBuf>) -> Result<Vec<String>, files::Error> {
    Ok(kubeconfig(path)?.contexts.into_iter().map(|context| context.name).collect())
}

fn kubeconfig(path: Option<&PathBuf>) -> Result<Kubeconfig, files::Error> {
    path.map_or_else(Kubeconfig::read, Kubeconfig::read_from).map_err(|error| {
        // Past its first line a parse error quotes the file, tokens included.
        files::Error::new(place(path), error.to_string().lines().next().unwrap_or_default())
    })
}

fn place(path: Option<&PathBuf>) -> String {
    path.map_or_else(|| "kubeconfig".to_owned(), |path| path.display().to_string())
}
