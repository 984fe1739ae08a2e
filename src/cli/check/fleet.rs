//! `check` for many clusters at once.

use futures::StreamExt;
use indicatif::ProgressBar;
use schemars::JsonSchema;
use serde::Serialize;

use super::Check;
use crate::cli::page::Page;
use crate::cluster;
use crate::gate::policy::Policy;
use crate::gate::{self, Report, Verdict};
use crate::report::{API_VERSION, Outcome, ReadError};
use crate::text::{brief, count, qualified, some_of};

/// A cluster that hangs holds one of these places until its timeout.
const AT_ONCE: usize = 32;

/// The verdicts of several clusters.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FleetReport {
    api_version: &'static str,
    kind: &'static str,
    /// Blocked if any cluster is, else Unknown if any is.
    verdict: Verdict,
    /// The findings of all clusters.
    findings: Vec<InContext<gate::Finding>>,
    errors: Vec<InContext<ReadError>>,
    /// A cluster that could not be judged at all has only errors.
    clusters: Vec<InContext<Report>>,
}

#[derive(Serialize, JsonSchema)]
struct InContext<T> {
    /// The kubeconfig context.
    context: String,
    #[serde(flatten)]
    inner: T,
}

pub async fn run(check: &Check, policy: Option<&Policy>) -> anyhow::Result<Outcome> {
    let known = cluster::contexts(check.clusters.kubeconfig.as_ref())?;
    if let Some(unknown) = check.clusters.context.iter().find(|context| !known.contains(context)) {
        anyhow::bail!("the kubeconfig has no context named {unknown}");
    }
    let mut contexts = if check.clusters.all_contexts { known } else { check.clusters.context.clone() };
    contexts.sort();
    contexts.dedup();
    anyhow::ensure!(!contexts.is_empty(), "the kubeconfig has no contexts");

    let progress = crate::progress::objects("Reading the clusters");
    let reports = futures::stream::iter(contexts).map(|context| async {
        let inner = one(check, &context, policy, &progress)
            .await
            .unwrap_or_else(|error| Report::unknown(ReadError::new("cluster", error.to_string())));
        InContext { context, inner }
    });
    let mut clusters: Vec<InContext<Report>> = reports.buffer_unordered(AT_ONCE).collect().await;
    progress.finish_and_clear();
    clusters.sort_by(|a, b| a.context.cmp(&b.context));

    let verdict = clusters
        .iter()
        .map(|cluster| cluster.inner.verdict)
        .max_by_key(|verdict| verdict.outcome())
        .unwrap_or(Verdict::Unknown);
    let (findings, errors) =
        (gathered(&clusters, |report| &report.findings), gathered(&clusters, |report| &report.errors));
    let report = FleetReport { api_version: API_VERSION, kind: "FleetReport", verdict, findings, errors, clusters };
    check.output.output.print(&report, || page(&report))?;
    Ok(verdict.outcome())
}

async fn one(
    check: &Check,
    context: &String,
    policy: Option<&Policy>,
    progress: &ProgressBar,
) -> anyhow::Result<Report> {
    let selection = check.input.selection(policy.is_some());
    let reading = check.clusters.one(Some(context)).read(&selection, &[], progress).await?;
    Ok(gate::judge(&reading.inventory(&selection, policy), &check.question())?)
}

fn gathered<T: Clone>(clusters: &[InContext<Report>], part: impl Fn(&Report) -> &Vec<T>) -> Vec<InContext<T>> {
    let of = |cluster: &InContext<Report>| -> Vec<InContext<T>> {
        part(&cluster.inner)
            .iter()
            .map(|inner| InContext { context: cluster.context.clone(), inner: inner.clone() })
            .collect()
    };
    clusters.iter().flat_map(of).collect()
}

fn page(fleet: &FleetReport) -> Page {
    let having = |verdict: Verdict| fleet.clusters.iter().filter(|cluster| cluster.inner.verdict == verdict).count();
    let [open, blocked, unknown] = [Verdict::Upgradeable, Verdict::Blocked, Verdict::Unknown].map(having);
    let all = count(fleet.clusters.len(), "cluster");
    let mut page = Page::default();
    page.verdict(
        fleet.verdict.outcome(),
        format!("{:?}: of {all}, {open} upgradeable, {blocked} blocked, {unknown} unknown.", fleet.verdict),
    );
    let row = |InContext { context, inner: report }: &InContext<Report>| {
        let mut blockers: Vec<String> =
            report.blockers().map(|finding| qualified(&finding.namespace, &finding.name)).collect();
        blockers.dedup();
        let why = report
            .errors
            .first()
            .filter(|_| blockers.is_empty())
            .map_or_else(|| some_of(&blockers, 2), |error| brief(&error.message, 120));
        let current =
            report.platform.zip(report.current.as_ref()).map(|(platform, current)| format!("{platform} {current}"));
        let target = report.target.map(String::from);
        vec![
            context.clone(),
            current.unwrap_or_default(),
            target.unwrap_or_default(),
            format!("{:?}", report.verdict),
            why,
        ]
    };
    page.table(&["Context", "Current", "Target", "Verdict", "Why"], fleet.clusters.iter().map(row).collect());
    page
}
