//! `/healthz`, `/readyz` and `/metrics`.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::routing::get;
use tokio::net::TcpListener;

use super::metrics::Metrics;

const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn serve(listener: TcpListener, metrics: Arc<Metrics>) {
    type Shared = State<Arc<Metrics>>;
    let router = Router::new()
        .route("/healthz", get(async |State(metrics): Shared| probe(metrics.is_alive())))
        .route("/readyz", get(async |State(metrics): Shared| probe(metrics.is_ready())))
        .route(
            "/metrics",
            get(async |State(metrics): Shared| ([(header::CONTENT_TYPE, OPENMETRICS)], metrics.encode())),
        );
    if let Err(error) = axum::serve(listener, router.with_state(metrics)).await {
        tracing::error!("cannot serve probes and metrics: {error}");
    }
}

fn probe(passes: bool) -> (StatusCode, &'static str) {
    if passes { (StatusCode::OK, "ok\n") } else { (StatusCode::SERVICE_UNAVAILABLE, "not ok; the log says why\n") }
}
